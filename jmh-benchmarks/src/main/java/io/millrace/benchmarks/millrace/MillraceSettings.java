package io.millrace.benchmarks.millrace;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Pipeline;
import java.nio.file.Path;
import java.time.Duration;

/**
 * How a job runs: always journaled, on one worker, and with the engine's default batch size.
 *
 * @param checkpointInterval zero for none between the start and the end
 * @param retentionBytes the size beyond which old journal files are removed
 */
public record MillraceSettings(
        SymbolForm symbols, boolean collectorThread, Duration checkpointInterval, long retentionBytes) {
    private static final long KEEP_ALL = Long.MAX_VALUE;

    /** As in production: a checkpoint every second, and a journal that is pruned. */
    public static MillraceSettings production(SymbolForm symbols) {
        return new MillraceSettings(symbols, false, Duration.ofSeconds(1), MillraceJob.RETENTION_BYTES);
    }

    public MillraceSettings withoutCheckpoints() {
        return new MillraceSettings(symbols, collectorThread, Duration.ZERO, retentionBytes);
    }

    public MillraceSettings withoutPruning() {
        return new MillraceSettings(symbols, collectorThread, checkpointInterval, KEEP_ALL);
    }

    public MillraceSettings withCollectorThread() {
        return new MillraceSettings(symbols, true, checkpointInterval, retentionBytes);
    }

    boolean prunesJournal() {
        return !checkpointInterval.isZero() && retentionBytes != KEEP_ALL;
    }

    public Engine start(Pipeline pipeline, Path directory) {
        EngineBuilder builder = Engine.builder(pipeline)
                .directory(directory)
                .workers(1)
                .checkpointEvery(checkpointInterval)
                .retainBytes(retentionBytes);
        return (collectorThread ? builder.collectorThread() : builder).start();
    }
}
