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
    private static final int LEAST_RUN_ROWS = 8;
    /** The slots of this many rows stay in the processor's nearest cache until the rows are added. */
    private static final int MOST_RUN_ROWS = 128;

    private final Expiry ttl;
    private final int expiryOffset;
    private final SlotTable table;
    private final SlotHints hints;
    private final Accumulator accumulator;
    private final ResultWriter results;
    private final @Nullable EarlyResults early;
    private final boolean takesRuns;

    /** Follows the length of the last run, so that where runs end soon, little is spent on looking ahead. */
    private int runRows = LEAST_RUN_ROWS;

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
        // Over RocksDB, the slots of a run might not all stay in memory.
        takesRuns = context.stage().tier() == null && (early == null || early.waitsForClock());
        if (ttl.onProcessingTime()) {
            context.onClock(clockNanos -> {
                order.nextStep();
                closeUpTo(clockNanos);
            });
        }
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        long now = now(time);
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
            slot = open(order.origin(), expiry);
        }
        Memory.putLong(slot + expiryOffset, expiry);
        accumulator.add(slot, batch, row);
        if (early != null && early.added(Nanos.END)) {
            results.emit(table.key(slot), Nanos.BEGINNING, Nanos.END, slot, Kind.EARLY);
        }
    }

    private long now(long time) {
        return ttl.onProcessingTime() ? context.stage().clockNanos() : Math.max(time, watermark);
    }

    private long open(long origin, long expiry) {
        long slot = hints.create(extractor, Nanos.END, origin);
        table.schedule(slot, expiry);
        return slot;
    }

    @Override
    protected long runLimit() {
        return takesRuns ? Nanos.END : NO_RUNS;
    }

    @Override
    protected int mostRunRows() {
        return runRows;
    }

    /**
     * Finds the rows' slots and moves their expiries, up to a row that finds its window expired. The others are on time,
     * so no watermark before them can have closed their windows.
     */
    @Override
    protected int admit(Batch batch, int from, int to) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        long[] times = batch.timeline().times();
        for (int i = from; i < to; i++) {
            int row = rows[i];
            long now = now(times[row]);
            long expiry = Nanos.plus(now, ttl.nanos());
            long slot = hints.find(ids[row], Nanos.END);
            if (slot == SlotTable.NONE) {
                slot = findOrOpen(row, expiry);
            }
            long before = Memory.getLong(slot + expiryOffset);
            if (before <= now) {
                runRows = LEAST_RUN_ROWS + i - from;
                return i;
            }
            Memory.putLong(slot + expiryOffset, Math.max(expiry, before));
            slots[i] = slot;
        }
        runRows = Math.min(2 * runRows, MOST_RUN_ROWS);
        return to;
    }

    private long findOrOpen(int row, long expiry) {
        extractor.turnTo(row);
        long slot = hints.find(extractor, Nanos.END);
        if (slot == SlotTable.NONE) {
            slot = open(extractor.originAt(row), expiry);
            Memory.putLong(slot + expiryOffset, expiry);
        }
        return slot;
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        beginRun(from);
        addUpTo(to, accumulator, batch);
        if (early != null) {
            early.addedAll(from, to, Nanos.END);
        }
    }

    @Override
    protected long nextDue() {
        return ttl.onProcessingTime() ? Nanos.END : table.earliestTimer();
    }

    @Override
    protected boolean maySkipWatermarks() {
        return takesRuns;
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
