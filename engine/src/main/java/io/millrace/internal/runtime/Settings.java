package io.millrace.internal.runtime;

import io.millrace.internal.stage.LatencyClock;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How a job is run. Nothing here changes a result, other than through the clock.
 *
 * @param collectorThread whether the collector has a thread of its own, as it must with several workers and cannot with none
 * @param cpus where to pin the workers and then the collector; null to choose spare ones
 * @param queueBatches the most batches in a worker's output queue
 * @param watcher is given the run's gauges before its first entry
 */
public record Settings(
        int workers,
        boolean collectorThread,
        @Nullable List<Integer> cpus,
        Idling idling,
        long memoryBytes,
        StateSettings state,
        int ringEntries,
        int queueBatches,
        LongSupplier clock,
        LatencyClock stopwatch,
        Ticking ticking,
        Durability durability,
        Consumer<String> warnings,
        Consumer<Gauges> watcher) {

    /** The number of threads that run operators. */
    int threads() {
        return collectorThread ? workers + 1 : workers;
    }
}
