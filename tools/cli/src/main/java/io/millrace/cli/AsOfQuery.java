package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Flow;
import io.millrace.Join;
import io.millrace.KeyedResults;
import io.millrace.Stats;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.Role;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.testkit.Result;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Each trade with the quote in force.
 *
 * @param before whether a quote of the trade's own time is passed over
 */
record AsOfQuery(boolean before, @Nullable Duration tolerance) implements Query {
    static final String QUOTES = "quotes";

    private static final String REASON = "reason";
    private static final String UNQUOTED = "unquoted";

    static AsOfQuery of(Map<String, String> settings) {
        return new AsOfQuery(settings.containsKey("--before"), Durations.setting(settings, "--tolerance"));
    }

    @Override
    public String command() {
        return "asof";
    }

    @Override
    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        if (before) {
            settings.put("--before", "on");
        }
        Durations.put(settings, "--tolerance", tolerance);
        return settings;
    }

    /** A quote with an empty side replaces the one before it, unless {@link Feeds} has filled that side in. */
    @Override
    public Map<String, ColumnSelection> sources() {
        Map<String, ColumnSelection> sources = new LinkedHashMap<>();
        sources.put(
                Job.TRADES,
                ColumnSelection.of(Role.SYMBOL, Role.PRICE).optional(Role.SIZE).checked());
        sources.put(
                QUOTES,
                ColumnSelection.of(Role.SYMBOL).nullable(Role.BID, Role.ASK).checked());
        return sources;
    }

    @Override
    public Flows apply(Map<String, Feed> sources, ZoneId zone) {
        Feed trades = requireNonNull(sources.get(Job.TRADES));
        Feed quotes = requireNonNull(sources.get(QUOTES));
        Join join = (before ? Join.asOf().strictlyBefore() : Join.asOf()).prefix("quote_");
        KeyedResults joined = trades.rows()
                .keyBy("symbol")
                .named(command())
                .join(quotes.rows().keyBy("symbol"), tolerance == null ? join : join.tolerance(tolerance));
        // A sink's count is checkpointed, and so covers all runs of a job.
        Column quoteTime = joined.schema().column("quote_time");
        joined.filter(row -> row.isNull(quoteTime)).to(UNQUOTED, new Unkept<>());
        return Flows.of(
                new Result(joined, false),
                together(trades.late().union(joined.late()), quotes.late().union(joined.side("late_right"))));
    }

    @Override
    public List<String> warnings(Stats stats) {
        long trades = stats.results(Job.RESULTS);
        if (trades == 0 || stats.results(UNQUOTED) < trades) {
            return List.of();
        }
        return List.of("No trade has a quote. Check that both inputs spell their symbols alike (--name gives one to an"
                + " input that has none), and that their times overlap"
                + (tolerance == null ? "." : "; or allow older quotes with a longer --tolerance."));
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
    public boolean canTakeLateRows() {
        return false;
    }

    @Override
    public boolean isAlignedByZone() {
        return false;
    }

    @Override
    public Pending pending() {
        return Pending.TRADES;
    }
}
