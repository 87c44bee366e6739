package io.millrace.internal.operator.sink;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchColumns;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;

/** Passes each batch to a sink, row by row or whole, except the results that are to be {@linkplain SinkOperator#skip skipped}. */
public final class SinkInput implements OperatorInput {
    private final SinkOperator<Row> sink;
    private final BatchRow view;
    private boolean hasBegun;

    /** Passes the rows one by one. */
    public SinkInput(RowLayout layout, SinkOperator<Row> sink) {
        this.sink = sink;
        view = new BatchRow(layout);
    }

    /** Returns an input that passes each batch whole. */
    public static OperatorInput ofBatches(RowLayout layout, SinkOperator<RowBatch> sink) {
        BatchColumns view = new BatchColumns(layout);
        return new OperatorInput() {
            @Override
            public void accept(Batch batch) {
                int first = sink.skip(batch.count());
                if (first < batch.count()) {
                    try {
                        sink.give(view.wrap(batch, first), batch.count() - first);
                    } finally {
                        view.release();
                    }
                }
            }

            @Override
            public boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
                return true;
            }
        };
    }

    @Override
    public void accept(Batch batch) {
        int first = sink.skip(batch.count());
        if (first == batch.count()) {
            return;
        }
        if (!hasBegun) {
            hasBegun = true;
            view.askForReadyColumns(batch);
        }
        view.turnTo(batch);
        try {
            SinkOperator.giveEach(sink, view, batch.selection(), first, batch.count());
        } finally {
            view.release();
        }
    }

    @Override
    public boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
        return true;
    }
}
