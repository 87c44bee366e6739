package io.millrace.internal.metrics;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.journal.write.JournalWriter;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What a run's checkpoints have written and pruned. The checkpoint thread adds to it, and any thread may read it. */
public final class CheckpointGauge {
    private final JournalWriter journal;
    private final AtomicLong prunedBytes = new AtomicLong();
    private volatile @Nullable Newest newest;
    private volatile Runnable listener = () -> {};

    /**
     * The newest checkpoint.
     *
     * @param count how many this run has taken
     * @param durableAtNanos by {@link System#nanoTime}
     */
    public record Newest(long count, Manifest manifest, long durationNanos, long durableAtNanos) {
        public long ageNanos() {
            return System.nanoTime() - durableAtNanos;
        }
    }

    public CheckpointGauge(JournalWriter journal) {
        this.journal = journal;
    }

    public void taken(Manifest manifest, long startNanos) {
        Newest before = newest;
        long nowNanos = System.nanoTime();
        newest = new Newest(before == null ? 1 : before.count() + 1, manifest, nowNanos - startNanos, nowNanos);
        listener.run();
    }

    /** The listener is called on the checkpoint thread, and must not wait. */
    public void whenTaken(Runnable next) {
        listener = next;
    }

    /** Takes the checkpoint that a run starts with. If an earlier run took it, it is as old as its file. */
    public void startedWith(Manifest manifest, Path file) {
        if (newest == null) {
            long ageMillis =
                    Math.max(0, System.currentTimeMillis() - file.toFile().lastModified());
            newest = new Newest(0, manifest, 0, System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(ageMillis));
        }
    }

    public void pruned(long bytes) {
        prunedBytes.addAndGet(bytes);
    }

    public Newest newest() {
        return requireNonNull(newest);
    }

    public long journalBytes() {
        long pruned = prunedBytes.get();
        return journal.bytes() - pruned;
    }
}
