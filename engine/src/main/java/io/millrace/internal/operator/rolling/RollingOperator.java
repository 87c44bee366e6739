package io.millrace.internal.operator.rolling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderedOperator;
import io.millrace.internal.operator.keyed.PendingResults;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import io.millrace.row.Schema;
import java.util.Arrays;
import java.util.List;

/**
 * Adds each row, in time order, to its key's rolling state, and emits it with the rolling columns. Each {@link RollingState} takes
 * {@linkplain PendingResults a batch of rows} at a time.
 *
 * <p>Where a frame includes later rows of the same time, the rows of one time are all released by one watermark. If they do not
 * fit the batch, each is recorded as an unfinished result until the last has been added.
 */
final class RollingOperator extends OrderedOperator {
    /** What queries call the rolling columns as of a key's last row. */
    private static final String PART = "latest";

    /** Its loops read memory mostly in sequence, so a strip may be longer than usual, unless slots must stay in memory. */
    private static final int STRIP_ROWS = 1024;

    private final RollingState[] states;
    private final boolean hasPeers;
    private final SlotTable unfinished;
    private final RowCodec inputCodec;
    private final RowCodec resultCodec;
    private final Schema added;
    private final OperatorOutput out;
    private final KeyExtractor released;

    private final PendingResults pending;

    /** For one unfinished result at a time. */
    private final Batch single;

    private final int[] noKeyId = new int[1];

    RollingOperator(OperatorContext context, RollingOperation operation) {
        super(context, operation.key());
        released = waiting.extractor();
        inputCodec = new RowCodec(node.input().layout());
        resultCodec = new RowCodec(node.layout());
        added = operation.added;
        states = operation.states(context, released);
        hasPeers = Arrays.stream(states).anyMatch(RollingState::hasPeers);
        unfinished =
                context.table("unfinished results", extractor, node.layout().paddedBytes(), List.of());
        out = context.out();
        pending = context.defer(new PendingResults(context, waiting, this::complete));
        single = new Batch(node.schema(), 1, new Timeline(1));
    }

    /** With peers, a row at the watermark must wait for them, so its only immediate effect is that the watermark is passed on again. */
    @Override
    protected boolean runsTakeRowsAtWatermark() {
        return hasPeers && !context.passesWatermarksOn();
    }

    @Override
    protected boolean maySkipWatermarks() {
        return true;
    }

    @Override
    protected void watermarks(Timeline timeline, int from, int to) {
        super.watermarks(timeline, from, to);
        catchUp();
    }

    @Override
    protected void afterRow(long time) {
        super.afterRow(time);
        catchUp();
    }

    @Override
    protected void advance(long previousWatermark) {
        long latest = hasPeers && watermark != Nanos.END ? Nanos.minus(watermark, 1) : watermark;
        while (waiting.next(latest)) {
            if (hasPeers && out.isFull() && out.batch().timeline().times()[context.capacity() - 1] == waiting.time()) {
                finishOneByOne(waiting.time());
            } else {
                pending.add(latest);
            }
        }
    }

    private void catchUp() {
        pending.complete();
        for (RollingState state : states) {
            state.advance(watermark);
        }
    }

    private void complete(Batch results, int from, int to) {
        results.selectFirst(to);
        released.wrap(results);
        try {
            for (int first = from, end; first < to; first = end) {
                end = endOfStrip(results, first, to);
                for (RollingState state : states) {
                    state.addAll(results, pending.keyIds(), first, end);
                }
                context.settle();
            }
        } catch (Throwable e) {
            throw OperatorFailure.in(node, released.describe(), e);
        }
    }

    /** A strip does not part rows that are in each other's frames. */
    private int endOfStrip(Batch results, int from, int to) {
        long[] times = results.timeline().times();
        int end = Math.min(to, from + (context.stripRows() == 1 ? 1 : STRIP_ROWS));
        while (hasPeers && end < to && times[end] == times[end - 1]) {
            end++;
        }
        return end;
    }

    /** Processes all rows of one time, where they do not fit one batch: those pending, the one just released, and those that still wait. */
    private void finishOneByOne(long time) {
        Timeline timeline = out.batch().timeline();
        int first = pending.withdraw(time);
        pending.complete();
        try {
            for (int row = first; row < context.capacity(); row++) {
                storeUnfinished(pending.row(row), time, timeline.origin(row));
            }
            do {
                storeUnfinished(waiting.row(waiting.handle()), time, waiting.origin());
            } while (waiting.next(time));
            for (long slot; (slot = unfinished.pollDue(time)) != SlotTable.NONE; ) {
                finish(slot, time);
            }
        } catch (Throwable e) {
            throw OperatorFailure.in(node, released.describe(), e);
        }
    }

    private void storeUnfinished(long row, long time, long origin) {
        single.clearColumns();
        inputCodec.load(row, single, 0);
        single.timeline().setRow(0, time, Kind.RESULT, 0, time, origin);
        single.selectFirst(1);
        released.wrap(single);
        for (RollingState state : states) {
            state.addAll(single, noKeyId, 0, 1);
        }
        long slot = unfinished.createUnlisted(released.key(), origin, origin);
        resultCodec.store(single, 0, slot);
        unfinished.schedule(slot, time);
        context.settle();
    }

    private void finish(long slot, long time) {
        single.clearColumns();
        resultCodec.load(slot, single, 0);
        released.turnToKey(single);
        for (RollingState state : states) {
            if (state.hasPeers()) {
                state.show(single);
            }
        }
        order.firing(time, unfinished.origin(slot));
        unfinished.remove(slot);
        out.emit(single, 0, time, Kind.RESULT);
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        single.clearColumns();
        extractor.format().write(key, extractor.format().columnsIn(node.schema()), single, 0);
        // Without a row of its own, a frame ends at its last value.
        single.timeline().times()[0] = Nanos.BEGINNING;
        released.turnToKey(single);
        boolean remembered = false;
        for (RollingState state : states) {
            remembered |= state.show(single);
        }
        if (remembered) {
            Batch shown = Batch.view(added);
            for (int i = 0; i < shown.columnCount(); i++) {
                shown.shareColumn(i, single, single.columnCount() - shown.columnCount() + i);
            }
            findings.add(PART, new BatchRow(new RowLayout(added)).wrap(shown, 0));
        }
    }
}
