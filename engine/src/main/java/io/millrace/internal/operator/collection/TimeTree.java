package io.millrace.internal.operator.collection;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;

/**
 * The form of a {@link TimeIndex} that changes far from its ends: a B+ tree that counts its entries, so that they are
 * found by index as well as by time. It lies in the index's one blob, and names its nodes by their offsets there. Nodes
 * are freed when they are empty, and never merged.
 *
 * <pre>
 * blob:        | -1 (4) | count (4) | root (4) | levels above the leaves (4) | first free node (4) | end of the nodes (4) | nodes |
 * node:        | size, or the next free node (4) | unused (4) | entries |
 * in a leaf:   | time | tag |
 * above those: | the child's least time | child (4) | how many times the children before it hold (4) |
 * </pre>
 */
final class TimeTree {
    /** In place of a list's first index. */
    static final int MARK = -1;

    private static final int ROOT = 8;
    private static final int LEVELS = 12;
    private static final int FREE = 16;
    private static final int END = 20;
    private static final int HEADER_BYTES = 24;

    private static final int ENTRY_BYTES = TimeIndex.ENTRY_BYTES;
    private static final int CHILD = 8;
    private static final int BEFORE = 12;
    private static final int WIDTH = 64;
    private static final int NODE_HEADER_BYTES = 8;
    private static final int NODE_BYTES = NODE_HEADER_BYTES + WIDTH * ENTRY_BYTES;
    private static final int NO_NODE = 0;

    /** More than a blob can hold. */
    private static final int MOST_LEVELS = 8;

    private final Blobs blobs;
    private long handle;
    private long blob;

    // The leaf last found and the range of its indexes, since the next entry that is asked for is mostly near.
    private int leaf;
    private int leafFrom;
    private int leafTo;

    /** How many times the node that has just been split off holds. */
    private int splitCount;

    TimeTree(Blobs blobs) {
        this.blobs = blobs;
    }

    void wrap(long indexHandle) {
        handle = indexHandle;
        blob = blobs.address(handle);
        forgetLeaf();
    }

    private void forgetLeaf() {
        leafTo = 0;
    }

    /** Makes a tree, in the same blob, of the entries that lie side by side from an offset on. */
    void build(long indexHandle, long offset, int count) {
        // With the entries at the far end, the growing tree never reaches those that are still to be read.
        long bytes = HEADER_BYTES + (count / (WIDTH - 2) + 2L * MOST_LEVELS) * NODE_BYTES;
        long listBytes = (long) count * ENTRY_BYTES;
        blobs.resize(indexHandle, Math.toIntExact(Math.max(bytes, offset + listBytes)));
        wrap(indexHandle);
        long list = blob + blobs.length(handle) - listBytes;
        Memory.copy(blob + offset, list, listBytes);
        Memory.zero(blob, HEADER_BYTES);
        Memory.putInt(blob + TimeIndex.FIRST_OFFSET, MARK);
        Memory.putInt(blob + END, HEADER_BYTES);
        Memory.putInt(blob + ROOT, newNode());
        for (int i = 0; i < count; i++) {
            long entry = list + (long) i * ENTRY_BYTES;
            insert(i, Memory.getLong(entry), Memory.getLong(entry + Long.BYTES));
        }
    }

    /** The address of the entry at an index. */
    long entry(int index) {
        if (index < leafFrom || index >= leafTo) {
            int node = root();
            int before = 0;
            for (int level = levels(); level > 0; level--) {
                long child = entry(node, childHolding(node, index - before));
                before += Memory.getInt(child + BEFORE);
                node = Memory.getInt(child + CHILD);
            }
            noteLeaf(node, before);
        }
        return entry(leaf, index - leafFrom);
    }

    int countBefore(long time) {
        int node = root();
        int before = 0;
        for (int level = levels(); level > 0; level--) {
            long child = entry(node, Math.max(0, countBefore(node, time) - 1));
            before += Memory.getInt(child + BEFORE);
            node = Memory.getInt(child + CHILD);
        }
        noteLeaf(node, before);
        return before + countBefore(node, time);
    }

    private void noteLeaf(int node, int before) {
        leaf = node;
        leafFrom = before;
        leafTo = before + size(node);
    }

    private int countBefore(int node, long time) {
        int low = 0;
        for (int high = size(node); low < high; ) {
            int middle = (low + high) >>> 1;
            if (Memory.getLong(entry(node, middle)) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The place of the last child that begins at or before an index. Most searches are for the first. */
    private int childHolding(int node, int index) {
        int high = size(node) - 1;
        if (high == 0 || index < before(node, 1)) {
            return 0;
        }
        int low = 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (before(node, middle) <= index) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Follows a change to the time at an index. */
    void noteTime(int index, long time) {
        int node = root();
        int rest = index;
        for (int level = levels(); level > 0; level--) {
            long child = entry(node, childHolding(node, rest));
            rest -= Memory.getInt(child + BEFORE);
            if (rest == 0) {
                Memory.putLong(child, time);
            }
            node = Memory.getInt(child + CHILD);
        }
    }

    void insert(int index, long time, long tag) {
        // The only step that can fail comes first.
        long needed = Memory.getInt(blob + END) + (levels() + 2L) * NODE_BYTES;
        if (needed > blobs.length(handle)) {
            blob = blobs.resize(handle, Math.toIntExact(needed));
        }
        forgetLeaf();
        int count = count();
        int left = root();
        int right = insert(left, levels(), count, index, time, tag, index == count);
        if (right != NO_NODE) {
            int root = newNode();
            putChild(open(root, 0), left, 0);
            putChild(open(root, 1), right, count + 1 - splitCount);
            Memory.putInt(blob + ROOT, root);
            Memory.putInt(blob + LEVELS, levels() + 1);
        }
        Memory.putInt(blob + TimeIndex.COUNT_OFFSET, count + 1);
    }

    /** Inserts below a node that holds this many times, and returns the node that it has had to split off, if any. */
    private int insert(int node, int level, int count, int index, long time, long tag, boolean isLast) {
        int place = index;
        int newChild = NO_NODE;
        int newBefore = 0;
        if (level > 0) {
            place = childHolding(node, index);
            int before = before(node, place);
            int until = place + 1 < size(node) ? before(node, place + 1) : count;
            int child = Memory.getInt(entry(node, place) + CHILD);
            newChild = insert(child, level - 1, until - before, index - before, time, tag, isLast);
            putChild(entry(node, place), child, before);
            addToBefore(node, ++place, 1);
            if (newChild == NO_NODE) {
                return NO_NODE;
            }
            newBefore = until + 1 - splitCount;
        }
        // Times that come in order leave their nodes full.
        int kept = isLast ? WIDTH : WIDTH / 2;
        int right = size(node) == WIDTH ? split(node, kept) : NO_NODE;
        long entry = right != NO_NODE && place >= kept ? open(right, place - kept) : open(node, place);
        if (level == 0) {
            Memory.putLong(entry, time);
            Memory.putLong(entry + Long.BYTES, tag);
        } else {
            putChild(entry, newChild, newBefore);
        }
        if (right != NO_NODE) {
            splitCount = level == 0 ? size(right) : count + 1 - before(right, 0);
            if (level > 0) {
                addToBefore(right, 0, -before(right, 0));
            }
        }
        return right;
    }

    /** Moves all but the first n entries of a full node to a new one, and returns that. */
    private int split(int node, int kept) {
        int right = newNode();
        move(entry(node, kept), entry(right, 0), WIDTH - kept);
        Memory.putInt(blob + node, kept);
        Memory.putInt(blob + right, WIDTH - kept);
        return right;
    }

    /** Removes an entry that is not the only one. */
    void remove(int index) {
        forgetLeaf();
        remove(root(), levels(), index);
        Memory.putInt(blob + TimeIndex.COUNT_OFFSET, count() - 1);
        while (levels() > 0 && size(root()) == 1) {
            int root = root();
            Memory.putInt(blob + ROOT, Memory.getInt(entry(root, 0) + CHILD));
            Memory.putInt(blob + LEVELS, levels() - 1);
            free(root);
        }
    }

    private void remove(int node, int level, int index) {
        int place = index;
        if (level > 0) {
            place = childHolding(node, index);
            int before = before(node, place);
            int child = Memory.getInt(entry(node, place) + CHILD);
            remove(child, level - 1, index - before);
            addToBefore(node, place + 1, -1);
            if (size(child) > 0) {
                putChild(entry(node, place), child, before);
                return;
            }
            free(child);
        }
        int size = size(node) - 1;
        move(entry(node, place + 1), entry(node, place), size - place);
        Memory.putInt(blob + node, size);
    }

    /** Makes room for an entry in a node that is not full, and returns its address. */
    private long open(int node, int place) {
        int size = size(node);
        move(entry(node, place), entry(node, place + 1), size - place);
        Memory.putInt(blob + node, size + 1);
        return entry(node, place);
    }

    private static void move(long from, long to, int entries) {
        if (entries > 0) {
            Memory.copy(from, to, (long) entries * ENTRY_BYTES);
        }
    }

    private void putChild(long entry, int child, int before) {
        Memory.putLong(entry, Memory.getLong(entry(child, 0)));
        Memory.putInt(entry + CHILD, child);
        Memory.putInt(entry + BEFORE, before);
    }

    private void addToBefore(int node, int from, int more) {
        long end = entry(node, size(node));
        for (long entry = entry(node, from); entry < end; entry += ENTRY_BYTES) {
            Memory.putInt(entry + BEFORE, Memory.getInt(entry + BEFORE) + more);
        }
    }

    private int newNode() {
        int node = Memory.getInt(blob + FREE);
        if (node == NO_NODE) {
            node = Memory.getInt(blob + END);
            Memory.putInt(blob + END, node + NODE_BYTES);
        } else {
            Memory.putInt(blob + FREE, Memory.getInt(blob + node));
        }
        Memory.putInt(blob + node, 0);
        return node;
    }

    private void free(int node) {
        Memory.putInt(blob + node, Memory.getInt(blob + FREE));
        Memory.putInt(blob + FREE, node);
    }

    private int count() {
        return Memory.getInt(blob + TimeIndex.COUNT_OFFSET);
    }

    private int root() {
        return Memory.getInt(blob + ROOT);
    }

    private int levels() {
        return Memory.getInt(blob + LEVELS);
    }

    private int size(int node) {
        return Memory.getInt(blob + node);
    }

    private int before(int node, int place) {
        return Memory.getInt(entry(node, place) + BEFORE);
    }

    private long entry(int node, int place) {
        return blob + node + NODE_HEADER_BYTES + (long) place * ENTRY_BYTES;
    }
}
