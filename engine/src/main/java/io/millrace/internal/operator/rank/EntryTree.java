package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.sorted.SortedTree;

/** The entries of each partition of a top-N, in a {@link SortedTree} that rows and {@linkplain Change changes} are applied to. */
final class EntryTree {
    /** The changes of a union or a join may share a place, so an entry's place has this many more bits to part them. */
    private static final int COPY_BITS = 22;

    private final SortedTree tree;
    private final EntryFormat format;
    private final boolean latestFirst;

    EntryTree(SortedTree tree, EntryFormat format, Ordering ordering) {
        this.tree = tree;
        this.format = format;
        latestFirst = ordering.latestFirst();
    }

    /** Writes the sort key of a change. */
    void writeKey(Batch batch, int row, long entry) {
        format.writeKey(batch, row, Change.placeOf(batch, row) << COPY_BITS, entry);
    }

    /** Gives an entry the next place that is free, and moves the tree to where it would lie. */
    void findPlace(long entry) {
        while (tree.seek(entry)) {
            format.setPlace(entry, format.place(entry) + 1);
        }
    }

    /** Adds a row, given an entry with its sort key. */
    void put(Batch batch, int row, long entry) {
        findPlace(entry);
        format.writeRow(batch, row, tree.insert(entry));
    }

    /**
     * Removes the row of a change, given an entry with its sort key, which becomes a copy of the one removed. It returns false if the
     * partition has expired since that row came.
     */
    boolean hide(Batch batch, int row, long entry) {
        long place = format.place(entry) >>> COPY_BITS;
        format.writeRow(batch, row, entry);
        for (boolean more = tree.startAt(entry, !latestFirst);
                more
                        && format.place(tree.entry()) >>> COPY_BITS == place
                        && format.compareValues(tree.entry(), entry) == 0;
                more = tree.step(!latestFirst)) {
            if (format.haveSameRow(tree.entry(), entry)) {
                format.setPlace(entry, format.place(tree.entry()));
                tree.remove();
                return true;
            }
        }
        return false;
    }
}
