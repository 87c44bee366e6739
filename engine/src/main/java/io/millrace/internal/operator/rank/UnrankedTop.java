package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.sorted.SortedTree;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A top-N that updates and shows no ranks, so that only the rows that enter or leave matter. Each takes logarithmic time. The rows shown
 * are those between two {@linkplain RankCut cuts} in a tree. Of rows that never change it keeps none after the last cut.
 *
 * <p>Entries that leave or enter wait in two sorted lists until a change is complete, and one that does both is in neither.
 *
 * <pre>
 * | ... | entries that leave (blob) | entries that enter (blob) | tree | cut after the last rank | cut after those skipped |
 * </pre>
 */
final class UnrankedTop extends KeyedTop {
    private static final int LEAVING = OWN_OFFSET;
    private static final int ENTERING = LEAVING + Long.BYTES;
    private static final int TREE = ENTERING + Long.BYTES;
    private static final int CUTS = TREE + SortedTree.HEADER_BYTES;

    private final boolean takesChanges;
    private final SortedTree tree;
    private final EntryTree entries;
    private final Blobs blobs;
    private final TopResults results;
    private final RankCut last;
    private final @Nullable RankCut skipped;
    private final RankCut.Crossing overLast = this::note;
    private final RankCut.Crossing overSkipped = (partition, entry, isSkipped) -> note(partition, entry, !isSkipped);

    UnrankedTop(OperatorContext context, TopOperation top, EntryFormat format) {
        super(
                context,
                top,
                format,
                CUTS + (top.rule().skipped() > 0 ? 2 : 1) * RankCut.bytes(format),
                List.of(LEAVING, ENTERING));
        takesChanges = top.inputUpdates().any();
        tree = new SortedTree(context, extractor, "sorted rows", partitions, TREE, format.keyBytes(), format.bytes());
        entries = new EntryTree(tree, format, rule.ordering());
        blobs = partitions.blobs();
        results = context.defer(new TopResults(context, top, format));
        last = new RankCut(context, tree, format, rule.numbering(), rule.count(), CUTS);
        skipped = rule.skipped() == 0
                ? null
                : new RankCut(
                        context,
                        tree,
                        format,
                        rule.numbering(),
                        Math.min(rule.skipped(), rule.count()),
                        CUTS + RankCut.bytes(format));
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
        if (last.isFull(partition) && !last.covers(partition, candidate)) {
            return;
        }
        accept(partition);
        put(partition, batch, row);
        show(partition);
        while (tree.start(false) && !last.covers(partition, tree.entry())) {
            tree.remove();
        }
    }

    private void change(long partition, Batch batch, int row) {
        Change change = Change.of(batch, row);
        if (change != Change.DROP) {
            entries.writeKey(batch, row, candidate);
        }
        if (change == Change.HIDE) {
            if (entries.hide(batch, row, candidate)) {
                count(partition, -1);
            }
            return;
        }
        if (change == Change.PUT) {
            entries.findPlace(candidate);
            put(partition, batch, row);
        }
        show(partition);
        if (tree.size() == 0) {
            partitions.remove(partition);
        }
    }

    private void put(long partition, Batch batch, int row) {
        format.writeRow(batch, row, candidate);
        count(partition, 1);
        tree.seek(candidate);
        Memory.copyWords(candidate, tree.insert(candidate), format.bytes());
    }

    /** Counts the candidate as {@link RankCut#count} does. */
    private void count(long partition, int sign) {
        last.count(partition, candidate, sign);
        if (last.covers(partition, candidate)) {
            note(partition, candidate, sign > 0);
        }
        if (skipped != null) {
            skipped.count(partition, candidate, sign);
            if (skipped.covers(partition, candidate)) {
                note(partition, candidate, sign < 0);
            }
        }
    }

    private void show(long partition) {
        last.settle(partition, overLast);
        if (skipped != null) {
            skipped.settle(partition, overSkipped);
        }
        emit(partition + LEAVING, Kind.RETRACT);
        emit(partition + ENTERING, Kind.RESULT);
    }

    private void emit(long list, Kind kind) {
        for (int at = 0; at < blobs.length(list); at += format.bytes()) {
            results.emit(blobs.address(list) + at, rule.count(), kind);
        }
        blobs.free(list);
    }

    /** Notes that an entry enters or leaves, which cancels a note of the opposite. */
    private void note(long partition, long entry, boolean enters) {
        int width = format.bytes();
        long opposite = partition + (enters ? LEAVING : ENTERING);
        int length = blobs.length(opposite);
        for (int at = offsetAfter(opposite, entry) - width; at >= 0; at -= width) {
            long noted = blobs.address(opposite) + at;
            if (format.compare(entry, noted) != 0) {
                break;
            } else if (format.haveSameRow(entry, noted)) {
                Memory.copy(noted + width, noted, length - at - width);
                blobs.resize(opposite, length - width);
                return;
            }
        }
        long list = partition + (enters ? ENTERING : LEAVING);
        int at = offsetAfter(list, entry);
        int tail = blobs.length(list) - at;
        long gap = blobs.resizeToFill(list, Math.addExact(at + tail, width)) + at;
        Memory.copy(gap, gap + width, tail);
        Memory.copyWords(entry, gap, width);
    }

    /** The offset in a list of its first entry that sorts after one. */
    private int offsetAfter(long list, long entry) {
        int low = 0;
        for (int high = blobs.length(list) / format.bytes(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (format.compare(blobs.address(list) + (long) middle * format.bytes(), entry) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low * format.bytes();
    }

    @Override
    protected void close(long partition) {
        tree.wrap(partition);
        tree.clear();
        partitions.remove(partition);
    }
}
