package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.keyed.DeferredResults;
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

    /** Over RocksDB, the caches settle after this many results. */
    private static final int SETTLE_EVERY = 256;

    private final boolean takesChanges;
    private final SortedTree tree;
    private final EntryTree entries;
    private final Blobs blobs;
    private final TopResults results;
    private final NativeBuffer best;
    private final long key;

    // A walk through the ranks: a copy of the current entry's sort key and rank, and how many entries have been passed.
    private final long walked;
    private long walkedCount;

    TreeTop(OperatorContext context, TopOperation top, EntryFormat format) {
        super(context, top, format, TREE + SortedTree.HEADER_BYTES, List.of(SHOWN));
        takesChanges = top.inputUpdates().any();
        tree = new SortedTree(context, extractor, "sorted rows", partitions, TREE, format.keyBytes(), format.bytes());
        entries = new EntryTree(tree, format, rule.ordering());
        blobs = partitions.blobs();
        results = context.defer(new TopResults(context, top, format));
        best = context.stage().scratch(context.node(), format.bytes());
        key = context.scratch(extractor.keyBytes());
        walked = context.scratch(format.bytes());
    }

    @Override
    DeferredResults results() {
        return results;
    }

    @Override
    void offer(long partition, Batch batch, int row) {
        tree.wrap(partition);
        if (takesChanges) {
            change(partitions.change(partition), batch, row);
            return;
        }
        propose(partition, batch, row);

        if (Memory.getLong(partition + FULL) != 0
                && tree.start(false)
                && !rule.admits(format, candidate, tree.entry())) {
            return;
        }
        accept(partition);
        entries.put(batch, row, candidate);
        if (tree.size() > Math.max(rule.count(), Memory.getLong(partition + PRUNE_AT))) {
            prune(partition);
        }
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
            entries.writeKey(batch, row, candidate);
            if (change == Change.PUT) {
                entries.put(batch, row, candidate);
            } else {
                entries.hide(batch, row, candidate);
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
