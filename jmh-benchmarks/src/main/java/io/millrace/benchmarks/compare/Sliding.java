package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.flink.FlinkBars;
import io.millrace.benchmarks.flink.FlinkJob;
import io.millrace.benchmarks.flink.FlinkSqlSliding;
import io.millrace.benchmarks.jet.JetBars;
import io.millrace.benchmarks.millrace.MillraceBars;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A bar for each key and sliding window. */
final class Sliding implements Workload {
    private final Trades trades;
    private final Duration size;
    private final Duration slide;
    private final WindowReference reference;

    Sliding(Trades trades, Duration size, Duration slide) {
        this.trades = trades;
        this.size = size;
        this.slide = slide;
        reference = WindowReference.ofAllBars(trades, size, slide);
    }

    @Override
    public String name() {
        return "sliding";
    }

    /** From the first slide on, every row is in as many windows as it ever will be, and each slide closes one. */
    @Override
    public long lapRows() {
        return Trades.rowsIn(slide);
    }

    /**
     * Until a whole window has passed, an engine that slices has fewer slices to combine for each result. Flink's
     * DataStream API does not slice, and has all its windows from the start.
     */
    @Override
    public long rowsToFillState(Entrant entrant) {
        return slices(entrant) ? Trades.rowsIn(size) : 0;
    }

    /** Without slices, each row is added to every one of its windows. */
    @Override
    public boolean isOutclassed(Entrant entrant) {
        return !slices(entrant) || Workload.super.isOutclassed(entrant);
    }

    private static boolean slices(Entrant entrant) {
        return !(entrant.job() instanceof FlinkJob flink && flink.query() instanceof FlinkBars);
    }

    @Override
    public List<Entrant> entrants() {
        List<Entrant> entrants = new ArrayList<>(Entrant.millraceAndPeers(
                trades,
                MillraceBars.sliding(size, slide),
                FlinkBars.sliding(size, slide),
                JetBars.sliding(size, slide)));
        entrants.addAll(Entrant.flinkSql(trades, new FlinkSqlSliding(size, slide)));
        entrants.sort(Comparator.comparing(Entrant::contender));
        return entrants;
    }

    @Override
    public long referenceChecksum(long rows) {
        return reference.checksum(rows);
    }
}
