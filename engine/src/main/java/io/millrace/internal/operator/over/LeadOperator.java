package io.millrace.internal.operator.over;

import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.OrderedOperator;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps each key's last rows in a ring. A row leaves when the furthest row that it looks at has come, and takes the time of that one, since
 * the watermark has long passed its own. The last rows leave when the key expires or the input ends.
 *
 * <pre>
 * | rows so far | ring (blob) |
 * </pre>
 */
final class LeadOperator extends OrderedOperator {
    private static final int RING = Long.BYTES;

    private final RowLayout layout;
    private final RowCodec codec;
    private final RowField[] fields;
    private final long[] distances;
    private final long reach;
    private final long lifeNanos;
    private final SlotTable table;
    private final SlotHints hints;
    private final OrderBuffer.Reader reader = this::take;

    LeadOperator(OperatorContext context, LeadOperation lead) {
        super(context, lead.key());
        layout = node.input().layout();
        codec = new RowCodec(layout);
        fields = lead.columns().values().stream()
                .map(each -> layout.field(each.column()))
                .toArray(RowField[]::new);
        distances = lead.columns().values().stream()
                .mapToLong(OverColumn.Shifted::rows)
                .toArray();
        reach = Arrays.stream(distances).max().orElseThrow();
        Expiry ttl = lead.input().ttl();
        lifeNanos = ttl == null ? 0 : ttl.nanos();
        table = context.table("last rows", extractor, RING + Long.BYTES, List.of(RING));
        hints = context.hints(table);
    }

    @Override
    protected void advance(long previousWatermark) {
        waiting.release(watermark, reader);
        order.nextStep();
        for (long slot; (slot = table.pollDue(watermark)) != SlotTable.NONE; ) {
            order.firing(table.timerTime(slot), table.origin(slot));
            expire(slot);
        }
    }

    private void take(long row, long time) {
        long expiry = lifeNanos == 0 ? Nanos.END : Nanos.plus(time, lifeNanos);
        long slot = hints.find(waiting.extractor(), 0);
        if (slot != SlotTable.NONE && table.timerTime(slot) > time) {
            table.postpone(slot, expiry);
        } else {
            if (slot != SlotTable.NONE) {
                expire(slot);
            }
            slot = hints.create(waiting.extractor(), 0, order.origin());
            table.schedule(slot, expiry);
        }
        long number = Memory.getLong(slot);
        if (number <= reach) {
            table.blobs().resize(slot + RING, Math.toIntExact((number + 1) * layout.paddedBytes()));
        }
        layout.copy(row, rowOf(slot, number));
        Memory.putLong(slot, number + 1);
        if (number >= reach) {
            emit(slot, number - reach, time);
        }
    }

    private void expire(long slot) {
        for (long number = Math.max(0, Memory.getLong(slot) - reach); number < Memory.getLong(slot); number++) {
            emit(slot, number, Math.min(table.timerTime(slot), Nanos.END - 1));
        }
        table.remove(slot);
    }

    private void emit(long slot, long number, long time) {
        OperatorOutput out = context.out();
        int position = out.reserve();
        codec.load(rowOf(slot, number), out.batch(), position);
        for (int i = 0; i < fields.length; i++) {
            Vector column = out.batch().column(out.batch().columnCount() - fields.length + i);
            if (distances[i] < Memory.getLong(slot) - number) {
                RowCodec.load(rowOf(slot, number + distances[i]), fields[i], column, position);
            } else {
                column.setNull(position);
            }
        }
        out.emit(time, Kind.RESULT);
    }

    private long rowOf(long slot, long number) {
        return table.blobs().address(slot + RING)
                + (number <= reach ? number : number % (reach + 1)) * layout.paddedBytes();
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long slot = table.peek(key, keyHash, 0);
        long count = slot == SlotTable.NONE ? 0 : Memory.getLong(slot);
        for (long number = Math.max(0, count - reach); number < count; number++) {
            findings.add("waiting", layout, rowOf(slot, number));
        }
    }
}
