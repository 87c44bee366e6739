package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;

/** Aggregates of all of a key's rows so far. The head is their state. */
final class RunningTotals extends StoredRollingState {
    private final RollingFrame.All frame;

    private final Accumulator accumulator;

    RunningTotals(Setup setup, RollingFrame.All frame, AggregateSet set) {
        super(setup, set.names(), set.stateBytes(), set.blobOffsets());
        this.frame = frame;

        accumulator = setup.context().accumulator(set, table);
    }

    @Override
    public boolean hasPeers() {
        return frame.hasPeers();
    }

    @Override
    void prepare(Batch batch) {
        accumulator.prepare(batch);
    }

    @Override
    void add(long head, Batch batch, int row, long time) {
        accumulator.add(head, batch, row);
    }

    @Override
    void write(long head, Batch results, int row) {
        accumulator.write(head, results, row);
    }
}
