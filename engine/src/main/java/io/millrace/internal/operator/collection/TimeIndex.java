package io.millrace.internal.operator.collection;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;

/**
 * A sorted list of times in a blob, each with a tag. It has room at both ends, so that adding or removing at either takes
 * amortised constant time, whichever way the input is sorted. At a change far from both ends it becomes a {@link
 * TimeTree}, which takes logarithmic time for any, and stays one until few times are left.
 *
 * <pre>
 * | first (4) | count (4) | room | (time, tag)... | room |
 * </pre>
 */
public final class TimeIndex {
    static final int FIRST_OFFSET = 0;
    static final int COUNT_OFFSET = 4;
    private static final int HEADER_BYTES = 8;
    static final int ENTRY_BYTES = 16;
    private static final int NEAR_AN_END = 2;

    /** Moving this many entries takes about as long as a change to a tree. */
    private static final int MOST_MOVED = 256;

    /** A tree of so few becomes a list again. */
    private static final int FEW = 16;

    private final Blobs blobs;
    private final TimeTree tree;
    private final long[] few = new long[2 * FEW];
    private long handle;
    private long blob;
    private int first;
    private int count;

    public TimeIndex(Blobs blobs) {
        this.blobs = blobs;
        tree = new TimeTree(blobs);
    }

    /** Moves to the list with this handle. */
    public void wrap(long listHandle) {
        handle = listHandle;
        blob = blobs.address(handle);
        first = blob == 0 ? 0 : Memory.getInt(blob + FIRST_OFFSET);
        count = blob == 0 ? 0 : Memory.getInt(blob + COUNT_OFFSET);
        if (isTree()) {
            tree.wrap(handle);
        }
    }

    private boolean isTree() {
        return first == TimeTree.MARK;
    }

    public int size() {
        return count;
    }

    public long time(int index) {
        return Memory.getLong(entry(index));
    }

    public long tag(int index) {
        return Memory.getLong(entry(index) + Long.BYTES);
    }

    /** How many entries are before a time. It is quickest for times near either end. */
    public int countBefore(long time) {
        if (isTree()) {
            return tree.countBefore(time);
        }
        if (count == 0 || time(0) >= time) {
            return 0;
        }
        int high = count;
        for (; high > count - NEAR_AN_END; high--) {
            if (time(high - 1) < time) {
                return high;
            }
        }
        if (time(1) >= time) {
            return 1;
        }
        int low = 2;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (time(middle) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public void set(int index, long time, long tag) {
        Memory.putLong(entry(index), time);
        Memory.putLong(entry(index) + Long.BYTES, tag);
        if (isTree()) {
            tree.noteTime(index, time);
        }
    }

    public void insert(int index, long time, long tag) {
        if (needsTree(index)) {
            tree.insert(index, time, tag);
            count++;
            return;
        }
        boolean towardsFront = index < count - index;
        if (towardsFront ? first == 0 : first + count == capacity()) {
            makeRoom(towardsFront);
        }
        if (towardsFront) {
            move(0, -1, index);
            first--;
        } else {
            move(index, index + 1, count - index);
        }
        count++;
        set(index, time, tag);
        store();
    }

    public void remove(int index) {
        if (needsTree(index)) {
            tree.remove(index);
            if (--count == FEW) {
                becomeList();
            }
            return;
        }
        count--;
        if (index <= count - index) {
            move(0, 1, index);
            first++;
        } else {
            move(index + 1, index, count - index);
        }
        store();
    }

    /** Whether a change at an index is to be made in a tree. If so, it is one when this returns. */
    private boolean needsTree(int index) {
        if (!isTree() && Math.min(index, count - index) > MOST_MOVED) {
            tree.build(handle, entry(0) - blob, count);
            first = TimeTree.MARK;
        }
        return isTree();
    }

    private void becomeList() {
        for (int i = 0; i < count; i++) {
            few[2 * i] = time(i);
            few[2 * i + 1] = tag(i);
        }
        blob = blobs.resize(handle, HEADER_BYTES + count * ENTRY_BYTES);
        first = 0;
        for (int i = 0; i < count; i++) {
            set(i, few[2 * i], few[2 * i + 1]);
        }
        store();
    }

    private int capacity() {
        return blob == 0 ? 0 : (blobs.length(handle) - HEADER_BYTES) / ENTRY_BYTES;
    }

    /** Leaves room for as many entries again, most of it at the end that has run out. */
    private void makeRoom(boolean atFront) {
        int capacity = Math.max(capacity(), 2 * count + 1);
        blob = blobs.resize(handle, Math.addExact(HEADER_BYTES, Math.multiplyExact(capacity, ENTRY_BYTES)));
        int room = capacity - count;
        int newFirst = atFront ? room - room / 4 : room / 4;
        move(0, newFirst - first, count);
        first = newFirst;
    }

    private void move(int from, int to, int entries) {
        if (entries > 0) {
            Memory.copy(entry(from), entry(to), (long) entries * ENTRY_BYTES);
        }
    }

    private long entry(int index) {
        return isTree() ? tree.entry(index) : blob + HEADER_BYTES + (long) (first + index) * ENTRY_BYTES;
    }

    private void store() {
        Memory.putInt(blob + FIRST_OFFSET, first);
        Memory.putInt(blob + COUNT_OFFSET, count);
    }
}
