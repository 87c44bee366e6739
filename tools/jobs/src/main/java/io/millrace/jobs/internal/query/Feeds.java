package io.millrace.jobs.internal.query;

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
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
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
        Instant since = EventRange.of(spec).since();
        if (feeds.byRole
                && source.name().equals(Query.TRADES)
                && needsEarlierRows(spec)
                && !since.equals(Instant.MIN)) {
            long first = TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, since));
            feeds.rows = feeds.rows.filter(row -> row.time() >= first);
        }
        if (spec.where() != null) {
            feeds.filter(new SqlCondition(spec.where(), source.name(), job.zone()));
        }
        return new QueryPlan.Feed(feeds.rows, feeds.late, shape, spec.timing());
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
                        rows, Copies.extended(rows.schema()).bool(NO_SYMBOL).build());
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
        Column reason = late.schema().column("reason");
        late = Copies.byName(
                late,
                Copies.extended(rows.schema())
                        .column(reason.name(), reason.type())
                        .build());
    }

    /** A condition on columns that the source lacks has been applied by the reader. */
    private void filter(SqlCondition condition) {
        if (!byRole || condition.suits(rows.schema())) {
            rows = rows.filter(condition.filter(rows.schema(), true));
        }
    }
}
