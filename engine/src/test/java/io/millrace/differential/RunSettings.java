package io.millrace.differential;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import io.millrace.StateBackend;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** How a scenario is run. None of this may change its transcript. */
record RunSettings(int workers, int batchRows, StateBackend backend) {
    private static final List<Integer> BATCH_ROWS = List.of(1024, 7, 256, 1, 1024);

    /** Goes through all pairs of 0 to 3 workers and a batch size as the seed rises, on the memory backend. */
    static RunSettings forSeed(long seed) {
        return new RunSettings(
                Math.floorMod(seed, 4), BATCH_ROWS.get(Math.floorMod(seed, BATCH_ROWS.size())), StateBackend.MEMORY);
    }

    /** An engine that reads only this clock, and neither ticks nor takes checkpoints by itself. */
    EngineBuilder builder(Pipeline pipeline, AtomicLong clock) {
        return Engine.builder(pipeline)
                .workers(workers)
                .batchRows(batchRows)
                .state(backend)
                .cpus()
                .clock(clock::get)
                .tickEvery(Duration.ZERO)
                .checkpointEvery(Duration.ZERO)
                .warnings(warning -> {});
    }
}
