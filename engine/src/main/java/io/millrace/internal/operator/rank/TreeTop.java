package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.Kind;
import java.util.List;

/**
 * A top-N that keeps each partition in a {@link SortedTree}, for many rows. Of rows that never change it keeps the best. Of
 * {@linkplain Change changes} it keeps all, since any may rise when another goes.
 *
 * <pre>
 * | ... | is full | size at which to prune | is stale | the entries last shown (blob) | tree |
 * </pre>
 */
final class TreeTop extends KeyedTop {
    private static final int FULL = OWN_OFFSET;
    private static final int PRUNE_AT = FULL + Long.BYTES;
    private static final int STALE = PRUNE_AT + Long.BYTES;
    private static final int SHOWN = STALE + Long.BYTES;
    private static final int TREE = SHOWN + Long.BYTES;

    /** The changes of a union or a join may share a place, so an entry's place has this many more bits to part them. */
    private static final int COPY_BITS = 22;

    /** Over RocksDB, the caches settle after this many results. */
    private static final int SETTLE_EVERY = 256;

    private final boolean takesChanges;
    private final SortedTree tree;
    private final Blobs blobs;
    private final NativeBuffer best;
    private final long key;

    // A walk through the ranks: a copy of the current entry's sort key and rank, and how many entries have been passed.
    private final long walked;
    private long walkedCount;

    TreeTop(OperatorContext context, TopOperation top, EntryFormat format) {
        super(context, top, format, TREE + SortedTree.HEADER_BYTES, List.of(SHOWN));
        takesChanges = top.inputUpdates().any();
        tree = new SortedTree(context, extractor, "sorted rows", partitions, TREE, format.keyBytes(), format.bytes());
        blobs = partitions.blobs();
        best = context.stage().scratch(context.node(), format.bytes());
        key = context.scratch(extractor.keyBytes());
        walked = context.scratch(format.bytes());
    }

    @Override
    void offer(long partition, Batch batch, int row) {
        tree.wrap(partition);
        if (takesChanges) {
            change(partitions.change(partition), batch, row);
            return;
        }
        propose(partition, batch, row);
        if (rule.updates()) {
            displace(partition, batch, row);
            return;
        }
        if (Memory.getLong(partition + FULL) != 0
                && tree.start(false)
                && !rule.admits(format, candidate, tree.entry())) {
            return;
        }
        accept(partition);
        insert(batch, row);
        if (tree.size() > Math.max(rule.count(), Memory.getLong(partition + PRUNE_AT))) {
            prune(partition);
        }
    }

    private long insert(Batch batch, int row) {
        tree.seek(candidate);
        long entry = tree.insert(candidate);
        format.writeRow(batch, row, entry);
        return entry;
    }

    /** Gives the candidate if it is among the best, in place of the last of those. No ranks are shown, so the others stay as they are. */
    private void displace(long partition, Batch batch, int row) {
        boolean isFull = tree.size() == rule.count() && tree.start(false);
        if (isFull && !rule.admits(format, candidate, tree.entry())) {
            return;
        }
        accept(partition);
        if (isFull) {
            results.emit(tree.entry(), rule.count(), Kind.RETRACT);
            tree.remove();
        }
        results.emit(insert(batch, row), rule.count(), Kind.RESULT);
    }

    /** Where peers share a rank, only a walk tells how many rows are the best. The next waits for as many new rows, which pay for it. */
    private void prune(long partition) {
        long kept = rule.count();
        if (rule.numbering() != Numbering.ROW_NUMBER) {
            kept = 0;
            for (boolean more = firstRank(); more; more = nextRank()) {
                kept++;
            }
            Memory.putLong(partition + PRUNE_AT, 2 * kept);
        }
        while (tree.size() > kept && tree.start(false)) {
            tree.remove();
            Memory.putLong(partition + FULL, 1);
        }
    }

    private void change(long partition, Batch batch, int row) {
        Change change = Change.of(batch, row);
        if (change != Change.DROP) {
            format.writeKey(batch, row, Change.placeOf(batch, row) << COPY_BITS, candidate);
            if (change == Change.PUT) {
                put(batch, row);
            } else {
                hide(batch, row);
            }
            if (rule.updates() && bearsOnShown(partition)) {
                Memory.putLong(partition + STALE, 1);
            }
        }
        if (change != Change.HIDE && Memory.getLong(partition + STALE) != 0) {
            show(partition);
        }
        if (change == Change.DROP && tree.size() == 0) {
            partitions.remove(partition);
        }
    }

    private void put(Batch batch, int row) {
        while (tree.seek(candidate)) {
            format.setPlace(candidate, format.place(candidate) + 1);
        }
        format.writeRow(batch, row, tree.insert(candidate));
    }

    /** Removes the entry that has the candidate's row, if the partition has not expired since that came. */
    private void hide(Batch batch, int row) {
        long place = format.place(candidate) >>> COPY_BITS;
        format.writeRow(batch, row, candidate);
        boolean forward = !rule.ordering().latestFirst();
        for (boolean more = tree.startAt(candidate, forward);
                more
                        && format.place(tree.entry()) >>> COPY_BITS == place
                        && format.compareValues(tree.entry(), candidate) == 0;
                more = tree.step(forward)) {
            if (format.haveSameRow(tree.entry(), candidate)) {
                format.setPlace(candidate, format.place(tree.entry()));
                tree.remove();
                return;
            }
        }
    }

    /** Whether the candidate is, or would be, among the entries last shown. */
    private boolean bearsOnShown(long partition) {
        int bytes = blobs.length(partition + SHOWN);
        long last = blobs.address(partition + SHOWN) + bytes - format.bytes();
        return bytes == 0
                || !rule.isFull(bytes / format.bytes(), format.rank(last))
                || rule.admits(format, candidate, last);
    }

    private void show(long partition) {
        long bytes = 0;
        for (boolean more = firstRank(); more; more = nextRank(), bytes += format.bytes()) {
            long copy = best.ensure(bytes + format.bytes()) + bytes;
            Memory.copyWords(tree.entry(), copy, format.bytes());
            format.setRank(copy, format.rank(walked));
        }
        long shown = partition + SHOWN;
        results.update(
                blobs.address(shown),
                blobs.address(shown) + blobs.length(shown),
                best.address(),
                best.address() + bytes);
        long list = blobs.resize(shown, Math.toIntExact(bytes));
        if (bytes > 0) {
            Memory.copy(best.address(), list, bytes);
        }
        Memory.putLong(partition + STALE, 0);
    }

    /** Moves the tree to its first entry, and returns whether there is one. */
    private boolean firstRank() {
        walkedCount = 0;
        return tree.start(true) && isAmongBest();
    }

    /** Moves to the next entry, and returns whether that is among the best. */
    private boolean nextRank() {
        return tree.step(true) && isAmongBest();
    }

    private boolean isAmongBest() {
        long rank = rule.rankOf(format, walkedCount++, tree.entry(), walked);
        Memory.copyWords(tree.entry(), walked, format.keyBytes());
        format.setRank(walked, rank);
        return rank <= rule.count();
    }

    @Override
    protected void close(long closing) {
        long partition = closing;
        tree.wrap(partition);
        for (boolean more = !rule.updates() && firstRank(); more; more = nextRank()) {
            results.emit(tree.entry(), format.rank(walked), Kind.RESULT);
            if (walkedCount % SETTLE_EVERY == 0) {
                Memory.copyWords(partitions.key(partition), key, extractor.keyBytes());
                context.settle();
                partition = partitions.find(key, extractor.hashOf(key), 0);
                tree.wrap(partition);
                tree.seek(walked);
            }
        }
        tree.clear();
        partitions.remove(partition);
    }
}
