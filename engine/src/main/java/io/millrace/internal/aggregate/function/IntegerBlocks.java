package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;

/**
 * A set of integers that are only counted. While they lie close together, as numbers that are handed out in order do, it
 * keeps a bit for each in <em>blocks</em> of 64, which take little memory and stay in the processor's cache. Otherwise it
 * lists them. The form is chosen anew whenever the set must grow.
 *
 * <pre>
 * header: | how many bits are set |
 * block:  | its integers, shifted right by 6 | a bit for each |
 * </pre>
 */
record IntegerBlocks(EntrySet list, EntrySet blocks) {
    /** What it needs of the workspace's scratch memory: the handle of the form that is being built. */
    static final int SCRATCH_BYTES = Long.BYTES;

    private static final int SHIFT = 6;
    private static final int BITS_OFFSET = 8;

    // Integers for each block. The gap between the two keeps a set from changing back and forth.
    private static final int DENSE = 4;
    private static final int SPARSE = 2;

    static IntegerBlocks beside(EntrySet list) {
        return new IntegerBlocks(
                list, new EntrySet(Long.BYTES, 2 * Long.BYTES, /* holdsBlocks= */ true, list.column()));
    }

    /** The number of values in a set of either form. */
    static long count(long set) {
        return EntrySet.isOfBlocks(set) ? Memory.getLong(EntrySet.header(set)) : EntrySet.size(set);
    }

    void add(long handle, long value, Workspace workspace) {
        long set = workspace.blobs().address(handle);
        if (EntrySet.isOfBlocks(set)) {
            long block = blocks.findWord(set, value >> SHIFT);
            if (block != 0) {
                setBits(set, block, 1L << value);
                return;
            }
        } else if (set != 0 && list.findWord(set, value) != 0) {
            return;
        }
        addNew(handle, value, workspace);
    }

    /** Adds all of another set, of either form. */
    void addAll(long handle, long other, Workspace workspace) {
        for (int i = 0, size = EntrySet.size(other); i < size; i++) {
            if (EntrySet.isOfBlocks(other)) {
                addBlock(handle, blocks.entry(other, i), workspace);
            } else {
                add(handle, Memory.getLong(list.entry(other, i)), workspace);
            }
        }
    }

    private void addBlock(long handle, long theirs, Workspace workspace) {
        for (long bits = Memory.getLong(theirs + BITS_OFFSET); bits != 0; bits &= bits - 1) {
            long set = workspace.blobs().address(handle);
            long ours = EntrySet.isOfBlocks(set) ? blocks.findWord(set, Memory.getLong(theirs)) : 0;
            if (ours != 0) {
                setBits(set, ours, bits);
                return;
            }
            add(handle, leastOf(theirs, bits), workspace);
        }
    }

    private static long leastOf(long block, long bits) {
        return Memory.getLong(block) << SHIFT | Long.numberOfTrailingZeros(bits);
    }

    /** Whether a value is new is unpredictable, so this takes no branch. */
    private static void setBits(long set, long block, long bits) {
        long before = Memory.getLong(block + BITS_OFFSET);
        Memory.putLong(block + BITS_OFFSET, before | bits);
        long count = EntrySet.header(set);
        Memory.putLong(count, Memory.getLong(count) + Long.bitCount(bits & ~before));
    }

    private void addNew(long handle, long value, Workspace workspace) {
        Blobs blobs = workspace.blobs();
        if (wantsOtherForm(blobs.address(handle))) {
            changeForm(handle, workspace.scratch(), blobs);
        }
        if (EntrySet.isOfBlocks(blobs.address(handle))) {
            putInBlocks(handle, value, blobs);
        } else {
            append(list, handle, value, blobs);
        }
    }

    private boolean wantsOtherForm(long set) {
        int size = EntrySet.size(set);
        if (EntrySet.isOfBlocks(set)) {
            return blocks.isFull(set) && count(set) < (long) SPARSE * size;
        }
        return size > 0 && list.isFull(set) && blocksSpanned(set) <= size / DENSE;
    }

    private long blocksSpanned(long set) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0, size = EntrySet.size(set); i < size; i++) {
            long value = Memory.getLong(list.entry(set, i));
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
        return (greatest >> SHIFT) - (least >> SHIFT) + 1;
    }

    /** If memory runs out, the set stays as it was. */
    private void changeForm(long handle, long spare, Blobs blobs) {
        long set = blobs.address(handle);
        Memory.putLong(spare, 0);
        try {
            for (int i = 0, size = EntrySet.size(set); i < size; i++) {
                if (EntrySet.isOfBlocks(set)) {
                    putInList(spare, blocks.entry(set, i), blobs);
                } else {
                    putInBlocks(spare, Memory.getLong(list.entry(set, i)), blobs);
                }
            }
            long built = Memory.getLong(spare);
            Memory.putLong(spare, Memory.getLong(handle));
            Memory.putLong(handle, built);
        } finally {
            blobs.free(spare);
        }
    }

    private void putInList(long handle, long block, Blobs blobs) {
        for (long bits = Memory.getLong(block + BITS_OFFSET); bits != 0; bits &= bits - 1) {
            append(list, handle, leastOf(block, bits), blobs);
        }
    }

    private void putInBlocks(long handle, long value, Blobs blobs) {
        long set = blobs.address(handle);
        long block = set == 0 ? 0 : blocks.findWord(set, value >> SHIFT);
        if (block == 0) {
            block = append(blocks, handle, value >> SHIFT, blobs);
        }
        setBits(blobs.address(handle), block, 1L << value);
    }

    /** Adds an entry that is a word and then zeroes, and returns its address. */
    private static long append(EntrySet form, long handle, long word, Blobs blobs) {
        long entry = form.next(handle, blobs);
        Memory.putLong(entry, word);
        form.enterNext(blobs.address(handle));
        return entry;
    }
}
