package io.millrace.internal.state.memory;

/**
 * The layout of a slot in memory. It is never stored, so it has no version. Methods take the header's address.
 *
 * <pre>
 * 0      8        16     20     24   28           32          40
 * | time | origin | prev | next | id | tag, flags | namespace | key ... | value ... |
 * </pre>
 *
 * <p>{@code prev} and {@code next} are the links of {@code TimerQueue}, and {@code prev} is 0 when no timer is set.
 * {@code id} is 0 in a free slot. The tag is the hash of {@code SlotIndex}, whose three low bits are left for the flags.
 * What a lookup reads lies last, next to the key.
 */
public final class SlotHeader {
    public static final int BYTES = 40;

    /** The slot is new, or has changed since it was last saved or loaded. See {@code ChangeTracker}. */
    public static final int CHANGED = 1;

    /** The timer was moved later, and still has its old place in the queue. */
    public static final int POSTPONED = 2;

    /** The slot is not in the index. */
    public static final int UNLISTED = 4;

    public static final int FLAG_BITS = 3;
    public static final int TAG_MASK = -1 << FLAG_BITS;

    private static final int TIME_OFFSET = 0;
    private static final int ORIGIN_OFFSET = 8;
    private static final int PREV_OFFSET = 16;
    private static final int NEXT_OFFSET = 20;
    private static final int ID_OFFSET = 24;
    private static final int TAG_OFFSET = 28;
    private static final int NAMESPACE_OFFSET = 32;

    private SlotHeader() {}

    public static void init(long header, int id, int tagAndFlags, long namespace, long origin) {
        setTime(header, 0);
        Memory.putLong(header + ORIGIN_OFFSET, origin);
        setPrev(header, 0);
        Memory.putInt(header + ID_OFFSET, id);
        Memory.putInt(header + TAG_OFFSET, tagAndFlags);
        Memory.putLong(header + NAMESPACE_OFFSET, namespace);
    }

    public static void markFree(long header) {
        Memory.putInt(header + ID_OFFSET, 0);
    }

    public static boolean isLive(long header) {
        return id(header) != 0;
    }

    public static boolean hasTimer(long header) {
        return prev(header) != 0;
    }

    public static long time(long header) {
        return Memory.getLong(header + TIME_OFFSET);
    }

    public static void setTime(long header, long time) {
        Memory.putLong(header + TIME_OFFSET, time);
    }

    public static long origin(long header) {
        return Memory.getLong(header + ORIGIN_OFFSET);
    }

    public static int prev(long header) {
        return Memory.getInt(header + PREV_OFFSET);
    }

    public static void setPrev(long header, int link) {
        Memory.putInt(header + PREV_OFFSET, link);
    }

    public static int next(long header) {
        return Memory.getInt(header + NEXT_OFFSET);
    }

    public static void setNext(long header, int link) {
        Memory.putInt(header + NEXT_OFFSET, link);
    }

    public static int id(long header) {
        return Memory.getInt(header + ID_OFFSET);
    }

    public static int tag(long header) {
        return Memory.getInt(header + TAG_OFFSET) & TAG_MASK;
    }

    /** Gives an unlisted slot its tag. */
    public static void list(long header, int tag) {
        Memory.putInt(header + TAG_OFFSET, tag | (Memory.getInt(header + TAG_OFFSET) & ~TAG_MASK & ~UNLISTED));
    }

    public static boolean hasFlag(long header, int flag) {
        return (Memory.getInt(header + TAG_OFFSET) & flag) != 0;
    }

    public static void setFlag(long header, int flag) {
        Memory.putInt(header + TAG_OFFSET, Memory.getInt(header + TAG_OFFSET) | flag);
    }

    public static void clearFlag(long header, int flag) {
        Memory.putInt(header + TAG_OFFSET, Memory.getInt(header + TAG_OFFSET) & ~flag);
    }

    public static long namespace(long header) {
        return Memory.getLong(header + NAMESPACE_OFFSET);
    }

    public static long key(long header) {
        return header + BYTES;
    }
}
