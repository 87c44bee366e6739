package io.millrace.internal.entry;

import io.millrace.extension.Reject;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * A flyweight over the payload of a journal entry, which also defines its layout. The journal adds the sequence number, the clock
 * and the checksum; the version is the {@link JournalCatalog}'s.
 *
 * <pre>
 *  0      1       2        4      8           12             16
 *  +------+-------+--------+------+-----------+--------------+------+---------+------+
 *  | type | flags | source | lane | row count | reject bytes | rows | rejects | tail |
 *  +------+-------+--------+------+-----------+--------------+------+---------+------+
 * </pre>
 *
 * Numbers are little-endian. Sources are numbered by the catalog, and lanes within their source. {@link EntryType} says
 * what the tail holds.
 */
public final class Entry {
    /** The most sources that an entry can tell apart. */
    public static final int MAX_SOURCES = 1 << 16;

    static final int HEADER_BYTES = 16;
    static final int BOUNDED_FLAG = 1;
    static final int POSITION_FLAG = 2;

    /** The rows are {@link PackedRows}. Without it they are of version 1, and lie end to end as {@code RowLayout} has them. */
    static final int PACKED_FLAG = 4;

    /** The ids of earlier entries no longer hold. */
    static final int NEW_IDS_FLAG = 8;

    // The rows' LeapRule.
    static final int DOUBT_FUTURE_FLAG = 16;
    static final int DOUBT_ALL_FLAG = 32;

    private static final int ALL_FLAGS = 0xFF;
    private static final int FLAGS_SHIFT = 8;
    private static final int SOURCE_SHIFT = 16;
    private static final int LANE_OFFSET = 4;
    private static final int ROW_COUNT_OFFSET = 8;
    private static final int REJECT_BYTES_OFFSET = 12;

    private long address;
    private int bytes;

    static void putHeader(long address, EntryType type, int flags, int source, int lane, int rows, int rejectBytes) {
        Memory.putInt(address, type.code() | flags << FLAGS_SHIFT | source << SOURCE_SHIFT);
        Memory.putInt(address + LANE_OFFSET, lane);
        Memory.putInt(address + ROW_COUNT_OFFSET, rows);
        Memory.putInt(address + REJECT_BYTES_OFFSET, rejectBytes);
    }

    public Entry wrap(long address, int bytes) {
        // A needless store would take this object out of the cache of the thread that reads it.
        if (this.address != address || this.bytes != bytes) {
            this.address = address;
            this.bytes = bytes;
        }
        return this;
    }

    public int bytes() {
        return bytes;
    }

    public EntryType type() {
        return EntryType.of(Memory.getByte(address));
    }

    public int source() {
        return Memory.getInt(address) >>> SOURCE_SHIFT;
    }

    public int lane() {
        return Memory.getInt(address + LANE_OFFSET);
    }

    public int rowCount() {
        return Memory.getInt(address + ROW_COUNT_OFFSET);
    }

    /** The address of the rows. */
    long rows() {
        return address + HEADER_BYTES;
    }

    boolean isPacked() {
        return hasFlag(PACKED_FLAG);
    }

    /** The length of the rows, given that of one row of version 1. */
    long rowsBytes(int rowBytes) {
        return isPacked() ? Memory.getInt(rows()) : (long) rowCount() * rowBytes;
    }

    /** Brings a dictionary up to date with the ids that this entry defines. A reader does so for every entry. */
    public void defineIn(TextDictionary dictionary) {
        if (isPacked()) {
            if (hasFlag(NEW_IDS_FLAG)) {
                dictionary.clear();
            }
            PackedRows.readDefinitions(this, dictionary);
        }
    }

    /** Whether the lane that this entry opens will end, as a file does. */
    public boolean isBounded() {
        return hasFlag(BOUNDED_FLAG);
    }

    /** Whether it takes its lane back in, if that was left out. */
    public boolean wakesLane() {
        return rowCount() > 0 || type() == EntryType.WATERMARK || type() == EntryType.RESET_LANE;
    }

    /** The least event time of an entry with packed rows. */
    public long leastTime() {
        return Memory.getLong(PackedRows.columnsEnd(this));
    }

    /** The greatest event time of an entry with packed rows. */
    long greatestTime() {
        return Memory.getLong(PackedRows.columnsEnd(this) + Long.BYTES);
    }

    /** Whether it tells readers to forget all earlier ids. */
    boolean hasNewIds() {
        return hasFlag(NEW_IDS_FLAG);
    }

    /** Whether it has no effect but on the journal clock and on a lane's position. */
    public boolean isFiller() {
        return type() == EntryType.TICK || (type() == EntryType.ROWS && rowCount() == 0 && !hasMoreThanRows());
    }

    /** Whether an entry of rows matters even to a reader that does not want them. */
    public boolean hasMoreThanRows() {
        return hasRejects() || hasNewIds() || (isPacked() && PackedRows.hasDefinitions(this));
    }

    int flags() {
        return Memory.getInt(address) >>> FLAGS_SHIFT & ALL_FLAGS;
    }

    void copyTo(long target) {
        Memory.copy(address, target, bytes);
    }

    public LeapRule leapRule() {
        if (hasFlag(DOUBT_ALL_FLAG)) {
            return LeapRule.DOUBT_ALL;
        }
        return hasFlag(DOUBT_FUTURE_FLAG) ? LeapRule.DOUBT_FUTURE : LeapRule.BELIEVE_ALL;
    }

    /** The time or span of an entry that {@linkplain EntryType#hasNanos has one}. */
    public long nanos() {
        return Memory.getLong(address + HEADER_BYTES);
    }

    /** Whether it has no flags, rows or rejects, and a tail of this length. */
    boolean isBare(int tailBytes) {
        return !hasFlag(ALL_FLAGS) && rowCount() == 0 && rejectBytes() == 0 && bytes == HEADER_BYTES + tailBytes;
    }

    public boolean hasRejects() {
        return rejectBytes() > 0;
    }

    public List<Reject> rejects(int rowBytes) {
        byte[] encoded = new byte[rejectBytes()];
        Memory.copy(rows() + rowsBytes(rowBytes), encoded, 0, encoded.length);
        return Rejects.decode(encoded);
    }

    boolean hasPosition() {
        return hasFlag(POSITION_FLAG);
    }

    /** The length of the tail, which is negative if the parts do not add up. */
    long tailBytes(int rowBytes) {
        if (bytes < HEADER_BYTES || rowCount() < 0 || rejectBytes() < 0) {
            return -1;
        }
        if (isPacked()
                && (type() != EntryType.ROWS
                        || rowCount() > PackedRows.MAX_ROWS
                        || bytes < HEADER_BYTES + PackedRows.FRAME_BYTES
                        || rowsBytes(0) < PackedRows.FRAME_BYTES)) {
            return -1;
        }
        return bytes - HEADER_BYTES - rowsBytes(rowBytes) - rejectBytes();
    }

    void copyTail(byte[] into, int tailBytes) {
        Memory.copy(address + bytes - tailBytes, into, 0, tailBytes);
    }

    int rejectBytes() {
        return Memory.getInt(address + REJECT_BYTES_OFFSET);
    }

    private boolean hasFlag(int flag) {
        return (Memory.getInt(address) >>> FLAGS_SHIFT & flag) != 0;
    }
}
