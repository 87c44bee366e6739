package io.millrace.jobs.internal.query;

import static io.millrace.jobs.internal.setting.JobSettings.WHERE;

import io.millrace.Flow;
import io.millrace.KeyedResults;
import io.millrace.Processor;
import io.millrace.Source;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.spelling.EmptySide;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Turns the rows that a source has journaled into those that its query takes. What needs a symbol's earlier rows is done here and not in
 * the reader, so that it goes by time, and is checkpointed and replayed with the rest of the job.
 */
final class Feeds {

    /** The key of a source that has no symbols. It is always null. */
    private static final String NO_SYMBOL = "$symbol";

    private final Source source;
    private final boolean byRole;
    private final boolean inTimeOrder;
    private final ReadOptions settings;
    private Flow rows;
    private Flow late;

    private Feeds(Source source, SourceShape shape, SourceSpec spec, boolean byRole) {
        this.source = source;
        this.byRole = byRole;
        inTimeOrder = shape.timeColumn() != null && !spec.timing().ingest();
        settings = spec.reading();
        rows = source;
        late = source.late();
    }

    static QueryPlan.Feed of(Source source, SourceShape shape, JobDefinition job) {
        SourceSpec spec = job.source(source.name());
        Feeds feeds = new Feeds(source, shape, spec, !(job.query() instanceof Query.Sql));
        List<String> identity = spec.corrections() == null
                ? List.of()
                : CorrectedRows.identity(source, spec.corrections(), feeds.column(Role.SYMBOL));
        if (!identity.isEmpty()) {
            KeyedResults corrected = CorrectedRows.of(source, shape, job, identity);
            feeds.rows = corrected;
            feeds.late = feeds.late.union(corrected.late());
        }
        if (spec.reading().get(ReadOption.SIZE_IS).equals(Optional.of(SizeMeaning.RUNNING))) {
            feeds.takeDifferences();
        }
        if (spec.reading().get(ReadOption.EMPTY_SIDE).equals(Optional.of(EmptySide.KEEP))) {
            feeds.keepSides();
        }
        if (feeds.byRole
                && source.name().equals(Query.TRADES)
                && !source.schema().has("price")) {
            feeds.addMidPrices();
        }
        EventRange range = EventRange.of(spec);
        if (feeds.byRole
                && source.name().equals(Query.TRADES)
                && !toRead(spec, range).equals(range)) {
            feeds.rows = feeds.rows.filter(range.filter()).fingerprint(range.since() + " to " + range.until());
        }
        if (spec.where() != null) {
            SqlCondition condition = new SqlCondition(WHERE, spec.where(), source.name(), job.zone());
            // A condition on columns that the source lacks has been applied by the reader. With corrections it lacks
            // none.
            if (!feeds.byRole || spec.corrections() != null || condition.suits(feeds.rows.schema())) {
                feeds.rows = feeds.rows
                        .filter(condition.filter(feeds.rows.schema(), true))
                        .fingerprint(condition.fingerprint(feeds.rows.schema()));
            }
        }
        return new QueryPlan.Feed(feeds.rows, feeds.late, shape, spec.timing(), identity);
    }

    /** The times that must be read to give a source's rows in a range. A correction may lie outside it, or move a row into it. */
    static EventRange toRead(SourceSpec spec, EventRange range) {
        EventRange read = spec.corrections() == null
                ? range
                : range.earlierBy(spec.correctWithin()).laterBy(spec.correctWithin());
        return needsEarlierRows(spec) ? read.earlierBy(null) : read;
    }

    /** Whether a row's size or side depends on the rows before it, so that those before a range are read too. */
    static boolean needsEarlierRows(SourceSpec spec) {
        return spec.reading().get(ReadOption.SIZE_IS).equals(Optional.of(SizeMeaning.RUNNING))
                || spec.reading().get(ReadOption.EMPTY_SIDE).equals(Optional.of(EmptySide.KEEP));
    }

    private Optional<Column> column(Role role) {
        Schema schema = source.schema();
        return byRole
                ? Optional.of(role.columnName()).filter(schema::has).map(schema::column)
                : ColumnSelection.find(schema, role, settings);
    }

    private void takeDifferences() {
        column(Role.SIZE).ifPresent(size -> bySymbol("sizes", schema -> SizeDifferences.of(schema, size.name())));
    }

    private void keepSides() {
        column(Role.BID)
                .ifPresent(bid -> column(Role.ASK)
                        .ifPresent(
                                ask -> bySymbol("sides", schema -> CarriedSides.of(schema, bid.name(), ask.name()))));
    }

    /** Adds a step that keeps something for each symbol, and gives rows with the columns that it takes. */
    private void bySymbol(String name, Function<Schema, Processor> step) {
        Optional<String> symbol = column(Role.SYMBOL).map(Column::name);
        Flow keyed = symbol.isPresent()
                ? rows
                : Copies.byName(
                        rows,
                        Schema.builder().keepAll(rows.schema()).bool(NO_SYMBOL).build());
        Processor processor = step.apply(keyed.schema());
        KeyedResults results = keyed.keyBy(symbol.orElse(NO_SYMBOL))
                .named(source.name() + "-" + name)
                .process(inTimeOrder ? processor.inTimeOrder() : processor);
        rows = Copies.byName(results, rows.schema());
        if (inTimeOrder) {
            late = late.union(Copies.byName(results.late(), late.schema()));
        }
    }

    private void addMidPrices() {
        rows = MidPrices.of(rows);
        Column reason = late.schema().columns().get(late.schema().columns().size() - 1);
        late = Copies.byName(
                late,
                Schema.builder()
                        .keepAll(rows.schema())
                        .column(reason.name(), reason.type())
                        .build());
    }
}
