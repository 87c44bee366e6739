package io.millrace.internal.operator.dedup;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.util.List;

/**
 * The operator that drops duplicates: it remembers the time of each row that it keeps, until the watermark is a span past it. A row
 * at or after the watermark can thus repeat only what is remembered. One behind it that repeats nothing remembered is late, as it
 * cannot be judged.
 *
 * <p>An id mostly has one time, so the greatest lies in the slot, and only the others need a {@link TimeIndex}. The slot's
 * timer is for forgetting the least.
 *
 * <pre>
 * | greatest time | the other times (blob) |
 * </pre>
 */
final class Deduplicator extends KeyedOperator {
    private static final int OTHERS = 8;
    private static final int SLOT_BYTES = 16;
    private static final String PART = "kept";
    private static final RowLayout SHOWN =
            new RowLayout(Schema.builder().timestamp("time").build());

    private final long spanNanos;
    private final SlotTable table;
    private final TimeIndex others;
    private final SlotHints hints;
    private final KeptRows kept;
    private final LateOutput late;
    private final Counter dropped;
    private final long shown;

    // The positions of the rows whose slots are not known, and room for the addresses of their keys.
    private final int[] unknown;
    private final long[] keys;

    private final long[] due;

    Deduplicator(OperatorContext context, List<String> key, long spanNanos) {
        super(context, key);
        this.spanNanos = spanNanos;
        table = context.table("ids", extractor, SLOT_BYTES, List.of(OTHERS));
        others = new TimeIndex(table.blobs());
        hints = context.hints(table);
        kept = context.defer(new KeptRows(context));
        unknown = new int[context.capacity()];
        keys = new long[unknown.length];
        due = new long[context.stripRows()];

        late = context.lateOutput("late");
        dropped = context.stage().counter(node, Counter.Measure.FILTERED);
        shown = context.scratch(SHOWN.paddedBytes());
    }

    /** Ids seldom repeat, so those without a known slot are hashed together, and their cache misses taken together. */
    @Override
    protected void prepare(Batch batch) {
        kept.turnTo(batch);
        extractor.prefetchUnknown(table, hints, unknown, keys);
    }

    /**
     * No row that is on time is near a time that is due to be forgotten, so forgetting can wait for the end of a run. But if watermarks
     * are passed on, each row's result must take its place among them.
     */
    @Override
    protected long runLimit() {
        return context.passesWatermarksOn() ? NO_RUNS : Nanos.END;
    }

    /** Short runs bound the number of ids that are kept after they could have been forgotten. */
    @Override
    protected int mostRunRows() {
        return context.stripRows();
    }

    @Override
    protected boolean maySkipWatermarks() {
        return true;
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        long slot = hints.peek(extractor, 0);
        if (slot != SlotTable.NONE && repeats(slot, time)) {
            dropped.add(1);
        } else if (time < watermark) {
            kept.complete();
            late.setAside(batch, row);
        } else {
            if (slot == SlotTable.NONE) {
                rememberFirst(time);
            } else {
                rememberAnother(table.change(slot), time);
            }
            kept.add(batch, row, time);
        }
    }

    private boolean repeats(long slot, long time) {
        if (isNear(Memory.getLong(slot), time)) {
            return true;
        }
        others.wrap(slot + OTHERS);
        int before = others.countBefore(time);
        return (before > 0 && isNear(others.time(before - 1), time))
                || (before < others.size() && isNear(others.time(before), time));
    }

    private boolean isNear(long kept, long time) {
        return Math.max(kept, time) < Nanos.plus(Math.min(kept, time), spanNanos);
    }

    private void rememberFirst(long time) {
        long slot = hints.create(extractor, 0, order.origin());
        Memory.putLong(slot, time);
        table.schedule(slot, Nanos.plus(time, spanNanos));
    }

    private void rememberAnother(long slot, long time) {
        long greatest = Memory.getLong(slot);
        long lesser = Math.min(greatest, time);
        others.wrap(slot + OTHERS);
        others.insert(others.countBefore(lesser), lesser, 0);
        Memory.putLong(slot, Math.max(greatest, time));
        table.schedule(slot, Nanos.plus(others.time(0), spanNanos));
    }

    @Override
    protected long nextDue() {
        return table.earliestTimer();
    }

    @Override
    protected void afterBatch() {
        kept.complete();
    }

    @Override
    protected void advance(long previousWatermark) {
        for (int count; (count = table.pollDue(watermark, due)) > 0; ) {
            for (int i = 0; i < count; i++) {
                forgetLeast(due[i]);
            }
        }
    }

    private void forgetLeast(long slot) {
        long greatest = Memory.getLong(slot);
        if (Nanos.plus(greatest, spanNanos) <= watermark) {
            table.remove(slot);
        } else {
            others.wrap(slot + OTHERS);
            others.remove(0);
            table.schedule(slot, Nanos.plus(others.size() == 0 ? greatest : others.time(0), spanNanos));
        }
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long slot = table.peek(key, keyHash, 0);
        if (slot != SlotTable.NONE) {
            others.wrap(slot + OTHERS);
            for (int i = 0; i <= others.size(); i++) {
                SHOWN.field(0).putLong(shown, i < others.size() ? others.time(i) : Memory.getLong(slot));
                findings.add(PART, SHOWN, shown);
            }
        }
    }
}
