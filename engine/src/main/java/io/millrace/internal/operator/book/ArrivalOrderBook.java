package io.millrace.internal.operator.book;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.time.Nanos;

/** Applies each message to its book as it arrives. */
final class ArrivalOrderBook extends KeyedOperator {
    private final BookRunner runner;
    private final boolean expiresInEventTime;

    ArrivalOrderBook(OperatorContext context, BookOperation operation) {
        super(context, operation.key());
        runner = new BookRunner(context, operation, extractor);
        expiresInEventTime = operation.expiresInEventTime();
    }

    @Override
    protected void prepare(Batch batch) {
        runner.wrap(batch);
    }

    /** Watermarks bear on a message only if they can end its book, or if its result must take its place among them. */
    @Override
    protected long runLimit() {
        return expiresInEventTime || context.passesWatermarksOn() ? NO_RUNS : Nanos.END;
    }

    @Override
    protected boolean maySkipWatermarks() {
        return true;
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        runner.apply(extractor, batch, row, time, Math.max(time, watermark));
    }

    @Override
    protected void afterBatch() {
        runner.complete();
    }

    @Override
    protected long nextDue() {
        return runner.nextDue();
    }

    @Override
    protected void advance(long previousWatermark) {
        runner.advance(watermark);
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        runner.inspect(key, keyHash, findings);
    }
}
