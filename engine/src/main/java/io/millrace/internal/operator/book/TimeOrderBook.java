package io.millrace.internal.operator.book;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.OrderedOperator;
import io.millrace.row.Kind;

/** Applies messages to their books as the watermark releases them. */
final class TimeOrderBook extends OrderedOperator {
    private final OrderBuffer.Reader released = this::release;
    private final BookRunner runner;
    private final RowCodec codec;

    /** Holds the message that is being applied. */
    private final Batch single;

    TimeOrderBook(OperatorContext context, BookOperation operation) {
        super(context, operation.key());
        runner = new BookRunner(context, operation, extractor);
        codec = new RowCodec(node.input().layout());
        single = new Batch(node.input().schema(), 1, new Timeline(1));
        runner.wrap(single);
    }

    @Override
    protected void advance(long previousWatermark) {
        waiting.release(watermark, released);
        runner.advance(watermark);
    }

    private void release(long row, long time) {
        single.clearColumns();
        codec.load(row, single, 0);
        single.timeline().setRow(0, time, Kind.RESULT, 0, time, order.origin());
        runner.apply(waiting.extractor(), single, 0, time, time);
        runner.complete();
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        runner.inspect(key, keyHash, findings);
    }
}
