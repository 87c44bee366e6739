package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.flink.FlinkRolling;
import io.millrace.benchmarks.jet.JetRolling;
import io.millrace.benchmarks.millrace.MillraceRolling;
import io.millrace.benchmarks.rig.RollingAverages;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.List;

/** Each trade with its symbol's 10 s VWAP and 20-row average price, both rounded half-even to 4 decimals. */
final class RollingColumns implements Workload {
    private final Trades trades;
    private final RollingReference reference;

    RollingColumns(Trades trades) {
        this.trades = trades;
        reference = new RollingReference(trades, Duration.ofMinutes(1));
    }

    @Override
    public String name() {
        return "rolling";
    }

    @Override
    public long lapRows() {
        return Trades.rowsIn(Duration.ofSeconds(1));
    }

    @Override
    public long rowsToFillState(Entrant entrant) {
        return Trades.rowsIn(RollingAverages.VWAP_SPAN);
    }

    @Override
    public List<Entrant> entrants() {
        return Entrant.millraceAndPeers(trades, new MillraceRolling(), new FlinkRolling(), new JetRolling());
    }

    @Override
    public long referenceChecksum(long rows) {
        return reference.checksum(rows);
    }
}
