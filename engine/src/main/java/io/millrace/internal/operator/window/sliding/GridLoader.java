package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.sliding.Panes.Pane;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;

/**
 * Switches a sliding window between its two forms, by moving the slices of all keys from {@link SliceStacks} to a {@link SliceGrid},
 * and back. The grid is bounded and is not stored, so it is unloaded before a checkpoint or a query, and when it meets what it
 * cannot take. It then <em>rests</em> until enough rows and results have passed to pay for the move.
 */
final class GridLoader {

    private static final int LEAST_CELLS = 16;
    private static final int REST_PER_SLICE = 4;
    private static final int REST_PER_LOOK = 2;
    private static final int MOST_WASTED_LOOKS = 1 << 16;

    final SliceGrid grid;

    private final Stage stage;
    private final KeyExtractor extractor;
    private final long keyCopy;
    private final Slicing slicing;
    private final SliceStacks stacks;
    private final SlotTable table;
    private final Accumulator accumulator;
    private final GridKeys keys;
    private final Panes panes;
    private final Runnable onMove;

    private boolean isLoaded;

    // What the grid had no more of when it last gave up, until it is next sized.
    private boolean lackedCells;
    private boolean lackedPanes;

    private long rest;

    /** A grid serves only stacks that {@linkplain SliceStacks#arePlain are plain}, in memory, with no allowed lateness. The action is
     * run when the slices leave the stacks. */
    GridLoader(OperatorContext context, SliceGrid grid, Runnable onMove) {
        this.grid = grid;
        this.onMove = onMove;
        slicing = grid.slicing;
        stacks = grid.stacks;
        extractor = stacks.extractor;
        stage = context.stage();
        keyCopy = stage.buffer(extractor.keyBytes() + (long) stacks.stateBytes);
        table = stacks.table;
        accumulator = stacks.accumulator;
        panes = grid.panes;
        keys = grid.keys;
        stage.whenShortOfMemory(context.node(), this::giveUp);
        stage.holdOutsideTables(context.node(), () -> -grid.idle.size(), this::unload);
    }

    boolean isLoaded() {
        return isLoaded;
    }

    /** Counts rows or results that the stacks have served. */
    void served(int count) {
        rest -= count;
    }

    /** Loads or unloads the grid if it is time to, and returns whether it is loaded. All timers up to the watermark have fired. */
    boolean review(long watermark) {
        if (stage.isShortOfMemory() || grid.wastedLooks > MOST_WASTED_LOOKS) {
            giveUp();
        } else if (!isLoaded && rest <= 0) {
            load(watermark);
        }
        return isLoaded;
    }

    /** Unloads the grid and frees its memory. */
    void giveUp() {
        if (isLoaded) {
            lackedCells = keys.isFull();
            lackedPanes = panes.size() >= panes.mostPanes(keys.cellBound());
        }
        unload();
        panes.close();
        rest = Math.max(rest, 0) + REST_PER_LOOK * grid.wastedLooks;
        grid.wastedLooks = 0;
    }

    private void load(long watermark) {
        long bound = chooseCellBound();
        if (!fits(bound)) {
            panes.close();
            rest = table.size();
            return;
        }
        long lastEnd =
                slicing.isInRange(watermark) ? slicing.endAfter(watermark) - slicing.slideNanos() : Nanos.BEGINNING;
        grid.reset((int) bound, lastEnd);
        onMove.run();
        isLoaded = true;
        rest = 0;
        for (long head; (head = table.pollDue(Nanos.END)) != SlotTable.NONE; ) {
            stacks.turnTo(head);
            if (hasUnmergedSlices() || !hasPanesFor(stacks.slices())) {
                table.schedule(head, table.timerTime(head));
                giveUp();
                rest += REST_PER_SLICE * table.size();
                return;
            }
            loadKey(head);
        }
    }

    /**
     * Keys come in bursts, which may be over by now. So a grid that lacked cells doubles, and one that is far too large only halves. Cells
     * take the room of panes, so one that lacked those gets no more than it needs.
     */
    private long chooseCellBound() {
        long needed = Math.max(LEAST_CELLS, table.size() + table.size() / 4 + 2);
        long had = keys.cellBound();
        long wanted = lackedPanes ? needed : lackedCells ? 2 * had : had > 4 * needed ? had / 2 : had;
        lackedCells = false;
        lackedPanes = false;
        return wanted >= needed && fits(wanted) ? wanted : needed + needed / 8;
    }

    private boolean fits(long cellBound) {
        return panes.mostPanes(cellBound) > slicing.slicesInWindow();
    }

    /** A row behind the watermark may have made a slice before the grid's next window that the current key has yet to merge. */
    private boolean hasUnmergedSlices() {
        Slices slices = stacks.slices();
        return stacks.pivot() != Nanos.BEGINNING
                && slices.countBefore(stacks.mergedUntil()) < slices.countBefore(grid.closedUntil);
    }

    private boolean hasPanesFor(Slices slices) {
        rest += slices.size();
        for (int i = 0; i < slices.size(); i++) {
            if (grid.paneOf(slices.start(i)) == null) {
                return false;
            }
        }
        return true;
    }

    private void loadKey(long head) {
        Slices slices = stacks.slices();
        int cell = keys.add(head, table.origin(head));
        long pivot = stacks.pivot();
        keys.pivots[cell] = pivot;
        keys.hasBack[cell] = true;
        keys.slicesInWindow[cell] = slices.countBefore(grid.closedUntil);
        keys.mergedUntil[cell] = stacks.mergedUntil();
        for (int i = slices.size() - 1; i >= 0; i--) {
            Pane pane = panes.get(panes.countBefore(slices.start(i)));
            accumulator.set(pane.mark(cell), slices.state(i));
            if (pane.start < pivot) {
                keys.fronts[cell] = pane.link(cell, keys.fronts[cell]);
                accumulator.set(pane.suffix(cell), slices.suffix(i));
            }
        }
        stacks.dropSlices();
        stacks.setCell(head, cell);
    }

    void unload() {
        if (!isLoaded) {
            return;
        }
        isLoaded = false;
        grid.idle.removeAll();
        rest += (long) keys.size() * panes.size();
        int[] cells = keys.inOrder();
        for (int i = 0; i < keys.size(); i++) {
            unloadKey(cells[i]);
            keys.release(cells[i]);
        }
        keys.compact();
        panes.removeFirst(panes.size());
    }

    private void unloadKey(int cell) {
        long head = table.origin(keys.heads[cell]) == keys.origins[cell] ? table.change(keys.heads[cell]) : renew(cell);
        stacks.turnTo(stacks.begin(head));
        stacks.setPivot(keys.pivots[cell], keys.mergedUntil[cell]);
        for (int i = 0; i < panes.size(); i++) {
            Pane pane = panes.get(i);
            if (pane.has(cell)) {
                int last = stacks.slices().size();
                stacks.addSlice(last, pane.start);
                accumulator.set(stacks.slices().state(last), pane.state(cell));
                accumulator.set(stacks.slices().suffix(last), pane.suffix(cell));
                pane.clear(cell);
                rest += REST_PER_SLICE;
            }
        }
        stacks.setNextEnd(slicing.firstEndHolding(stacks.slices().start(0), grid.closedUntil + slicing.slideNanos()));
        table.schedule(head, stacks.nextEnd());
    }

    /** Replaces a head that has been idle, and so has an origin that is out of date. */
    private long renew(int cell) {
        long old = keys.heads[cell];
        long stateCopy = keyCopy + extractor.keyBytes();
        Memory.copyWords(table.key(old), keyCopy, extractor.keyBytes());
        Memory.copyWords(old, stateCopy, stacks.stateBytes);
        table.remove(old);
        long head = table.create(keyCopy, extractor.hashOf(keyCopy), SliceStacks.HEAD, keys.origins[cell]);
        if (keys.pivots[cell] != Nanos.BEGINNING) {
            Memory.copyWords(stateCopy, head, stacks.stateBytes);
        }
        return head;
    }
}
