package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.window.base.EarlyResults;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Global windows that close once their key has had no row for a time to live. A row only moves the expiry in its slot, and
 * a timer that finds it moved is set again.
 *
 * <pre>
 * | aggregates' state | expiry (8) |
 * </pre>
 */
final class ExpiringWindows extends WindowOperator {
    private final Expiry ttl;
    private final int expiryOffset;
    private final SlotTable table;
    private final SlotHints hints;
    private final Accumulator accumulator;
    private final ResultWriter results;
    private final @Nullable EarlyResults early;

    ExpiringWindows(Setup setup, Expiry ttl) {
        super(setup);
        this.ttl = ttl;
        AggregateSet set = setup.aggregates();
        expiryOffset = set.stateBytes();
        table = context.table("windows", extractor, expiryOffset + Long.BYTES, set.blobOffsets());
        accumulator = context.accumulator(set, table);
        hints = context.hints(table);
        results = new ResultWriter(setup, extractor, accumulator);
        early = EarlyResults.of(setup, this, this::emitEarly);
        if (ttl.onProcessingTime()) {
            context.onClock(clockNanos -> {
                order.nextStep();
                closeUpTo(clockNanos);
            });
        }
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        long now = ttl.onProcessingTime() ? context.stage().clockNanos() : Math.max(time, watermark);
        long expiry = Nanos.plus(now, ttl.nanos());
        long slot = hints.find(extractor, Nanos.END);
        if (slot != SlotTable.NONE) {
            long before = Memory.getLong(slot + expiryOffset);
            expiry = Math.max(expiry, before);
            if (before <= now) {
                close(slot);
                slot = SlotTable.NONE;
            }
        }
        if (slot == SlotTable.NONE) {
            slot = hints.create(extractor, Nanos.END, order.origin());
            table.schedule(slot, expiry);
        }
        Memory.putLong(slot + expiryOffset, expiry);
        accumulator.add(slot, batch, row);
        if (early != null && early.added(Nanos.END)) {
            results.emit(table.key(slot), Nanos.BEGINNING, Nanos.END, slot, Kind.EARLY);
        }
    }

    private void emitEarly(long key, long keyHash, long end) {
        results.emit(key, Nanos.BEGINNING, end, table.peek(key, keyHash, end), Kind.EARLY);
    }

    @Override
    protected void advance(long previousWatermark) {
        if (!ttl.onProcessingTime() || watermark == Nanos.END) {
            closeUpTo(watermark);
        }
    }

    private void closeUpTo(long now) {
        for (long slot; (slot = table.pollDue(now)) != SlotTable.NONE; ) {
            long expiry = Memory.getLong(slot + expiryOffset);
            if (expiry > table.timerTime(slot)) {
                table.schedule(slot, expiry);
            } else {
                order.firing(expiry, table.origin(slot));
                close(slot);
            }
        }
    }

    private void close(long slot) {
        results.emit(table.key(slot), Nanos.BEGINNING, Nanos.END, slot, Kind.RESULT);
        if (early != null) {
            early.closed(table.key(slot), Nanos.END);
        }
        table.remove(slot);
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long slot = table.peek(key, keyHash, Nanos.END);
        if (slot != SlotTable.NONE) {
            results.show(key, Nanos.BEGINNING, Nanos.END, slot, findings);
        }
    }

    @Override
    protected void prepare(Batch batch) {
        accumulator.prepare(batch);
    }
}
