package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Inspector;
import io.millrace.internal.operator.SlotHints;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.SlotTable;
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
    private final Stage stage;
    private final int expiryOffset;
    private final SlotTable table;
    private final SlotHints hints;
    private final Accumulator accumulator;
    private final ResultWriter results;
    private final @Nullable EarlyResults early;

    ExpiringWindows(Setting setting, Expiry ttl) {
        super(setting);
        this.ttl = ttl;
        stage = setting.stage();
        expiryOffset = setting.aggregates().stateBytes();
        table = setting.site()
                .table(
                        "windows",
                        keyer,
                        expiryOffset + Long.BYTES,
                        setting.aggregates().blobOffsets());
        accumulator = site.accumulator(setting.aggregates(), table);
        hints = site.hints(table);
        results = new ResultWriter(setting, keyer, accumulator);
        early = EarlyResults.of(setting, this, this::emitEarly);
        if (ttl.onProcessingTime()) {
            site.onClock(clockNanos -> {
                order.nextStep();
                closeUpTo(clockNanos);
            });
        }
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        long now = ttl.onProcessingTime() ? stage.clockNanos() : Math.max(time, watermark);
        long expiry = Nanos.plus(now, ttl.nanos());
        long slot = hints.find(keyer, Nanos.END);
        if (slot != SlotTable.NONE) {
            long before = Memory.getLong(slot + expiryOffset);
            expiry = Math.max(expiry, before);
            if (before <= now) {
                close(slot);
                slot = SlotTable.NONE;
            }
        }
        if (slot == SlotTable.NONE) {
            slot = hints.create(keyer, Nanos.END, order.origin());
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
        for (long slot = table.pollDue(now); slot != SlotTable.NONE; slot = table.pollDue(now)) {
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
    protected void inspect(long key, long keyHash, Inspector.Findings findings) {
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
