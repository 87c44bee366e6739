package io.millrace.internal.checkpoint;

import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.sink.SinkOperator;
import io.millrace.internal.state.rocksdb.RocksTier;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.snapshot.SnapshotWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One checkpoint on its way through the ring. Each stage adds its part from its own thread, all after the same entry;
 * the checkpoint thread takes the whole once the collector has passed it.
 */
public final class Barrier {
    private final RunDirectory directory;
    private final SnapshotDisk disk;
    private final long id;
    private final boolean whole;
    private final Map<String, List<Long>> scalars = new TreeMap<>();
    private final Map<String, Long> counts = new TreeMap<>();
    private final Map<String, ByteBuffer> sinkPositions = new TreeMap<>();
    private final Map<String, Long> slots = new TreeMap<>();
    private final Map<String, SnapshotFile> files = new TreeMap<>();
    private final Map<Thread, Long> pauseNanos = new HashMap<>();
    private @Nullable RocksTier tier;
    private List<SnapshotFile> sharedFiles = List.of();
    private volatile boolean hasDeltas;
    private long sequence;
    private long clockNanos;
    private byte[] catalog = new byte[0];

    Barrier(RunDirectory directory, SnapshotDisk disk, long id, boolean whole) {
        this.directory = directory;
        this.disk = disk;
        this.id = id;
        this.whole = whole;
    }

    /** Records the journal entry after which the checkpoint is taken. */
    public synchronized void place(long afterSequence, long atClockNanos, JournalCatalog atCatalog) {
        sequence = afterSequence;
        clockNanos = atClockNanos;
        catalog = atCatalog.encode();
    }

    /** Copies what has changed in a stage's tables into RocksDB or a mapped file, which the checkpoint thread will force. */
    public void save(Stage stage) {
        long startNanos = System.nanoTime();
        stage.prepareToSave();
        SnapshotFile file = stage.tier() != null || stage.tables().isEmpty() ? null : writeTables(stage);
        synchronized (this) {
            tier = stage.tier();
            if (file != null) {
                files.put(stage.name(), file);
            }
            if (stage.isFirst()) {
                stage.scalars()
                        .forEach((name, part) -> scalars.put(
                                name, Arrays.stream(part.save().get()).boxed().toList()));
            }
            stage.counters().forEach(counter -> counts.merge(counter.key(), counter.get(), Long::sum));
            stage.tables()
                    .forEach(table -> slots.merge(table.part(), table.slots().size(), Long::sum));
        }
        stage.afterSaving();
        synchronized (this) {
            pauseNanos.merge(Thread.currentThread(), System.nanoTime() - startNanos, Long::sum);
        }
    }

    public void save(SinkOperator<?> sink) {
        ByteBuffer position = ByteBuffer.wrap(sink.checkpoint());
        synchronized (this) {
            sinkPositions.put(sink.name(), position);
        }
    }

    /** Takes RocksDB's files, if state is there. Call it right after the last stage has saved, since stages may be waiting to write. */
    public synchronized void cut() {
        if (tier == null) {
            return;
        }
        try {
            disk.requireSpace(directory.prefix(id), 0);
            RocksTier.Cut cut = tier.cut(directory.prefix(id), whole);
            cut.added().forEach(file -> files.put(file.path().toString(), file));
            sharedFiles = cut.shared();
        } catch (IOException e) {
            throw CheckpointStore.cannotWrite(directory, e);
        }
    }

    /** The files of RocksDB that it has in common with the checkpoint before. */
    synchronized List<SnapshotFile> sharedFiles() {
        return sharedFiles;
    }

    /** Whether some stage saved only what had changed in a table, which makes sense only after earlier snapshots. */
    boolean hasDeltas() {
        return hasDeltas;
    }

    private SnapshotFile writeTables(Stage stage) {
        try (SnapshotWriter out = disk.create(directory.snapshot(id, stage.name()))) {
            for (Stage.Table table : stage.tables()) {
                out.table(table.name(), table.slots(), stage.worker(), stage.workers(), whole);
            }
            if (!out.isWhole()) {
                hasDeltas = true;
            }
            return out.finish();
        } catch (IOException e) {
            throw CheckpointStore.cannotWrite(directory, e);
        }
    }

    /** The manifest of what was gathered, with only the new files. */
    synchronized Manifest manifest(UUID journalId, Map<String, ByteBuffer> job) {
        return new Manifest(
                id,
                journalId,
                sequence,
                clockNanos,
                ByteBuffer.wrap(catalog),
                job,
                scalars,
                counts,
                sinkPositions,
                slots,
                List.copyOf(files.values()),
                files.values().stream().mapToLong(SnapshotFile::bytes).sum(),
                pauseNanos.values().stream().mapToLong(Long::longValue).max().orElse(0));
    }
}
