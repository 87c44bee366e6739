package io.millrace.jobs.internal.query;

import static io.millrace.jobs.internal.setting.JobSettings.TOLERANCE;
import static java.util.Objects.requireNonNull;

import io.millrace.Flow;
import io.millrace.Join;
import io.millrace.KeyedResults;
import io.millrace.Stats;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.output.RecordKey;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.spec.Query;
import io.millrace.monitoring.JobMonitor;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.testkit.Result;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Each trade with the quote that it matches at each offset. */
record AsOfPlan(Query.AsOf query, boolean hasCorrections) implements QueryPlan {
    private static final String REASON = "reason";
    private static final String UNQUOTED = "unquoted";

    /** A quote with an empty side replaces the one before it, unless {@link Feeds} has filled that side in. */
    @Override
    public ColumnSelection columnsOf(String source, boolean keepsAll) {
        return (source.equals(Query.QUOTES)
                        ? ColumnSelection.of(Role.SYMBOL).nullable(Role.BID, Role.ASK)
                        : ColumnSelection.of(Role.SYMBOL, Role.PRICE).optional(Role.SIZE))
                .checked();
    }

    @Override
    public Flows apply(Map<String, Feed> sources) {
        Feed trades = requireNonNull(sources.get(Query.TRADES));
        Feed quotes = requireNonNull(sources.get(Query.QUOTES));

        // The result has no column that only corrections need.
        Flow rows = hasCorrections ? trades.rows().select("time", "symbol", "price", "size") : trades.rows();
        KeyedResults joined =
                rows.keyBy("symbol").named("asof").join(quotes.rows().keyBy("symbol"), join());
        // A sink's count is checkpointed, and so covers all runs of a job.
        Column[] quoteTimes = joined.schema().columns().stream()
                .filter(column -> column.type().equals(ColumnType.TIMESTAMP)
                        && !column.name().equals("time"))
                .toArray(Column[]::new);
        Flow lateTrades = LateTable.withReason(trades.late());
        joined.filter(row -> areNull(row, quoteTimes)).to(UNQUOTED, RowOutput.discarding());
        return Flows.of(
                new Result(joined, false, new RecordKey(List.of("symbol"), List.of(), false), JobMonitor.View.TABLE),
                together(
                        lateTrades.union(Copies.byName(joined.late(), lateTrades.schema())),
                        quotes.late().union(joined.side("late_right"))));
    }

    private Join join() {
        Join join = switch (query.match()) {
            case AT_OR_BEFORE -> Join.asOf();
            case BEFORE -> Join.asOf().strictlyBefore();
            case AFTER -> Join.asOf().after();
            case NEAREST -> Join.asOf().nearest();
            case LATEST -> Join.latest();
        };
        List<Duration> offsets = query.offsets();
        if (!offsets.isEmpty()) {
            join = offsets.size() == 1 ? join.offset(offsets.get(0)) : join.offsets(offsets.toArray(Duration[]::new));
        }
        return (query.tolerance() == null ? join : join.tolerance(query.tolerance())).prefix("quote_");
    }

    private static boolean areNull(Row row, Column[] columns) {
        for (Column column : columns) {
            if (!row.isNull(column)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public BiFunction<String, EventRange, EventRange> reach(Supplier<Optional<Map<String, SourceShape>>> shapes) {
        return (source, range) -> source.equals(Query.QUOTES) ? quotesFor(range) : range;
    }

    private EventRange quotesFor(EventRange trades) {
        List<Duration> offsets = query.offsets().isEmpty() ? List.of(Duration.ZERO) : query.offsets();
        EventRange sought = trades.shifted(Collections.min(offsets), Collections.max(offsets));
        return switch (query.match()) {
            case AT_OR_BEFORE, BEFORE -> sought.earlierBy(query.tolerance());
            case AFTER -> sought.laterBy(query.tolerance());
            case NEAREST, LATEST -> sought.earlierBy(query.tolerance()).laterBy(query.tolerance());
        };
    }

    /** The late rows of both inputs, each with nulls in the other's columns. */
    private static Flow together(Flow trades, Flow quotes) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        for (Flow flow : List.of(trades, quotes)) {
            flow.schema()
                    .columns()
                    .forEach(column -> types.merge(
                            column.name(),
                            column.type(),
                            (one, other) -> one.precision() < other.precision() ? other : one));
        }
        ColumnType reason = requireNonNull(types.remove(REASON));
        Schema.Builder both = Schema.builder();
        types.forEach(both::column);
        Schema schema = both.column(REASON, reason).build();
        return Copies.byName(trades, schema).union(Copies.byName(quotes, schema));
    }

    @Override
    public List<Message> warnings(Stats stats) {
        long trades = stats.results(Query.RESULTS);
        if (trades == 0 || stats.results(UNQUOTED) < trades) {
            return List.of();
        }
        return List.of(Message.of(
                "No trade has a quote. Check that both inputs spell their symbols alike ({} gives one to an input that has none), and that their times overlap{}.",
                ReadOption.NAME,
                query.tolerance() == null ? "" : Message.of("; or allow older quotes with a longer {}", TOLERANCE)));
    }

    @Override
    public boolean canTakeLateRows() {
        return false;
    }

    @Override
    public Pending pending() {
        return new Pending(
                "trades still waiting for their quotes",
                "trades that still wait for their quotes",
                "every row until both inputs end; if they are",
                "rows as it goes");
    }
}
