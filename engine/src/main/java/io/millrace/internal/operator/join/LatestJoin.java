package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;

/**
 * A join to the last right row to have arrived. It is the left input, whose watermark alone it follows. Each key's right row is a slot, with a
 * timer for when it expires, if it does.
 *
 * <pre>
 * | time (8)  | row |
 * </pre>
 */
final class LatestJoin extends KeyedOperator {

    private static final int ROW = Long.BYTES;

    final OperatorInput right;

    private final RowLayout layout;
    private final int[] rightColumns;
    private final VersionExpiry lifetime;
    private final SlotTable rows;
    private final SlotHints hints;
    private final LateOutput late;
    private final long nullRow;

    LatestJoin(OperatorContext context, JoinOperation join) {
        super(context, join.keyFormat(join.left()));
        layout = join.right().node().layout();
        rightColumns = join.rightColumns();
        lifetime = VersionExpiry.of(join);
        rows = context.table("right rows", extractor, ROW + layout.paddedBytes(), List.of());
        hints = context.hints(rows);
        late = context.lateOutput("late");
        nullRow = context.stage().buffer(layout.paddedBytes());
        right = new Right(join.keyFormat(join.right()));
        if (lifetime.onClock()) {
            context.onClock(this::free);
        }
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        if (time < watermark) {
            late.setAside(batch, row);
            return;
        }
        long slot = hints.peek(extractor, 0);
        long match = isValid(slot, time) ? slot + ROW : nullRow;
        OperatorOutput out = context.out();
        int position = out.reserve();
        out.batch().copyRow(position, batch, row);
        for (int i = 0; i < rightColumns.length; i++) {
            RowCodec.load(
                    match, layout.field(rightColumns[i]), out.batch().loadedColumn(batch.columnCount() + i), position);
        }
        out.emit(time, Kind.RESULT);
    }

    private boolean isValid(long slot, long time) {
        return slot != SlotTable.NONE && time <= lifetime.lastTime(Memory.getLong(slot));
    }

    @Override
    protected void advance(long previousWatermark) {
        if (!lifetime.onClock() || watermark == Nanos.END) {
            free(JoinOperator.before(watermark));
        }
    }

    private void free(long latest) {
        for (long slot; (slot = rows.pollDue(latest)) != SlotTable.NONE; ) {
            rows.remove(slot);
        }
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long slot = rows.peek(key, keyHash, 0);
        if (isValid(slot, watermark)) {
            findings.add("current", layout, slot + ROW);
        }
    }

    private final class Right extends KeyedPort {
        private final RowCodec codec;

        Right(KeyFormat key) {
            super(LatestJoin.this.context, new KeyExtractor(LatestJoin.this.context, key));
            codec = new RowCodec(key.layout());
        }

        @Override
        protected void add(Batch batch, int row, long time) {
            if (LatestJoin.this.watermark == Nanos.END) {
                return;
            }
            long slot = hints.find(extractor, 0);
            if (slot == SlotTable.NONE) {
                slot = hints.create(extractor, 0, order.origin());
            }
            Memory.putLong(slot, time);
            codec.store(batch, row, slot + ROW);
            if (lifetime.deletes(slot + ROW)) {
                rows.remove(slot);
            } else {
                rows.schedule(
                        slot,
                        lifetime.onClock() ? lifetime.expiry(context.stage().clockNanos()) : lifetime.lastTime(time));
            }
        }

        @Override
        protected long runLimit() {
            return Nanos.END;
        }

        @Override
        protected void watermark(long given) {}
    }
}
