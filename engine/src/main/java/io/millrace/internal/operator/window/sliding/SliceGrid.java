package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.sliding.Panes.Pane;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * The fast form of sliding windows, which slides all keys together. It keeps the two stacks of {@link SliceStacks}, with the same
 * pivots and so the same results, but a slice of all keys lies in one {@link Pane}. So a slide reads memory in sequence, and needs
 * no timers. Each key keeps its head in the table. It takes only rows that are in no closed window, and {@link GridLoader} decides
 * when it is in use.
 */
final class SliceGrid {
    /** A key that is only looked at costs so much less than one that gives a result. */
    private static final int LOOKS_PER_RESULT = 8;

    /** Idle heads may take one part in this many of what a cache may. */
    private static final int IDLE_PARTS = 4;

    /** The panes may take as much of the budget as this many caches, since they have two states for each slice. */
    private static final int CACHES_WORTH = 2;

    final Slicing slicing;
    final SliceStacks stacks;
    final Panes panes;
    final GridKeys keys;
    final IdleHeads idle;

    /** The end of the last window that has closed. */
    long closedUntil;

    /** How many keys have been looked at in vain, beyond what results have paid for. */
    long wastedLooks;

    private final Accumulator accumulator;
    private final KeyExtractor extractor;
    private final GridResults results;
    private final SlotHints hints;
    private final long stateBytes;

    // The cells of the keys that have rows in the window that is closing, and of those among them that need new
    // suffixes.
    private int[] closing = {};
    private int[] rebuilding = {};

    private long nextEnd = Nanos.END;

    SliceGrid(OperatorContext context, Slicing slicing, SliceStacks stacks, SlotHints hints, ResultWriter writer) {
        Stage stage = context.stage();
        extractor = stacks.extractor;
        this.slicing = slicing;
        this.stacks = stacks;
        this.hints = hints;
        panes = new Panes(stage.account(context.node()), stacks.stateBytes, CACHES_WORTH * stage.cacheBytes());
        stage.onClose(panes::close);
        accumulator = stacks.accumulator;
        stateBytes = stacks.stateBytes;
        keys = context.keyIds().add(new GridKeys());
        idle = new IdleHeads(stacks, extractor.keyBytes(), stage.cacheBytes() / IDLE_PARTS);
        results = new GridResults(context, keys, stacks, writer);
    }

    /** Makes it empty, with the cells below a bound, after a window that has closed. */
    void reset(int cellBound, long lastEnd) {
        panes.resize(cellBound);
        keys.resize(cellBound);
        if (closing.length != cellBound) {
            closing = new int[cellBound];
            rebuilding = new int[cellBound];
        }
        closedUntil = lastEnd;
        nextEnd = Nanos.END;
        wastedLooks = 0;
    }

    /** The end of the next window that holds a row, or END. */
    long nextEnd() {
        return nextEnd;
    }

    /** Puts the state of each of a range of the key extractor's rows at its index. It returns false if it has run out of room. */
    boolean findAll(long[] times, int from, int to, long[] states) {
        int[] rows = extractor.rows();
        for (int i = from; i < to; ) {
            Pane pane = paneOf(times[rows[i]]);
            int cell = pane == null ? GridKeys.NO_CELL : cellOf(rows[i]);
            if (pane == null || cell == GridKeys.NO_CELL) {
                return false;
            }
            states[i] = pane.mark(cell);
            i = findKnown(pane, times, i + 1, to, states);
        }
        return true;
    }

    /** Likewise, for as long as the rows are in one pane and their keys are known by id. It returns the index after those. */
    private int findKnown(Pane pane, long[] times, int from, int to, long[] states) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        int[] cells = keys.cellsById();
        long start = pane.start;
        long end = pane.end;
        long marks = pane.marks;
        long first = pane.states;
        long width = stateBytes;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            long cell = cells[ids[row]];
            if (cell == GridKeys.NO_CELL || times[row] < start || times[row] >= end) {
                return i;
            }
            Memory.putByte(marks + cell, (byte) 1);
            states[i] = first + cell * width;
        }
        return to;
    }

    /** The state of the row at a position of the key extractor's batch, or none if it has run out of room. */
    long find(int row, long time) {
        Pane pane = paneOf(time);
        int cell = pane == null ? GridKeys.NO_CELL : cellOf(row);
        return pane == null || cell == GridKeys.NO_CELL ? SlotTable.NONE : pane.mark(cell);
    }

    /** The pane of a time, which is made if it is new; or null if there is no room for it. */
    @Nullable
    Pane paneOf(long time) {
        int index = panes.countBefore(time + 1);
        if (index > 0 && time < panes.get(index - 1).end) {
            return panes.get(index - 1);
        }
        long lastStart = slicing.lastStart(time);
        long end = slicing.endAfter(time);
        long slide = slicing.slideNanos();
        nextEnd = Math.min(nextEnd, Math.max(end, closedUntil + slide));
        return panes.insert(index, Math.max(lastStart, end - slide), Math.min(end, lastStart + slide));
    }

    private int cellOf(int row) {
        extractor.turnTo(row);
        int cell = keys.cellsById()[extractor.id()];
        if (cell != GridKeys.NO_CELL) {
            return cell;
        }
        long head = hints.peek(extractor, SliceStacks.HEAD);
        cell = head == SlotTable.NONE ? GridKeys.NO_CELL : stacks.cellOf(head);
        if (cell == GridKeys.NO_CELL || IdleHeads.isIdle(cell)) {
            if (keys.isFull()) {
                return GridKeys.NO_CELL;
            }
            long origin = extractor.originAt(row);
            if (head == SlotTable.NONE) {
                head = hints.create(extractor, SliceStacks.HEAD, origin);
            } else {
                idle.wake(head);
            }
            cell = keys.add(head, origin);
            stacks.setCell(head, cell);
        }
        keys.name(cell, extractor, row);
        return cell;
    }

    /** Emits the {@linkplain #nextEnd next} window of every key that has rows in it, and frees what no later window holds. */
    void slide() {
        long end = nextEnd;
        long start = end - slicing.sizeNanos();
        int merged = panes.countBefore(closedUntil);
        int until = panes.countBefore(end);
        int count = findClosing(merged, until);
        rebuild(count, start, SliceStacks.pivotOf(start, end), merged);
        for (int i = merged; i < until; i++) {
            mergeIntoHeads(panes.get(i), closing, count);
        }
        results.emit(closing, count, start, end);
        wastedLooks = Math.max(0, wastedLooks + keys.size() - (long) LOOKS_PER_RESULT * count);
        int expired = 0;
        for (; expired < until && panes.get(expired).start < start + slicing.slideNanos(); expired++) {
            clear(panes.get(expired), count);
        }
        freeKeys(count, until);
        panes.removeFirst(expired);
        closedUntil = end;
        nextEnd =
                panes.size() == 0 ? Nanos.END : slicing.firstEndHolding(panes.get(0).start, end + slicing.slideNanos());
    }

    /** Counts a range of panes into the window, lists the keys that have slices there, and returns how many. */
    private int findClosing(int fromPane, int untilPane) {
        int[] cells = keys.inOrder();
        int[] slices = keys.slicesInWindow;
        int size = keys.size();
        for (int index = fromPane; index < untilPane; index++) {
            long marks = panes.get(index).marks;
            for (int i = 0; i < size; i++) {
                slices[cells[i]] += Memory.getByte(marks + cells[i]);
            }
        }
        int count = 0;
        for (int i = 0; i < size; i++) {
            closing[count] = cells[i];
            count += -slices[cells[i]] >>> 31;
        }
        return count;
    }

    /** Builds both stacks anew for the closing keys whose pivots the window has passed, from the first n panes. */
    private void rebuild(int closingCount, long start, long pivot, int merged) {
        int count = 0;
        for (int i = 0; i < closingCount; i++) {
            int cell = closing[i];
            if (start > keys.pivots[cell]) {
                rebuilding[count++] = cell;
                keys.pivots[cell] = pivot;
                keys.fronts[cell] = SlotTable.NONE;
                keys.hasBack[cell] = false;
                accumulator.clear(keys.heads[cell]);
            }
        }
        if (count > 0) {
            int beforePivot = panes.countBefore(pivot);
            for (int i = beforePivot - 1; i >= 0; i--) {
                pushOnFronts(panes.get(i), count);
            }
            for (int i = beforePivot; i < merged; i++) {
                mergeIntoHeads(panes.get(i), rebuilding, count);
            }
        }
    }

    private void pushOnFronts(Pane pane, int count) {
        long[] fronts = keys.fronts;
        for (int i = 0; i < count; i++) {
            int cell = rebuilding[i];
            if (pane.has(cell)) {
                long later = fronts[cell];
                long suffix = pane.link(cell, later);
                accumulator.set(suffix, pane.state(cell));
                if (later != SlotTable.NONE) {
                    accumulator.merge(suffix, later);
                }
                fronts[cell] = suffix;
            }
        }
    }

    private void mergeIntoHeads(Pane pane, int[] cells, int count) {
        for (int i = 0; i < count; i++) {
            int cell = cells[i];
            if (pane.has(cell) && pane.start >= keys.pivots[cell]) {
                accumulator.merge(keys.heads[cell], pane.state(cell));
                keys.hasBack[cell] = true;
            }
        }
    }

    private void clear(Pane pane, int count) {
        for (int i = 0; i < count; i++) {
            int cell = closing[i];
            if (pane.has(cell)) {
                keys.slicesInWindow[cell]--;
                if (pane.start < keys.pivots[cell]) {
                    keys.fronts[cell] = pane.nextSuffix(cell);
                }
                pane.clear(cell);
            }
        }
    }

    /** Frees the closing keys that have no slice left, in the window or in the panes from one on. */
    private void freeKeys(int count, int laterPanes) {
        boolean freed = false;
        for (int i = 0; i < count; i++) {
            int cell = closing[i];
            if (keys.slicesInWindow[cell] == 0 && !hasSliceFrom(cell, laterPanes)) {
                idle.add(keys.heads[cell]);
                keys.release(cell);
                freed = true;
            }
        }
        if (freed) {
            keys.compact();
        }
    }

    private boolean hasSliceFrom(int cell, int firstPane) {
        for (int i = firstPane; i < panes.size(); i++, wastedLooks++) {
            if (panes.get(i).has(cell)) {
                return true;
            }
        }
        return false;
    }
}
