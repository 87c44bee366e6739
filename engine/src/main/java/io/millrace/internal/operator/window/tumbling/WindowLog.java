package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Node;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.time.Nanos;

/**
 * The ring buffer behind {@link CachedWindows}, with an entry for each key and window, in the order of creation. They are numbered
 * as they come, from 1. The state of one that is not in use is all zeroes.
 *
 * <pre>
 * entry:  | state | its window's end | origin | its key's entry in an earlier window (4) | key |
 * </pre>
 *
 * A key is an id of 4 bytes for each of its columns, if all are text with ids. Otherwise it begins at the next word, as a slot has it.
 */
final class WindowLog implements AutoCloseable {
    /** Numbers stay below this, so that no difference of two overflows. */
    static final int NUMBER_LIMIT = 1 << 30;

    private static final int END = 0;
    private static final int ORIGIN = 8;
    private static final int EARLIER = 16;
    private static final int TEXT_IDS = 20;
    private static final int KEY = 24;

    private static final int FIRST_ENTRIES = 128;

    /** What a table adds to a slot, with some to spare for its index. */
    private static final int SLOT_OVERHEAD_BYTES = 64;

    /** The ring, and the slots that a spill would make of it, may take one part of the budget in this many. */
    private static final int BUDGET_PARTS = 8;

    /** Spilling so much at once, as a query does, takes about a tenth of a second. */
    private static final long MOST_BYTES = 128 << 20;

    /** A ring of over this many bytes does not stay in a core's own caches. */
    private static final long CACHED_BYTES = 1 << 20;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    /** The number of the next entry. */
    int next = 1;

    /** No entry before this is in use. */
    int oldest = 1;

    private final Stage stage;
    private final Node node;
    private final long stateBytes;
    private final int keyBytes;

    /** What an entry will take in the table. */
    private final long slotBytes;

    private NativeBuffer ring;
    private long entryBytes;
    private int capacity;

    WindowLog(Stage stage, Node node, int stateBytes, int keyBytes) {
        slotBytes = (long) SLOT_OVERHEAD_BYTES + keyBytes + stateBytes;
        this.stage = stage;
        this.keyBytes = keyBytes;
        this.node = node;
        this.stateBytes = stateBytes;
        ring = new NativeBuffer(stage.account(node), 0);
    }

    /** Gives entries room for this many text ids from now on, or with none for a whole key. It must be empty. */
    void layOut(int textIds) {
        long bytes =
                stateBytes + (textIds == 0 ? KEY + keyBytes : Memory.alignToWord(TEXT_IDS + textIds * Integer.BYTES));
        if (entryBytes != bytes) {
            entryBytes = bytes;
            shrink();
        }
    }

    /** Gives its memory back. It must be empty. */
    void shrink() {
        if (capacity > 0) {
            capacity = 0;
            ring.close();
            ring = new NativeBuffer(stage.account(node), 0);
        }
    }

    boolean hasRoom(int more) {
        return next - oldest + more <= capacity;
    }

    /** Doubles the ring, which moves its entries, and returns whether it could. */
    boolean grow() {
        int larger = Math.max(FIRST_ENTRIES, 2 * capacity);
        long ringBytes = larger * entryBytes;
        if (ringBytes > MOST_BYTES || ringBytes + larger * slotBytes > stage.shareOfBudget(BUDGET_PARTS)) {
            return false;
        }
        try {
            ring.ensureExactly(ringBytes, MOST_BYTES);
        } catch (BudgetExceededException e) {
            // The table may still have room, and if not, the failure comes from there.
            return false;
        }
        for (int number = oldest; number < next; number++) {
            if ((number & capacity) != 0) {
                long entry = entry(number);
                Memory.copyWords(entry, entry + capacity * entryBytes, (int) entryBytes);
                Memory.zeroWords(entry, (int) stateBytes);
            }
        }
        capacity = larger;
        return true;
    }

    boolean staysInCache() {
        return capacity * entryBytes <= CACHED_BYTES;
    }

    /** An entry's address, which is that of its state. */
    long entry(int number) {
        return ring.address() + (number & (capacity - 1)) * entryBytes;
    }

    /** Prefetches a range of entries. */
    void prefetch(int from, int until) {
        long sum = 0;
        for (int number = from; number < until; number++) {
            sum += touch(entry(number));
        }
        touched = sum;
    }

    /** Likewise for those at a range of addresses. */
    void prefetch(long[] entries, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += touch(entries[i]);
        }
        touched = sum;
    }

    private long touch(long entry) {
        return Memory.getLong(entry) + Memory.getLong(entry + stateBytes);
    }

    void describe(long entry, long end, long origin, int earlier) {
        Memory.putLong(entry + stateBytes + END, end);
        Memory.putLong(entry + stateBytes + ORIGIN, origin);
        setEarlier(entry, earlier);
    }

    long end(long entry) {
        return Memory.getLong(entry + stateBytes + END);
    }

    long origin(long entry) {
        return Memory.getLong(entry + stateBytes + ORIGIN);
    }

    /** Makes an entry one of no window. It stays in its key's chain. */
    void detach(long entry) {
        Memory.putLong(entry + stateBytes + END, Nanos.BEGINNING);
    }

    int earlier(long entry) {
        return Memory.getInt(entry + stateBytes + EARLIER);
    }

    void setEarlier(long entry, int number) {
        Memory.putInt(entry + stateBytes + EARLIER, number);
    }

    int textId(long entry, int column) {
        return Memory.getInt(entry + stateBytes + TEXT_IDS + (long) column * Integer.BYTES);
    }

    void setTextId(long entry, int column, int id) {
        Memory.putInt(entry + stateBytes + TEXT_IDS + (long) column * Integer.BYTES, id);
    }

    long key(long entry) {
        return entry + stateBytes + KEY;
    }

    @Override
    public void close() {
        ring.close();
    }
}
