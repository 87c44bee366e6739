package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.flink.FlinkJob;
import io.millrace.benchmarks.flink.Layout;
import io.millrace.benchmarks.rig.Trades;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** One row of the throughput table: a query, its input, its right answer and each engine's way to it. */
interface Workload {
    /** The table's rows, in order. */
    static List<Workload> all() {
        return List.of(
                new Tumbling("tumbling", Trades.withKeys(1_000), Duration.ofMinutes(1)),
                new Tumbling("many-keys", Trades.withKeys(1_000_000), Duration.ofMinutes(1)),
                new Sliding(Trades.withKeys(1_000), Duration.ofMinutes(1), Duration.ofSeconds(1)),
                new Sessions(Trades.withKeys(1_000), Duration.ofMillis(300)),
                new Top(Trades.withKeys(1_000), Duration.ofMinutes(1), 5),
                new Filtered(1_023, Duration.ofMinutes(1)),
                new AsOf(Trades.withKeys(1_000)),
                new RollingColumns(Trades.withKeys(1_000)));
    }

    static Workload named(String name) {
        List<Workload> known = new ArrayList<>(all());
        // It has no peers, and runs only when it is named.
        known.add(new Markouts(
                Trades.withKeys(1_000), List.of(Duration.ofSeconds(1), Duration.ofSeconds(5), Duration.ofSeconds(30))));
        for (Workload workload : known) {
            if (workload.name().equals(name)) {
                return workload;
            }
        }
        String names = known.stream().map(Workload::name).collect(Collectors.joining(", "));
        throw new IllegalArgumentException("There is no workload '" + name + "'. The workloads are " + names + ".");
    }

    String name();

    /** After how many rows the query's cost repeats. Timings cover whole laps. */
    long lapRows();

    /** For how many rows an entrant's state still grows, where that is more than a lap. Its warm-up lasts beyond them. */
    default long rowsToFillState(Entrant entrant) {
        return 0;
    }

    /** Whether all of Millrace's entrants run in every round. Otherwise the last rounds have only its headline. */
    default boolean repeatsAllOfMillrace() {
        return false;
    }

    /** Whether a peer has another configuration that is always faster. One task of Flink pays for an exchange, and gains no thread. */
    default boolean isOutclassed(Entrant entrant) {
        return entrant.job() instanceof FlinkJob flink && flink.layout() == Layout.ONE_TASK;
    }

    /** The checksum of the right results for the first so many rows, computed without any engine. */
    long referenceChecksum(long rows);

    /** The workload whose results an entrant gives, which is another if it runs only for comparison. */
    default Workload answeredBy(Entrant entrant) {
        return this;
    }

    List<Entrant> entrants();
}
