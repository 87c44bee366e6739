package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * Saves the tables of one thread as they were at one moment, while that thread, their <em>owner</em>, goes on changing them.
 *
 * <ol>
 *   <li>The owner {@linkplain #freeze freezes} each table, which takes constant time.
 *   <li>It calls {@link #copySome} between its other work until {@link #isCopied}. A slot that it changes or removes sooner is copied then.
 *   <li>Meanwhile another thread calls {@link #writeSome}, which takes the filled blocks to the files, and at last {@link #finish}.
 * </ol>
 *
 * <p>An owner that finds no free block writes one itself, so it depends on the disk, but on no other thread. A failure is kept for the
 * writing thread, and never reaches the owner.
 *
 * <p>A table forgets its changes as it is frozen. If its file is then lost or left out of the chain, its next snapshot must be asked for whole.
 */
public final class SnapshotCopy implements AutoCloseable {
    /** With this many blocks waiting, {@link #copySome} rests. Any others are for the slots that must be copied at once. */
    private static final int BLOCKS_AHEAD = 4;

    private static final long WAIT_NANOS = 20_000;

    private final List<TableCopy> tables = new ArrayList<>();
    private final MemoryAccount firstBlocks = MemoryBudget.unlimited().account("snapshots");
    private final MemoryAccount spareBlocks;
    private final BooleanSupplier mayGrow;
    private final List<NativeBuffer> buffers = new ArrayList<>();
    private final Queue<Filled> filled = new ConcurrentLinkedQueue<>();
    private final Queue<NativeBuffer> free = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private final ReentrantLock writing = new ReentrantLock();

    /** Guarded by that lock, until the owner has done its part. */
    private final CopyFiles files;

    private int copiedTables;
    private volatile long longestWaitNanos;

    /** Makes the files, which are numbered from 0. */
    @FunctionalInterface
    public interface Files {
        SnapshotWriter create(int number) throws IOException;
    }

    private record Filled(TableCopy table, NativeBuffer block) {}

    /** Each table has up to one block of its own. More are taken from an account, as long as the condition allows it. */
    public SnapshotCopy(Files files, MemoryAccount spareBlocks, BooleanSupplier mayGrow) {
        this.files = new CopyFiles(files);
        this.spareBlocks = spareBlocks;
        this.mayGrow = mayGrow;
    }

    /**
     * Adds one worker's part of a table: what changed since it was last frozen or loaded, or else all of it.
     *
     * @param whole insists on all of it; the table also chooses that where a delta would save little
     */
    public void freeze(String name, SlotTable table, int worker, int workers, boolean whole) {

        TableCopy copy = new TableCopy(this, name, OffHeapTable.of(table), worker, workers, whole);
        copy.changes.freeze(copy.isWhole, table.size(), copy);
        tables.add(copy);
    }

    /** Whether every table is saved whole, so that no earlier snapshot of them still counts. */
    public boolean isWhole() {
        return tables.stream().allMatch(table -> table.isWhole);
    }

    /** On the owner's thread: copies a few slots. It returns false, and does nothing, if all are copied or the files have to catch up. */
    public boolean copySome() {
        if (isCopied() || waiting.get() >= BLOCKS_AHEAD) {
            return false;
        }
        if (!tables.get(copiedTables).changes.saveSome() && ++copiedTables == tables.size() && failure.get() != null) {
            tables.forEach(table -> table.changes.forget());
        }
        return true;
    }

    /** On the owner's thread: whether it has done its part. */
    public boolean isCopied() {
        return copiedTables == tables.size();
    }

    /** The longest that the owner has waited for a free block. */
    public long longestWaitNanos() {
        return longestWaitNanos;
    }

    /** A table's first block, for about so many bytes of records. Its length is a power of two. */
    NativeBuffer firstBlock(long bytes) {
        NativeBuffer first =
                new NativeBuffer(firstBlocks, Math.min(SnapshotFormat.BLOCK_BYTES, 2 * Long.highestOneBit(bytes)));
        buffers.add(first);
        return first;
    }

    /** Takes a table's full block, and returns a free one. */
    NativeBuffer exchange(TableCopy table, NativeBuffer full) {
        waiting.incrementAndGet();
        filled.add(new Filled(table, full));
        NativeBuffer next = free.poll();
        if (next == null && mayGrow.getAsBoolean()) {
            next = allocate();
        }
        return next != null ? next : writeUntilFree();
    }

    private @Nullable NativeBuffer allocate() {
        try {
            NativeBuffer block = new NativeBuffer(spareBlocks, SnapshotFormat.BLOCK_BYTES);
            buffers.add(block);
            return block;
        } catch (BudgetExceededException e) {
            return null;
        }
    }

    private NativeBuffer writeUntilFree() {
        long startNanos = System.nanoTime();
        // An interrupt, which a user's function may have left, would close the file.
        boolean interrupted = Thread.interrupted();
        NativeBuffer block;
        while ((block = free.poll()) == null) {
            if (writing.tryLock()) {
                try {
                    writeBlock();
                } finally {
                    writing.unlock();
                }
            } else {
                // The block that is being written is about to be free. To queue for the lock could take many blocks'
                // time.
                LockSupport.parkNanos(WAIT_NANOS);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        longestWaitNanos = Math.max(longestWaitNanos, System.nanoTime() - startNanos);
        return block;
    }

    /** On any thread: writes the oldest filled block, and returns whether there was one. It throws if the copy has failed. */
    public boolean writeSome() throws IOException {
        boolean wrote;
        writing.lock();
        try {
            wrote = writeBlock();
        } finally {
            writing.unlock();
        }
        Throwable cause = failure.get();
        if (cause != null) {
            LangUtil.rethrowUnchecked(cause);
        }
        return wrote;
    }

    private boolean writeBlock() {
        Filled oldest = filled.poll();
        if (oldest == null) {
            return false;
        }
        try {
            if (failure.get() == null) {
                files.append(oldest.table(), oldest.block());
            }
        } catch (Throwable e) {
            fail(e);
        }
        free.add(oldest.block());
        waiting.decrementAndGet();
        return true;
    }

    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    /** Once the owner has said that all is copied: completes the files, without forcing them to disk, and closes this. */
    public List<SnapshotFile> finish() throws IOException {
        try {
            while (writeSome()) {
                // The blocks come before what is left of each table.
            }
            return files.finish(tables);
        } finally {
            close();
        }
    }

    /** Frees its memory and closes its files. Unless all is copied, the tables are then fit only to be closed. A second call does nothing. */
    @Override
    public void close() {
        files.close();
        buffers.forEach(NativeBuffer::close);
    }
}
