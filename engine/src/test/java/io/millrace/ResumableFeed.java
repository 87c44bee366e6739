package io.millrace;

import io.millrace.internal.journal.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A job with keyed and global state, and a feed for it that goes on from whatever position the journal has. */
final class ResumableFeed {
    static final int BATCHES = 12;
    private static final int BATCH_ROWS = 40;

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "p", 200);
    private final Path dir;
    private final Disk disk;
    private int written;

    /** The batches whose flush has returned, and those in a checkpoint that has. */
    volatile int flushed;

    volatile int checkpointed;

    /** The batch that the last run went on from. */
    int resumedAt;

    ResumableFeed(Path dir, Disk disk) {
        this.dir = dir;
        this.disk = disk;
        Ticks.sums(source, Ticks.tumbling(100)).top(30, "value").to("out", new LineFile(dir.resolve("out.txt"), disk));
    }

    EngineBuilder builder() {
        return Engine.builder(pipeline)
                .directory(dir)
                .disk(disk)
                .cpus()
                .journalFileBytes(2560)
                .checkpointEvery(Duration.ZERO)
                .warnings(message -> {});
    }

    /** Runs to the end, with a checkpoint after every third batch, and returns the output. */
    String run(EngineBuilder builder) throws IOException {
        try (Engine engine = builder.start()) {
            Lane lane = engine.lane(source);
            written = lane.position().map(ByteBuffer::getInt).orElse(0);
            resumedAt = written;
            RowWriter writer = lane.writer(into -> into.putInt(written));
            while (written < BATCHES) {
                for (long row = (long) written * BATCH_ROWS; row < (written + 1L) * BATCH_ROWS; row++) {
                    Ticks.fill(writer, row, "k" + row * row % 97, row).append();
                }
                written++;
                writer.flush();
                flushed = written;
                if (written % 3 == 0) {
                    engine.checkpoint();
                    checkpointed = written;
                }
            }
            engine.finish();
        }
        return Files.readString(dir.resolve("out.txt"));
    }
}
