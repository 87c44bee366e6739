package io.millrace;

import io.millrace.internal.runtime.WatchedDisk;
import java.time.Duration;

/** Settings for tests that are not about threads or disks. */
final class Engines {
    private Engines() {}

    /** It pins no thread, forces no file, and checkpoints only when asked, at its start and at its stop. */
    static EngineBuilder plain(Pipeline pipeline, int workers) {
        return Engine.builder(pipeline)
                .workers(workers)
                .cpus()
                .disk(WatchedDisk.UNFORCED)
                .diskReserveBytes(0)
                .checkpointEvery(Duration.ZERO)
                .tickEvery(Duration.ZERO)
                .warnings(message -> {});
    }
}
