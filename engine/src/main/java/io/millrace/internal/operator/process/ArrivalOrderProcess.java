package io.millrace.internal.operator.process;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.time.Nanos;

/** Calls a function with each row as it arrives. */
final class ArrivalOrderProcess extends KeyedOperator {
    private final FunctionRunner runner;
    private final BatchRow view;

    ArrivalOrderProcess(OperatorContext context, ProcessOperation operation) {
        super(context, operation.key());
        view = new BatchRow(node.input().layout());
        runner = new FunctionRunner(context, operation, extractor);
        context.onClock(clockNanos -> runner.followClock(watermark));
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        runner.setWatermarks(watermark, watermark);
        try {
            runner.row(extractor, order.origin(), view.wrap(batch, row), /* isRight= */ false);
        } finally {
            view.release();
        }
    }

    @Override
    protected void advance(long previousWatermark) {
        runner.setWatermarks(previousWatermark, watermark);
        runner.fireEventTimers(watermark, Nanos.BEGINNING);
        runner.settle();
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        runner.inspect(key, findings);
    }
}
