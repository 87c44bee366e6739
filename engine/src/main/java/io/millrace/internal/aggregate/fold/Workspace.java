package io.millrace.internal.aggregate.fold;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.number.Operands;
import io.millrace.internal.number.WideInt;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.time.Nanos;

/** Holds the mutable parts of one worker's accumulator, so that its code can be shared with the other workers. */
public final class Workspace {
    private final Operands operands = new Operands();
    private final CustomRunner[] runners;
    private final AggregateFilter[] gates;
    private final Blobs blobs;
    private final int[] blobOffsets;
    private final int[] columns;

    private final long scratch;
    private final Batch spareRow;

    private final boolean canCopyState;
    private final boolean hasOnlyTotals;

    private final boolean rowsAreInOrder;

    private int endColumn = -1;
    private boolean hasNulls;
    private int failedRow;

    public Workspace(StatePlan plan, Blobs blobs, long scratch) {
        this.columns = plan.columns();
        this.scratch = scratch;
        this.spareRow = new Batch(plan.input().schema(), 1, new Timeline());
        this.rowsAreInOrder = plan.order() == RowOrder.ORDERED;
        this.hasOnlyTotals = plan.hasOnlyTotals();
        this.runners = plan.newRunners();
        this.gates = plan.newGates();
        this.blobs = blobs;
        this.blobOffsets =
                plan.blobOffsets().stream().mapToInt(Integer::intValue).toArray();
        this.canCopyState = runners.length == 0 && blobOffsets.length == 0;
    }

    public void prepare(Batch batch) {
        hasNulls = false;
        for (int column : columns) {
            hasNulls |= batch.column(column).hasNulls();
        }
        for (AggregateFilter gate : gates) {
            gate.prepare(batch);
        }
    }

    public boolean canSubtractBeside(Batch batch, int row) {
        for (int i = 0; hasNulls && i < columns.length; i++) {
            if (batch.loadedColumn(columns[i]).isNull(row)) {
                return false;
            }
        }
        return hasOnlyTotals;
    }

    /** Whether a column that is read has a null in the batch that was prepared. */
    public boolean hasNulls() {
        return hasNulls;
    }

    /** Whether a copy of a state's bytes is the same as merging it into an empty one. */
    public boolean canCopyState() {
        return canCopyState;
    }

    /** Room for any one value of an operand, or for what a fold has reserved. It holds nothing between calls. */
    public long scratch() {
        return scratch;
    }

    /** A batch of one row of the input's schema, in which to show folds a number that was stored. */
    public Batch spareRow() {
        return spareRow;
    }

    public void useWindowEnds(int column) {
        endColumn = column;
    }

    /** Where a result's rows end: at its window's end, or else in a rolling frame at its own time. A global window has no end. */
    public long end(Batch results, int row) {
        if (endColumn >= 0) {
            return results.loadedColumn(endColumn).words()[row];
        }
        return rowsAreInOrder ? results.timeline().times()[row] : Nanos.BEGINNING;
    }

    public void failedAt(int row) {
        failedRow = row;
    }

    public int failedRow() {
        return failedRow;
    }

    public Operands operands() {
        return operands;
    }

    public WideInt left() {
        return operands.left();
    }

    public WideInt right() {
        return operands.right();
    }

    public CustomRunner runner(int index) {
        return runners[index];
    }

    AggregateFilter gate(int index) {
        return gates[index];
    }

    public Blobs blobs() {
        return blobs;
    }

    public void freeBlobs(long state) {
        for (int offset : blobOffsets) {
            blobs.resize(state + offset, 0);
        }
    }
}
