package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.flink.FlinkFiltered;
import io.millrace.benchmarks.jet.JetFiltered;
import io.millrace.benchmarks.millrace.MillraceFiltered;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.List;

/** Tumbling bars behind a filter and a computed column, over skewed symbols of mixed length. */
final class Filtered implements Workload {
    /** Unscaled. Sizes run evenly from 0.01 to 10.24, so three trades in four have 2.57 or more. */
    static final long MIN_SIZE = 2_5700;

    private final Trades trades;
    private final Duration size;
    private final WindowReference reference;

    Filtered(int keys, Duration size) {
        this.size = size;
        trades = Trades.withSkewedKeys(keys);
        reference = WindowReference.ofFilteredBars(trades, size, size, MIN_SIZE);
    }

    @Override
    public String name() {
        return "filtered";
    }

    @Override
    public long lapRows() {
        return Trades.rowsIn(size);
    }

    @Override
    public List<Entrant> entrants() {
        return Entrant.millraceAndPeers(
                trades,
                new MillraceFiltered(trades.keys(), size, MIN_SIZE),
                new FlinkFiltered(size, MIN_SIZE),
                new JetFiltered(size, MIN_SIZE));
    }

    @Override
    public long referenceChecksum(long rows) {
        return reference.checksum(rows);
    }
}
