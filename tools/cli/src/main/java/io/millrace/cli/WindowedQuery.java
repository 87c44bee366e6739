package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Aggregate;
import io.millrace.Flow;
import io.millrace.WindowResults;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.output.RecordKey;
import io.millrace.testkit.Result;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A summary of each symbol's trades in each window. */
record WindowedQuery(Summary summary, Windowing windowing) implements Query {
    @Override
    public String command() {
        return summary.command();
    }

    @Override
    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>(new TreeMap<>(summary.options()));
        settings.putAll(windowing.settings());
        return settings;
    }

    @Override
    public Map<String, ColumnSelection> sources() {
        return Map.of(Job.TRADES, windowing.completing(summary.selection()).checked());
    }

    @Override
    public Flows apply(Map<String, Feed> sources, ZoneId zone) {
        Feed trades = requireNonNull(sources.get(Job.TRADES));
        boolean fillsBars =
                summary instanceof Summary.Bars && windowing instanceof Windowing.Fixed fixed && fixed.fill();
        boolean ofBars = trades.rows().schema().has(Role.OPEN.columnName());
        List<Aggregate> aggregates = new ArrayList<>(summary.aggregates(ofBars));
        if (fillsBars) {
            aggregates.addAll(FilledBars.aggregates(ofBars));
        }
        WindowResults windows = trades.timing()
                .apply(windowing.apply(trades.rows().keyBy("symbol"), zone, ofBars))
                .named(command())
                .aggregate(aggregates.toArray(Aggregate[]::new));
        Flow results = summary.results(windows);
        return Flows.of(
                new Result(
                        fillsBars ? FilledBars.of(results) : results,
                        trades.timing().showsKind(),
                        key()),
                trades.late().union(windows.late()));
    }

    private RecordKey key() {
        // Windows that close on a count or an amount can begin at the same time.
        boolean isUnique = !(windowing instanceof Windowing.Threshold);
        return summary instanceof Summary.Top
                ? new RecordKey(List.of("window_start", "rank"), List.of(), isUnique)
                : new RecordKey(List.of("symbol"), List.of("window_start"), isUnique);
    }

    @Override
    public boolean canTakeLateRows() {
        return windowing.canTakeLateRows();
    }

    @Override
    public boolean isAlignedByZone() {
        return windowing instanceof Windowing.Fixed;
    }

    @Override
    public Pending pending() {
        return Pending.WINDOWS;
    }
}
