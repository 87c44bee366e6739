package io.millrace.internal.operator.sorted;

import io.millrace.internal.number.Words;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;

/**
 * A B+ tree for each key of an operator, whose entries have a fixed width and begin with a <em>sort key</em>: words that are compared in turn, as signed
 * numbers. It is a cursor, which is {@linkplain #wrap put on} one key's tree and then on one of its entries. The address of an entry is valid until the tree
 * next changes, and no longer than a slot.
 *
 * <p>A tree hangs from a header in one of its owner's slots, which the owner counts as changed before it changes the tree. A header of zeroes is an empty
 * tree. Every node but the root is at least a quarter full.
 *
 * <pre>
 * header:           | link to the root | levels | size | last node number |
 * above the leaves: | least sort key that the child may hold | link to the child |
 * </pre>
 */
public final class SortedTree {
    public static final int HEADER_BYTES = TreeNodes.LINK_BYTES + 24;

    private static final int LEVELS = TreeNodes.LINK_BYTES;
    private static final int SIZE = LEVELS + 8;
    private static final int LAST_NUMBER = SIZE + 8;

    /** With its blob's header, a full node takes 2 KiB. */
    private static final int NODE_BYTES = 2040;

    private static final int LEAST_CAPACITY = 8;
    private static final int MOST_LEVELS = Long.SIZE;

    private final TreeNodes nodes;
    private final int headerOffset;
    private final int keyBytes;
    private final int entryBytes;
    private final int branchBytes;
    private final int leafCapacity;
    private final int branchCapacity;

    // The way from the leaf, which is level 0, to the root: each node, and the index of its entry that the cursor is
    // on.
    private final long[] path = new long[MOST_LEVELS];
    private final int[] indexes = new int[MOST_LEVELS];

    private long header;

    /** The address of the entries of the path's leaf. */
    private long leafEntries;

    /** Its header lies at an offset in the slots of {@code owners}, and its nodes in a table of their own with this role. */
    public SortedTree(
            OperatorContext context,
            KeyExtractor extractor,
            String role,
            SlotTable owners,
            int headerOffset,
            int keyBytes,
            int entryBytes) {
        nodes = new TreeNodes(context, extractor, role, owners);
        this.headerOffset = headerOffset;
        this.keyBytes = keyBytes;
        this.entryBytes = entryBytes;
        branchBytes = keyBytes + TreeNodes.LINK_BYTES;
        leafCapacity = Math.max(LEAST_CAPACITY, NODE_BYTES / entryBytes);
        branchCapacity = Math.max(LEAST_CAPACITY, NODE_BYTES / branchBytes);
    }

    /** Moves to the tree of a slot. */
    public void wrap(long owner) {
        header = owner + headerOffset;
        nodes.turnTo(owner);
    }

    public long size() {
        return Memory.getLong(header + SIZE);
    }

    /** The entry that the cursor is on, for reading only. */
    public long entry() {
        return leafEntries + (long) indexes[0] * entryBytes;
    }

    /** Likewise, counted as changed. Its sort key must stay as it is. */
    public long change() {
        nodes.change(path[0]);
        return entry();
    }

    /** Moves to the entry with a sort key and returns true, or else to the place where that would be {@linkplain #insert inserted}. */
    public boolean seek(long key) {
        if (levels() == 0) {
            return false;
        }
        long link = header;
        for (int level = levels() - 1; level > 0; level--) {
            long node = follow(level, link);
            indexes[level] = floorIn(node, branchBytes, key);
            link = link(level, indexes[level]);
        }
        long leaf = follow(0, link);
        leafEntries = nodes.entries(leaf);
        int index = floorIn(leaf, entryBytes, key);
        int order = compare(leafEntries + (long) index * entryBytes, key);
        indexes[0] = order < 0 ? index + 1 : index;
        return order == 0;
    }

    /** The index of a node's last entry that is not after a sort key, or else 0. The first entry is never read. */
    private int floorIn(long node, int width, long key) {
        return keyBytes == Long.BYTES ? floorOfWord(node, width, Memory.getLong(key)) : floorOfWords(node, width, key);
    }

    private int floorOfWord(long node, int width, long word) {
        long entry = nodes.entries(node);
        int index = 0;
        for (int rest = nodes.count(node); rest > 1; rest -= rest >>> 1) {
            long probe = entry + (long) (rest >>> 1) * width;
            int probeIndex = index + (rest >>> 1);
            // Which way a search goes cannot be predicted, and the JIT makes conditional moves of this.
            if (Memory.getLong(probe) <= word) {
                entry = probe;
                index = probeIndex;
            }
        }
        return index;
    }

    private int floorOfWords(long node, int width, long key) {
        long entries = nodes.entries(node);
        int index = 0;
        for (int rest = nodes.count(node); rest > 1; rest -= rest >>> 1) {
            long probe = entries + (long) (index + (rest >>> 1)) * width;
            int at = firstDifference(key, probe);
            index += (rest >>> 1) & ~(int) Words.lessMask(Memory.getLong(key + at), Memory.getLong(probe + at));
        }
        return index;
    }

    /** Orders two sort keys. */
    public int compare(long key, long other) {
        int at = firstDifference(key, other);
        return Long.compare(Memory.getLong(key + at), Memory.getLong(other + at));
    }

    /** The offset of the first word in which two sort keys differ, or else of the last. */
    private int firstDifference(long key, long other) {
        int at = 0;
        while (at != keyBytes - Long.BYTES && Memory.getLong(key + at) == Memory.getLong(other + at)) {
            at += Long.BYTES;
        }
        return at;
    }

    /** Moves to the first entry, or the last if {@code forward} is false, and returns whether there is one. */
    public boolean start(boolean forward) {
        if (levels() == 0) {
            return false;
        }
        descend(header, levels(), forward);
        return true;
    }

    /** Moves to the entry with a sort key, or else to the nearest after or before it, and returns whether there is one. */
    public boolean startAt(long key, boolean forward) {
        if (seek(key)) {
            return true;
        }
        indexes[0] -= forward ? 1 : 0;
        return levels() > 0 && step(forward);
    }

    /** Moves to the next entry or the one before, and returns whether there is one. */
    public boolean step(boolean forward) {
        int level = 0;
        do {
            int index = indexes[level] + (forward ? 1 : -1);
            if (index >= 0 && index < nodes.count(path[level])) {
                indexes[level] = index;
                if (level > 0) {
                    descend(link(level, index), level, forward);
                }
                return true;
            }
        } while (++level < levels());
        return false;
    }

    /** How many entries lie side by side before the current one, so that they can be read without a step. */
    public int adjacentBefore() {
        return indexes[0];
    }

    /** Passes over all {@linkplain #adjacentBefore adjacent} entries to the one before them, and returns whether there is one. */
    public boolean stepBeforeAdjacent() {
        indexes[0] = 0;
        return step(false);
    }

    private void descend(long top, int levels, boolean toFirst) {
        long link = top;
        for (int level = levels - 1; level > 0; level--) {
            enter(level, link, toFirst);
            link = link(level, indexes[level]);
        }
        leafEntries = nodes.entries(enter(0, link, toFirst));
    }

    private long enter(int level, long link, boolean atFirst) {
        long node = follow(level, link);
        indexes[level] = atFirst ? 0 : nodes.count(node) - 1;
        return node;
    }

    /** Adds an entry whose sort key {@link #seek} has just missed, and returns it for the caller to fill. The cursor is then on none. */
    public long insert(long key) {
        if (levels() == 0) {
            path[0] = newNode(header);
            indexes[0] = 0;
            setLevels(1);
        }
        while (isFull(0)) {
            splitHighestFull();
            seek(key);
        }
        long entry = open(0, path[0], indexes[0], 1);
        Memory.copyWords(key, entry, keyBytes);
        Memory.putLong(header + SIZE, size() + 1);
        return entry;
    }

    private void splitHighestFull() {
        int parent = 1;
        while (parent < levels() && isFull(parent)) {
            parent++;
        }
        if (parent == levels()) {
            addRoot();
        }
        int index = indexes[parent] + 1;
        long branch = open(parent, path[parent], index, 1);
        evenOut(parent - 1, path[parent - 1], newNode(branch + keyBytes), branch);
    }

    private void addRoot() {
        int level = levels();
        long number = Memory.getLong(header);
        long reference = Memory.getLong(header + Long.BYTES);
        path[level] = newNode(header);
        indexes[level] = 0;
        long link = open(level, path[level], 0, 1) + keyBytes;
        Memory.putLong(link, number);
        Memory.putLong(link + Long.BYTES, reference);
        setLevels(level + 1);
    }

    /** Removes the entry that the cursor is on, which is then on none. */
    public void remove() {
        nodes.close(path[0], indexes[0], 1, entryBytes);
        Memory.putLong(header + SIZE, size() - 1);
        int top = levels() - 1;
        for (int level = 0; level < top && 4 * nodes.count(path[level]) < capacity(level); level++) {
            refill(level);
        }
        if (nodes.count(path[top]) == (top == 0 ? 0 : 1)) {
            if (top > 0) {
                Memory.copyWords(link(top, 0), header, TreeNodes.LINK_BYTES);
            }
            nodes.remove(path[top]);
            setLevels(top);
        }
    }

    /** Merges a node of the path with a neighbour, or takes entries from it if the two would soon have to be split again. */
    private void refill(int level) {
        long parent = path[level + 1];
        int index = Math.max(1, indexes[level + 1]);
        long left = nodes.follow(link(level + 1, index - 1));
        long right = nodes.follow(link(level + 1, index));
        if (4 * (nodes.count(left) + nodes.count(right)) > 3 * capacity(level)) {
            nodes.change(parent);
            evenOut(level, left, right, link(level + 1, index) - keyBytes);
        } else {
            move(level, right, 0, left, nodes.count(left), nodes.count(right));
            nodes.remove(right);
            nodes.close(parent, index, 1, branchBytes);
        }
    }

    /** Shares the entries of two neighbours evenly, and corrects their parent's branch to the right one. */
    private void evenOut(int level, long left, long right, long branch) {
        int count = nodes.count(left);
        int kept = (count + nodes.count(right)) / 2;
        if (kept < count) {
            move(level, left, kept, right, 0, count - kept);
        } else {
            move(level, right, 0, left, count, kept - count);
        }
        Memory.copyWords(nodes.entries(right), branch, keyBytes);
    }

    private void move(int level, long from, int fromIndex, long to, int toIndex, int count) {
        long gap = open(level, to, toIndex, count);
        Memory.copy(nodes.entries(from) + (long) fromIndex * width(level), gap, (long) count * width(level));
        nodes.close(from, fromIndex, count, width(level));
    }

    /** Removes all entries. */
    public void clear() {
        if (levels() > 0) {
            free(header, levels() - 1);
            setLevels(0);
            Memory.putLong(header + SIZE, 0);
        }
    }

    private void free(long link, int level) {
        long node = follow(level, link);
        for (int i = 0; level > 0 && i < nodes.count(node); i++) {
            free(link(level, i), level - 1);
        }
        nodes.remove(node);
    }

    /** Puts the node that a link names on the path, and returns it. */
    private long follow(int level, long link) {
        long node = nodes.follow(link);
        path[level] = node;
        return node;
    }

    private long newNode(long link) {
        long number = Memory.getLong(header + LAST_NUMBER) + 1;
        Memory.putLong(header + LAST_NUMBER, number);
        return nodes.create(number, link);
    }

    private long open(int level, long node, int index, int count) {
        return nodes.open(node, index, count, width(level), capacity(level));
    }

    /** The link to a child of the path's node at a level. */
    private long link(int level, int index) {
        return nodes.entries(path[level]) + (long) index * branchBytes + keyBytes;
    }

    private boolean isFull(int level) {
        return nodes.count(path[level]) == capacity(level);
    }

    private int width(int level) {
        return level == 0 ? entryBytes : branchBytes;
    }

    private int capacity(int level) {
        return level == 0 ? leafCapacity : branchCapacity;
    }

    private int levels() {
        return Memory.getInt(header + LEVELS);
    }

    private void setLevels(int levels) {
        Memory.putInt(header + LEVELS, levels);
    }
}
