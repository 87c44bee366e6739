package io.millrace.internal.operator.rank;

import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.state.memory.Memory;

/**
 * The point in a partition's tree up to which the ranks are at most some number. It moves by one rank at a time, so no rank is ever
 * counted from the start. It lies just after a sort key and its <em>ties</em>, the entries that share its rank. No entry need have that
 * key, so a cut of zeroes suits an empty tree.
 *
 * <pre>
 * | the ranks that entries before the ties take up | how many ties | sort key |
 * </pre>
 */
final class RankCut {
    private static final int TIES = Long.BYTES;
    private static final int KEY = TIES + Long.BYTES;

    private final SortedTree tree;
    private final EntryFormat format;
    private final Numbering numbering;
    private final long count;
    private final int offset;
    private final long probe;

    /** Takes the entries that a cut passes as it moves, each for as long as the call lasts. */
    interface Crossing {
        void cross(long partition, long entry, boolean isNowWithin);
    }

    /** A cut after the rank {@code count}, which lies at an offset in each partition's slot. */
    RankCut(OperatorContext context, SortedTree tree, EntryFormat format, Numbering numbering, long count, int offset) {
        this.tree = tree;
        this.format = format;
        this.numbering = numbering;
        this.count = count;
        this.offset = offset;
        probe = context.scratch(format.keyBytes());
    }

    static int bytes(EntryFormat format) {
        return KEY + format.keyBytes();
    }

    /** Whether an entry is before the cut. */
    boolean covers(long partition, long entry) {
        return compare(entry, partition + offset + KEY) <= 0;
    }

    /** Whether the entries before the cut take up all its ranks. */
    boolean isFull(long partition) {
        long cut = partition + offset;
        return Memory.getLong(cut) + ranksOfTies(cut) >= count;
    }

    /** Counts an entry that is about to be added, for the sign 1, or that has been removed, for -1. It moves the tree's cursor. */
    void count(long partition, long entry, int sign) {
        long cut = partition + offset;
        int order = compare(entry, cut + KEY);
        if (order == 0) {
            add(cut + TIES, sign);
        } else if (order < 0 && !(numbering == Numbering.DENSE_RANK && firstTie(entry))) {
            add(cut, sign);
        }
    }

    /** Moves the cut to where it belongs, after entries have been counted. */
    void settle(long partition, Crossing crossing) {
        long cut = partition + offset;
        while (Memory.getLong(cut) >= count) {
            cross(partition, crossing, false);
            stepOverTies(cut, false);
            add(cut, -ranksOfTies(cut));
        }
        while (!isFull(partition)) {
            long passed = ranksOfTies(cut);
            if (!stepOverTies(cut, true)) {
                return;
            }
            add(cut, passed);
            cross(partition, crossing, true);
        }
    }

    /** Moves the key to the next rank or the one before, and returns whether there is one. */
    private boolean stepOverTies(long cut, boolean forward) {
        boolean more = tree.startAt(edgeOfTies(cut + KEY, forward), forward);
        if (more && compare(tree.entry(), cut + KEY) == 0) {
            more = tree.step(forward);
        }
        if (!more) {
            return false;
        }
        Memory.copyWords(tree.entry(), cut + KEY, format.keyBytes());
        long ties = 1;
        while (numbering != Numbering.ROW_NUMBER && tree.step(forward) && compare(tree.entry(), cut + KEY) == 0) {
            ties++;
        }
        Memory.putLong(cut + TIES, ties);
        return true;
    }

    private void cross(long partition, Crossing crossing, boolean isNowWithin) {
        long key = partition + offset + KEY;
        for (boolean more = firstTie(key); more; more = tree.step(true) && compare(tree.entry(), key) == 0) {
            crossing.cross(partition, tree.entry(), isNowWithin);
        }
    }

    /** Moves the tree to the first entry that ties with a sort key, and returns whether there is one. */
    private boolean firstTie(long key) {
        return tree.startAt(edgeOfTies(key, false), true) && compare(tree.entry(), key) == 0;
    }

    /** The greatest or the least sort key that ties with one. */
    private long edgeOfTies(long key, boolean greatest) {
        if (numbering == Numbering.ROW_NUMBER) {
            return key;
        }
        Memory.copyWords(key, probe, format.keyBytes());
        Memory.putLong(probe + format.keyBytes() - Long.BYTES, greatest ? Long.MAX_VALUE : Long.MIN_VALUE);
        return probe;
    }

    private long ranksOfTies(long cut) {
        long ties = Memory.getLong(cut + TIES);
        return numbering == Numbering.DENSE_RANK ? Math.min(ties, 1) : ties;
    }

    private int compare(long entry, long key) {
        return numbering == Numbering.ROW_NUMBER ? format.compare(entry, key) : format.compareValues(entry, key);
    }

    private static void add(long address, long amount) {
        Memory.putLong(address, Memory.getLong(address) + amount);
    }
}
