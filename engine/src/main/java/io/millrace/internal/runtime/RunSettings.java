package io.millrace.internal.runtime;

import io.millrace.internal.clock.TickSettings;
import io.millrace.internal.dispatch.DispatchSettings;
import io.millrace.internal.metrics.Gauges;
import io.millrace.internal.recovery.DurabilitySettings;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * How a job is run. Nothing here changes a result, other than through the clock.
 *
 * @param watcher is given the run's gauges before its first entry
 */
public record RunSettings(
        DispatchSettings dispatch,
        long memoryBytes,
        StateSettings state,
        LongSupplier clock,
        TickSettings ticking,
        DurabilitySettings durability,
        Consumer<Gauges> watcher) {
    /** The same, for a run whose warnings and metrics go nowhere. */
    RunSettings unwatched() {
        DispatchSettings silent = new DispatchSettings(
                dispatch.workers(),
                dispatch.collectorThread(),
                dispatch.cpus(),
                dispatch.idleMode(),
                dispatch.ringEntries(),
                dispatch.queueBatches(),
                dispatch.stopwatch(),
                warning -> {});
        return new RunSettings(silent, memoryBytes, state, clock, ticking, durability, gauges -> {});
    }
}
