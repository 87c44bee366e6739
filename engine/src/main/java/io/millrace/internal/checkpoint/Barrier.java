package io.millrace.internal.checkpoint;

import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.operator.Slicer;
import io.millrace.internal.operator.Spills;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.sink.SinkOperator;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.rocksdb.RocksTier;
import io.millrace.internal.state.snapshot.SnapshotCopy;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * One checkpoint on its way through the ring, which it goes round twice. First each stage {@linkplain #prepare prepares} for it. Then
 * each {@linkplain #save adds its part} from its own thread, all after the same entry. Either may leave a stage with work that it does in
 * slices while it goes on with later entries, and which the checkpoint thread {@linkplain #awaitStages waits for}.
 */
public final class Barrier {
    /** How long the checkpoint thread sleeps when it finds nothing to write. A stage copies about one block meanwhile. */
    private static final long NAP_NANOS = 200_000;

    /** The steps of its copy that a stage takes at the barrier, besides two for each table. A small state needs no more. */
    private static final int FIRST_STEPS = 16;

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
    private final List<SnapshotCopy> copies = new CopyOnWriteArrayList<>();
    private final AtomicInteger busyStages = new AtomicInteger();
    private final AtomicLong longestSliceNanos = new AtomicLong();
    private @Nullable RocksTier tier;
    private List<SnapshotFile> sharedFiles = List.of();
    private volatile boolean hasDeltas;
    private boolean isProvisional;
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
        isProvisional = atCatalog.isProvisional();
    }

    /** As {@link Manifest#isProvisional}, which has to decode the catalog. */
    synchronized boolean isProvisional() {
        return isProvisional;
    }

    /** Has a stage begin to move its large caches into its tables. */
    public void prepare(Stage stage) {
        Spills spills = stage.spills();
        spills.beginDraining();
        BooleanSupplier step = () -> {
            spills.drainSome();
            return true;
        };
        doInSlices(stage, step, spills::areDrained);
    }

    /** Gives RocksDB what has changed in a stage's tables, or else freezes them and has the stage begin to copy them. */
    public void save(Stage stage) {
        long startNanos = System.nanoTime();
        stage.prepareToSave();
        if (stage.tier() == null && !stage.tables().isEmpty()) {
            beginCopy(stage);
        }
        synchronized (this) {
            tier = stage.tier();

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

    /**
     * Once the stages have passed it: writes what they copy, until none has work left for it.
     *
     * @param resume has the stages go on with that work, and throws if the engine has failed
     */
    public void awaitStages(Runnable resume) {
        try {
            while (busyStages.get() > 0) {
                resume.run();
                boolean wrote = false;
                for (SnapshotCopy copy : copies) {
                    wrote |= copy.writeSome();
                }
                if (wrote) {
                    // A pinned worker cannot leave a core that this thread has taken, and would wait out its time
                    // slice.
                    YieldingIdleStrategy.INSTANCE.idle();
                } else if (busyStages.get() > 0) {
                    LockSupport.parkNanos(NAP_NANOS);
                }
            }
            for (SnapshotCopy copy : copies) {
                longestSliceNanos.accumulateAndGet(copy.longestWaitNanos(), Math::max);
                add(copy.finish());
            }
            copies.clear();
        } catch (IOException e) {
            throw CheckpointStore.cannotWrite(directory, e);
        }
    }

    private synchronized void add(List<SnapshotFile> added) {
        added.forEach(file -> files.put(file.path().toString(), file));
    }

    /** Takes RocksDB's files, if state is there. Call it right after the last stage has saved, since stages may be waiting to write. */
    public synchronized void cut() {
        if (tier == null) {
            return;
        }
        try {
            disk.requireSpace(directory.prefix(id), 0);
            RocksTier.Cut cut = tier.cut(directory.prefix(id), whole);
            add(cut.added());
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

    private void beginCopy(Stage stage) {
        MemoryAccount blocks = stage.account("checkpoints");
        SnapshotCopy copy = new SnapshotCopy(
                number -> disk.create(directory.snapshot(id, number == 0 ? stage.name() : stage.name() + "." + number)),
                blocks,
                () -> blocks.usedBytes() < stage.cacheBytes() && !stage.isNearlyOutOfMemory());
        stage.onCloseWhileSaving(copy::close);
        for (Stage.Table table : stage.tables()) {
            copy.freeze(table.name(), table.slots(), stage.worker(), stage.workers(), whole);
        }
        if (!copy.isWhole()) {
            hasDeltas = true;
        }
        for (int steps = FIRST_STEPS + 2 * stage.tables().size(); steps > 0; steps--) {
            copy.copySome();
        }
        copies.add(copy);
        doInSlices(stage, copy::copySome, copy::isCopied);
    }

    private void doInSlices(Stage stage, BooleanSupplier step, BooleanSupplier isDone) {
        if (isDone.getAsBoolean()) {
            return;
        }
        busyStages.incrementAndGet();
        stage.slicer().start(new Slicer.Work() {
            @Override
            public boolean step() {
                return step.getAsBoolean();
            }

            @Override
            public boolean isDone() {
                return isDone.getAsBoolean();
            }

            @Override
            public void sliceEnded(long nanos) {
                longestSliceNanos.accumulateAndGet(nanos, Math::max);
                if (isDone()) {
                    busyStages.decrementAndGet();
                }
            }
        });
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
                pauseNanos.values().stream().reduce(longestSliceNanos.get(), Math::max));
    }
}
