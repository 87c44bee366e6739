package io.millrace.internal.operator.process;

import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.OrderedOperator;
import io.millrace.internal.row.RowView;
import io.millrace.row.Kind;

/** Calls a function with rows as the watermark releases them, and with each event timer before the rows of its time. */
final class TimeOrderProcess extends OrderedOperator {
    private final OrderBuffer.Reader released = this::release;
    private final FunctionRunner runner;
    private final RowView view;

    TimeOrderProcess(OperatorContext context, ProcessOperation operation) {
        super(context, operation.key());
        view = new RowView(node.input().layout());
        runner = new FunctionRunner(context, operation, extractor);
        context.onClock(clockNanos -> runner.followClock(watermark));
        rememberGreatestTime();
    }

    @Override
    protected void advance(long previousWatermark) {
        runner.setWatermarks(previousWatermark, watermark);
        waiting.release(watermark, released);
        runner.fireEventTimers(watermark, greatestTime);
        runner.settle();
    }

    private void release(long row, long time) {
        long origin = order.origin();
        runner.fireEventTimers(time, greatestTime);
        order.firing(time, origin);
        try {
            runner.row(waiting.extractor(), origin, view.wrap(row, time, Kind.RESULT), /* isRight= */ false);
        } finally {
            view.release();
        }
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        runner.inspect(key, findings);
    }
}
