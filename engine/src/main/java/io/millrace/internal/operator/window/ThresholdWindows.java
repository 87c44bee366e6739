package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.aggregate.fold.RowOrder;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.OrderedOperator;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Decimal;
import io.millrace.row.Kind;
import java.util.Arrays;

/**
 * Count, volume and turnover windows. Rows wait for the watermark, and are then added in order to their key's one open
 * window. That has a timer for its end so far, which is only looked at once the input has ended.
 *
 * <pre>
 * | aggregates | start | total (two words) |
 * </pre>
 */
final class ThresholdWindows extends OrderedOperator {
    private final OrderBuffer.Reader released = this::addInOrder;
    private final SlotTable table;
    private final SlotHints hints;
    private final RowCodec codec;
    private final Batch single;
    private final Accumulator accumulator;
    private final ResultWriter results;
    private final RowField[] factors;
    private final int[] scales;
    private final int totalScale;
    private final int startOffset;
    private final int totalOffset;
    private final Decimal threshold;
    private final Decimal amount = new Decimal();
    private final Decimal other = new Decimal();

    ThresholdWindows(WindowOperator.Setup setup, WindowSpec.Threshold spec) {
        super(setup.context(), setup.key());
        AggregateSet set = setup.aggregates().given(RowOrder.ORDERED);
        RowLayout input = node.input().layout();
        startOffset = set.stateBytes();
        totalOffset = startOffset + Long.BYTES;
        table = setup.context().table("windows", extractor, totalOffset + 2 * Long.BYTES, set.blobOffsets());
        accumulator = context.accumulator(set, table);
        hints = context.hints(table);
        codec = new RowCodec(input);
        single = new Batch(input.schema(), 1, new Timeline(1));
        single.selectFirst(1);
        results = new ResultWriter(setup, extractor, accumulator);
        factors = spec.factors().stream().map(input::field).toArray(RowField[]::new);
        scales = spec.factors().stream()
                .mapToInt(name -> input.schema().column(name).type().scale())
                .toArray();
        totalScale = Arrays.stream(scales).sum();
        threshold = new Decimal().set(spec.threshold());
    }

    @Override
    protected void advance(long previousWatermark) {
        waiting.release(watermark, released);
        if (watermark == Nanos.END) {
            order.nextStep();
            for (long slot; (slot = table.pollDue(watermark)) != SlotTable.NONE; ) {
                long end = table.timerTime(slot);
                order.firing(end, table.origin(slot));
                // The watermark passed its last row long ago, and a second stage must not find it late.
                close(slot, end, Math.max(end - 1, previousWatermark));
            }
        }
    }

    private void addInOrder(long row, long time) {
        long slot = hints.find(waiting.extractor(), 0);
        if (slot == SlotTable.NONE) {
            slot = hints.create(waiting.extractor(), 0, order.origin());
            Memory.putLong(slot + startOffset, time);
        }
        single.clearColumns();
        codec.load(row, single, 0);
        single.timeline().times()[0] = time;
        accumulator.prepare(single);
        accumulator.add(slot, single, 0);
        if (addToTotal(slot + totalOffset, row).compareTo(threshold) >= 0) {
            close(slot, time + 1, time);
        } else {
            table.schedule(slot, time + 1);
        }
    }

    /** A null's words are zero, so it adds nothing. */
    private Decimal addToTotal(long total, long row) {
        amount.set(1, 0);
        for (int i = 0; i < factors.length; i++) {
            amount.multiply(other.set(factors[i].getHigh(row), factors[i].getLong(row), scales[i]));
        }
        amount.add(other.set(Memory.getLong(total + Long.BYTES), Memory.getLong(total), totalScale));
        Memory.putLong(total, amount.low());
        Memory.putLong(total + Long.BYTES, amount.high());
        return amount;
    }

    private void close(long slot, long end, long time) {
        results.emit(table.key(slot), Memory.getLong(slot + startOffset), end, slot, Kind.RESULT, time);
        table.remove(slot);
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long slot = table.peek(key, keyHash, 0);
        if (slot != SlotTable.NONE) {
            results.show(key, Memory.getLong(slot + startOffset), table.timerTime(slot), slot, findings);
        }
    }
}
