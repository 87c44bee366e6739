package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.flink.FlinkBars;
import io.millrace.benchmarks.jet.JetBars;
import io.millrace.benchmarks.millrace.MillraceBars;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Open, high, low, close, volume, turnover and count, for each key and tumbling window. */
final class Tumbling implements Workload {
    /** With fewer keys, the state is too small for its checkpoints to be worth a run without them. */
    private static final int LARGE_STATE_KEYS = 100_000;

    private final String name;
    private final Trades trades;
    private final Duration size;
    private final WindowReference reference;

    Tumbling(String name, Trades trades, Duration size) {
        this.name = name;
        this.trades = trades;
        this.size = size;
        reference = WindowReference.ofAllBars(trades, size, size);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long lapRows() {
        return Trades.rowsIn(size);
    }

    /** With little state, writing and journaling are most of the cost, so their variants are best compared here. */
    @Override
    public boolean repeatsAllOfMillrace() {
        return trades.keys() < LARGE_STATE_KEYS;
    }

    @Override
    public List<Entrant> entrants() {
        List<Entrant> entrants = new ArrayList<>();
        entrants.addAll(Entrant.millrace(trades, MillraceBars.tumbling(size)));
        if (trades.keys() >= LARGE_STATE_KEYS) {
            entrants.add(Entrant.millraceWithoutCheckpoints(trades, MillraceBars.tumbling(size)));
        }
        entrants.addAll(Entrant.peers(trades, FlinkBars.tumbling(size), JetBars.tumbling(size)));
        return entrants;
    }

    @Override
    public long referenceChecksum(long rows) {
        return reference.checksum(rows);
    }
}
