package io.millrace.internal.aggregate;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.number.Operands;
import io.millrace.internal.number.WideInt;
import io.millrace.internal.state.Blobs;

/** All that is mutable in one worker's accumulator, so that its code can be shared with the other workers. */
final class Workspace {
    private final Operands operands = new Operands();
    private final CustomRunner[] runners;
    private final Gate[] gates;
    private final Blobs blobs;
    private final int[] blobOffsets;
    private final int[] columns;
    private final long scratch;
    private final boolean canCopyState;
    private final boolean hasOnlyTallies;

    private boolean hasNulls;
    private int failedRow;

    Workspace(StatePlan plan, Blobs blobs, long scratch) {
        this.columns = plan.operands().stream().mapToInt(Operand::index).toArray();
        this.scratch = scratch;
        this.hasOnlyTallies = plan.hasOnlyTallies();
        this.runners = plan.functions().stream()
                .map(function -> new CustomRunner(function, plan.input()))
                .toArray(CustomRunner[]::new);
        this.gates = plan.gates().stream()
                .map(filters -> new Gate(filters, plan.input()))
                .toArray(Gate[]::new);
        this.blobs = blobs;
        this.blobOffsets =
                plan.blobOffsets().stream().mapToInt(Integer::intValue).toArray();
        this.canCopyState = runners.length == 0 && blobOffsets.length == 0;
    }

    void prepare(Batch batch) {
        hasNulls = false;
        for (int column : columns) {
            hasNulls |= batch.column(column).hasNulls();
        }
        for (Gate gate : gates) {
            gate.prepare(batch);
        }
    }

    boolean canSubtractBeside(Batch batch, int row) {
        for (int i = 0; hasNulls && i < columns.length; i++) {
            if (batch.loadedColumn(columns[i]).isNull(row)) {
                return false;
            }
        }
        return hasOnlyTallies;
    }

    /** Whether a column that is read has a null in the batch that was prepared. */
    boolean hasNulls() {
        return hasNulls;
    }

    /** Room for any one value of an operand. */
    long scratch() {
        return scratch;
    }

    /** Whether a copy of a state's bytes is the same as merging it into an empty one. */
    boolean canCopyState() {
        return canCopyState;
    }

    void failedAt(int row) {
        failedRow = row;
    }

    int failedRow() {
        return failedRow;
    }

    Operands operands() {
        return operands;
    }

    WideInt left() {
        return operands.left();
    }

    WideInt right() {
        return operands.right();
    }

    CustomRunner runner(int index) {
        return runners[index];
    }

    Gate gate(int index) {
        return gates[index];
    }

    Blobs blobs() {
        return blobs;
    }

    void freeBlobs(long state) {
        for (int offset : blobOffsets) {
            blobs.resize(state + offset, 0);
        }
    }
}
