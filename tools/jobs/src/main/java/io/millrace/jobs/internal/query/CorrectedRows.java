package io.millrace.jobs.internal.query;

import static io.millrace.jobs.internal.setting.JobSettings.CANCEL;
import static io.millrace.jobs.internal.setting.JobSettings.CORRECT_WITHIN;
import static io.millrace.jobs.internal.setting.JobSettings.ID;
import static java.util.Objects.requireNonNull;

import io.millrace.Corrections;
import io.millrace.KeyedResults;
import io.millrace.Source;
import io.millrace.connectors.ColumnSelection;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.internal.setting.Durations;
import io.millrace.jobs.spec.CorrectionSpec;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.row.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Applies a source's corrections. A feed's rows count at once, and later ones update the results. A source that ends gives only its final rows, and so
 * does a feed whose query cannot take a row back. The source's stored shape decides that, so a replay does as its run did.
 */
public final class CorrectedRows {
    private CorrectedRows() {}

    /** The columns that tell a source's rows apart: the symbol if there is one, and then the id. */
    static List<String> identity(Source source, CorrectionSpec spec, Optional<Column> symbol) {
        Column id = ColumnSelection.find(source.schema(), spec.id())
                .orElseThrow(() -> new SettingException(
                        "The source '{}' has no column '{}', which {} names. Its columns are {}.",
                        source.name(),
                        spec.id(),
                        ID,
                        source.schema()));
        return Stream.concat(symbol.stream(), Stream.of(id))
                .map(Column::name)
                .distinct()
                .toList();
    }

    static KeyedResults of(Source source, SourceShape shape, JobDefinition job, List<String> identity) {
        CorrectionSpec spec = requireNonNull(job.source(source.name()).corrections());
        Corrections corrections = Corrections.byId(identity.get(identity.size() - 1));
        SqlCondition cancel =
                spec.cancel() == null ? null : new SqlCondition(CANCEL, spec.cancel(), source.name(), job.zone());
        corrections = cancel == null ? corrections : corrections.cancelWhen(cancel.filter(source.schema(), true));
        corrections = spec.within() == null ? corrections : corrections.within(spec.within());
        KeyedResults corrected = source.keyBy(identity.get(0))
                .named(source.name() + "-corrections")
                .correct(shape.endless() && canTakeBack(job, source.name()) ? corrections : corrections.settled());
        corrected.fingerprint(cancel == null ? "" : cancel.fingerprint(source.schema()));
        return corrected;
    }

    private static boolean canTakeBack(JobDefinition job, String source) {
        return QueryPlan.of(job).canTakeLateRows() && !Feeds.needsEarlierRows(job.source(source));
    }

    /** A warning for each feed whose rows are held back. */
    public static Stream<Message> warnings(JobDefinition job, Map<String, SourceShape> shapes) {
        return job.sources().keySet().stream()
                .filter(name -> requireNonNull(shapes.get(name)).endless() && !canTakeBack(job, name))
                .flatMap(name -> Stream.ofNullable(job.source(name).correctWithin()))
                .map(within -> Message.of(
                        "This job cannot take a row back, so each waits until it can no longer be corrected. Its results lag by {}.",
                        CORRECT_WITHIN.to(Durations.spell(within))));
    }

    /** Queries that use a source's columns as its corrections do. */
    static Stream<String> asQueries(SourceSpec source) {
        return Stream.ofNullable(source.corrections())
                .flatMap(spec -> Stream.concat(
                        Stream.of("SELECT \"" + spec.id().replace("\"", "\"\"") + "\" FROM t"),
                        Stream.ofNullable(spec.cancel()).map(SqlCondition::asQuery)));
    }
}
