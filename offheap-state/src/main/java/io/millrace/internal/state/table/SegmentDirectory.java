package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.Page;
import io.millrace.internal.state.memory.SlotHeader;
import org.agrona.concurrent.AtomicBuffer;

/**
 * The directory of extendible hashing: it maps the low bits of a tag to a segment of {@link SlotIndex}. A segment of
 * depth d takes all tags that agree in their d lowest bits, and so may have several rows here. The first of them keeps
 * its count, so that an insertion touches no second cache line in the segment.
 *
 * <pre>
 * 0         8       12      13      14
 * | address | count | depth | shift | unused (2) |
 * </pre>
 *
 * <p>A tag shifted right by {@code shift} is its home among the segment's 2^(32 - shift) entries.
 */
final class SegmentDirectory {
    private static final int ROW_BYTES = 16;
    private static final int ADDRESS_OFFSET = 0;
    private static final int COUNT_OFFSET = 8;
    private static final int DEPTH_OFFSET = 12;
    private static final int SHIFT_OFFSET = 13;

    private final Arena arena;
    private Page page;
    private long rows;
    private int rowMask;

    SegmentDirectory(Arena arena) {
        this.arena = arena;
        page = arena.allocate(ROW_BYTES);
        rows = page.address();
    }

    /** The bit of a tag that parts the halves of a segment of the given depth. */
    static int splitBit(int depth) {
        return 1 << (SlotHeader.FLAG_BITS + depth);
    }

    static long segment(long row) {
        return Memory.getLong(row + ADDRESS_OFFSET);
    }

    static int depth(long row) {
        return Memory.getByte(row + DEPTH_OFFSET);
    }

    static int shift(long row) {
        return Memory.getByte(row + SHIFT_OFFSET);
    }

    /** The address of a tag's row, valid until the directory deepens. */
    long row(int tag) {
        return rows + (long) rowNumber(tag, rowMask) * ROW_BYTES;
    }

    int count(int tag, long row) {
        return Memory.getInt(countAddress(tag, row));
    }

    void addToCount(int tag, long row, int change) {
        long address = countAddress(tag, row);
        Memory.putInt(address, Memory.getInt(address) + change);
    }

    /** Makes room for segments one deeper than the given depth. */
    void deepenPast(int depth) {
        int rowCount = rowMask + 1;
        if (rowCount == 1 << depth) {
            int bytes = rowCount * ROW_BYTES;
            page = arena.ensure(page, 2L * bytes);
            page.buffer().putBytes(bytes, page.buffer(), 0, bytes);
            rows = page.address();
            rowMask = 2 * rowCount - 1;
        }
    }

    /** Gives a segment all tags that agree with the given one to that depth. */
    void assign(int tag, int depth, long segment, int shift, int count) {
        AtomicBuffer buffer = page.buffer();
        for (int number = rowNumber(tag, (1 << depth) - 1); number <= rowMask; number += 1 << depth) {
            int row = number * ROW_BYTES;
            buffer.putLong(row + ADDRESS_OFFSET, segment);
            buffer.putInt(row + COUNT_OFFSET, count);
            buffer.putByte(row + DEPTH_OFFSET, (byte) depth);
            buffer.putByte(row + SHIFT_OFFSET, (byte) shift);
        }
    }

    private long countAddress(int tag, long row) {
        return rows + (long) rowNumber(tag, (1 << depth(row)) - 1) * ROW_BYTES + COUNT_OFFSET;
    }

    private static int rowNumber(int tag, int mask) {
        return (tag >>> SlotHeader.FLAG_BITS) & mask;
    }
}
