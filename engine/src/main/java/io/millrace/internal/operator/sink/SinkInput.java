package io.millrace.internal.operator.sink;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchColumns;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;

/** Passes each batch to a sink, row by row or whole. */
public abstract class SinkInput implements OperatorInput {
    private final SinkOperator<?> operator;

    private SinkInput(SinkOperator<?> operator) {
        this.operator = operator;
    }

    public static OperatorInput ofRows(RowLayout layout, SinkOperator<Row> sink) {
        BatchRow view = new BatchRow(layout);
        return new SinkInput(sink) {
            private boolean hasBegun;

            @Override
            void give(Batch batch, int first) {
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
        };
    }

    public static OperatorInput ofBatches(RowLayout layout, SinkOperator<RowBatch> sink) {
        BatchColumns view = new BatchColumns(layout);
        return new SinkInput(sink) {
            @Override
            void give(Batch batch, int first) {
                try {
                    sink.give(view.wrap(batch, first), batch.count() - first);
                } finally {
                    view.release();
                }
            }
        };
    }

    /** Gives the sink a batch's selection from an index on, which leaves a row at least. */
    abstract void give(Batch batch, int first);

    @Override
    public final void accept(Batch batch) {
        int first = operator.skip(batch.count());
        if (first < batch.count()) {
            give(batch, first);
        }
    }

    @Override
    public final boolean needsWatermarks() {
        return false;
    }

    @Override
    public final long steps() {
        return 0;
    }
}
