package io.millrace.internal.dispatch;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.stage.LatencyClock;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a run, and the queues between them.
 *
 * @param collectorThread whether the collector has a thread of its own, as it must with several workers and cannot with none
 * @param cpus where to pin the workers and then the collector; null to choose spare ones
 * @param queueBatches the most batches in a worker's output queue
 * @param warnings takes the run's warnings, on any of its threads
 */
public record DispatchSettings(
        int workers,
        boolean collectorThread,
        @Nullable List<Integer> cpus,
        IdleMode idleMode,
        int ringEntries,
        int queueBatches,
        LatencyClock stopwatch,
        Consumer<Diagnostic> warnings) {
    /** The number of threads that run operators. */
    int threads() {
        return collectorThread ? workers + 1 : workers;
    }
}
