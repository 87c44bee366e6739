package io.millrace.jobs.internal.store;

import static io.millrace.jobs.internal.setting.JobSettings.FROM;
import static io.millrace.jobs.internal.setting.JobSettings.WHERE;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.QueryPlan;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.query.SqlCondition;
import io.millrace.jobs.internal.text.SpecWriter;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Timing;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What an upgrade may change in the way that sources are read. That comes before the journal, whose rows therefore stay as they are. */
public final class SourceChanges {
    private static final Set<String> FIXED = Set.of(FROM.key(), ReadOption.FOLLOW.key());

    private SourceChanges() {}

    /** Refuses another kind of job, whose sources have other columns, and other inputs for a source that has its places in the old ones. */
    public static void requireSameInputs(JobDefinition job, StoredJob stored, Path directory) {
        Query was = stored.job().query();
        boolean isAlike = SpecWriter.command(was).equals(SpecWriter.command(job.query()))
                || (was instanceof Query.Windowed && job.query() instanceof Query.Windowed);
        List<Message> differences = StoredSettings.differences(
                stored.job(),
                JobChanges.essence(job),
                isAlike ? FIXED::contains : StoredSettings.COMMAND.key()::equals);
        if (!differences.isEmpty()) {
            throw JobChanges.beyondUpgrade(differences, directory);
        }
    }

    /**
     * The feeds that are read in another way from now on, each with how. Files are refused, since a new directory can read them all alike.
     *
     * @param shapes those that the job's sources have now
     */
    public static Map<String, Message> readOtherwise(
            JobDefinition job, Map<String, SourceShape> shapes, StoredJob stored, Path directory) {
        JobDefinition was = beforeJournal(stored.job(), stored.shapes());
        JobDefinition is = beforeJournal(JobChanges.essence(job), shapes);
        Map<String, Message> changes = new LinkedHashMap<>();
        for (String name : job.sources().keySet().stream()
                .filter(was.sources()::containsKey)
                .toList()) {
            List<Message> differences = StoredSettings.differences(
                    was, was.withSources((any, source) -> any.equals(name) ? is.source(name) : source), key -> true);
            if (!differences.isEmpty() && !stored.shape(name).endless()) {
                throw JobChanges.beyondUpgrade(
                        List.of(JobChanges.listed(differences)
                                .then(", and the journal has the rows of the files as they were read")),
                        directory);
            } else if (!differences.isEmpty()) {
                changes.put(name, JobChanges.listed(differences));
            }
        }
        return changes;
    }

    /** A job whose sources have only the settings that decide which rows are journaled, and with what values. */
    private static JobDefinition beforeJournal(JobDefinition job, Map<String, SourceShape> shapes) {
        return QueryPlan.asRead(job, () -> Optional.of(shapes)).withSources((name, source) -> {
            String where = source.where();
            boolean isForReader = where != null
                    && !(job.query() instanceof Query.Sql)
                    && source.corrections() == null
                    && !new SqlCondition(WHERE, where, name, job.zone()).isOnRoles();
            ReadOptions reading = source.reading();
            return new SourceSpec(
                            List.of(), Timing.DEFAULT, reading, isForReader ? where : null, null, null, null, null)
                    .with(
                            ReadOption.INPUT_ZONE,
                            reading.get(ReadOption.INPUT_ZONE)
                                    .orElse(job.zone())
                                    .normalized())
                    .with(
                            ReadOption.SIZE_IS,
                            reading.get(ReadOption.SIZE_IS)
                                    .filter(meaning -> meaning != SizeMeaning.RUNNING)
                                    .orElse(null))
                    .with(ReadOption.EMPTY_SIDE, null)
                    .with(ReadOption.TYPE, null);
        });
    }
}
