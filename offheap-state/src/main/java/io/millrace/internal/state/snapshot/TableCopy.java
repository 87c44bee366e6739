package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.table.ChangeTracker;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import java.io.IOException;
import java.util.BitSet;

/** One table's part of a {@link SnapshotCopy}. It turns the table's frozen slots into records, and hands on each block that they fill. */
final class TableCopy extends WordOutput implements ChangeTracker.Writer {
    /** A table of up to this size is always written whole, which costs no more and keeps its chain short. */
    private static final long SMALL_TABLE_BYTES = 4096;

    final ChangeTracker changes;
    final boolean isWhole;

    private final SnapshotCopy copy;
    private final String name;
    private final SlotShape shape;
    private final SnapshotFormat format;
    private final Blobs blobs;
    private final int worker;
    private final int workers;
    private final long liveBytes;

    /** It may begin small, and grows to a whole block before it is handed on. */
    private NativeBuffer block;

    TableCopy(SnapshotCopy copy, String name, OffHeapTable table, int worker, int workers, boolean whole) {

        this.copy = copy;
        this.name = name;
        this.worker = worker;
        this.workers = workers;
        shape = table.shape();
        format = new SnapshotFormat(shape);
        blobs = table.blobs();
        changes = table.changes();
        liveBytes = format.wholeBytes(table);
        isWhole = whole || !changes.areKnown() || 2 * changes.count() >= table.size() || liveBytes <= SMALL_TABLE_BYTES;
        block = copy.firstBlock(isWhole ? liveBytes : liveBytes / table.size() * changes.count());
        cursor = block.address();
        blockEnd = cursor + block.capacity();
    }

    @Override
    public long slot(long header, boolean hasTimer) {
        if (workers > 1 && KeyHash.owner(KeyHash.of(SlotHeader.key(header), shape.keyBytes()), workers) != worker) {
            copy.fail(new IllegalStateException("Worker " + worker + " of " + workers + " holds a key of '" + name
                    + "' that belongs to another, so its snapshot could not be restored"));
        }
        try {
            return format.writeSlot(this, header, hasTimer, blobs);
        } catch (IOException e) {
            copy.fail(e);
            return 0;
        }
    }

    @Override
    public void tombstone(long key, long namespace) {
        try {
            format.writeTombstone(this, key, namespace);
        } catch (IOException e) {
            copy.fail(e);
        }
    }

    @Override
    void nextBlock() {
        long used = block.capacity();
        if (used < SnapshotFormat.BLOCK_BYTES) {
            cursor = block.ensure(2 * used) + used;
        } else {
            block = copy.exchange(this, block);
            cursor = block.address();
        }
        blockEnd = block.address() + block.capacity();
    }

    /** Once all has been copied: adds the records that filled no block to the section that began at an offset, and describes that. */
    Section endSection(MappedOutput out, long offset) throws IOException {
        out.putWords(block.address(), cursor - block.address());
        BitSet groups = KeyHash.groupsOf(worker, workers);
        return new Section(
                name, shape, groups, isWhole ? groups : new BitSet(), offset, out.position() - offset, liveBytes);
    }
}
