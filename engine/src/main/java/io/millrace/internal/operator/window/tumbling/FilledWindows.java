package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.time.Duration;
import java.util.List;

/**
 * Tumbling windows that also give a result for each window in which a key has no row. As a window closes it opens the key's next
 * one, unless a row has, and leaves there the result to give if none comes.
 *
 * <pre>
 * | aggregates | last values | is empty | silent since | the result if empty |
 * </pre>
 */
public final class FilledWindows extends TumblingWindows {
    private static final long LEAST_SILENCE_NANOS = Duration.ofDays(1).toNanos();
    private static final int LEAST_SILENT_WINDOWS = 10;

    private final RowLayout layout;
    private final Accumulator lastValues;
    private final List<RowField> zeroes;
    private final int[] carriedColumns;
    private final int firstAggregate;
    private final Batch carriedValues;
    private final int lastValuesOffset;
    private final int emptyOffset;
    private final int silentSinceOffset;
    private final int flatOffset;
    private final long silenceNanos;

    /** If not 0, each empty window counts as this much silence, and the time between windows as none. */
    private final long countedNanos;

    /** No window ends after the watermark and before this. */
    private long nextClose = Nanos.BEGINNING + 1;

    private FilledWindows(Setup setup, WindowSpec.Tumbling spec, AggregateSet carried, int stateBytes) {
        super(
                setup,
                spec.grid(),
                stateBytes + 2 * Long.BYTES + setup.node().layout().paddedBytes());
        layout = node.layout();
        lastValues = context.accumulator(carried, table);
        zeroes = setup.aggregates().zeroWhenEmpty().stream().map(layout::field).toList();
        carriedColumns = carried.names().stream()
                .mapToInt(name -> layout.schema().column(name).index())
                .toArray();
        firstAggregate =
                layout.schema().columns().size() - setup.aggregates().names().size();
        carriedValues = new Batch(layout.schema(), 1, new Timeline());
        lastValuesOffset = setup.aggregates().stateBytes();
        emptyOffset = stateBytes;
        silentSinceOffset = emptyOffset + Long.BYTES;
        flatOffset = silentSinceOffset + Long.BYTES;
        long sizeNanos = spec.unit() == null ? spec.size() : LEAST_SILENCE_NANOS;
        countedNanos = spec.unit() != null || spec.hasCalendar() ? sizeNanos : 0;
        silenceNanos = Math.max(
                LEAST_SILENCE_NANOS, Math.min(sizeNanos, Nanos.END / LEAST_SILENT_WINDOWS) * LEAST_SILENT_WINDOWS);
        rememberGreatestTime();
    }

    public static FilledWindows of(Setup setup, WindowSpec.Tumbling spec) {
        AggregateSet carried = setup.aggregates().carried();
        return new FilledWindows(setup, spec, carried, setup.aggregates().stateBytes() + carried.stateBytes());
    }

    @Override
    protected void prepare(Batch batch) {
        super.prepare(batch);
        lastValues.prepare(batch);
    }

    @Override
    void accumulate(long slot, Batch batch, int row) {
        super.accumulate(slot, batch, row);
        lastValues.add(slot + lastValuesOffset, batch, row);
        Memory.putLong(slot + emptyOffset, 0);
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        super.addRun(batch, from, to);
        for (int i = from; i < to; i++) {
            Memory.putLong(slots[i] + emptyOffset, 0);
            slots[i] += lastValuesOffset;
        }
        beginRun(from);
        addUpTo(to, lastValues, batch);
    }

    @Override
    void close(long[] due, int from, int to) {
        long followingEnd = end == Nanos.END ? end : grid.end(end);
        for (int i = from; i < to; i++) {
            close(due[i], followingEnd);
        }
    }

    private void close(long slot, long followingEnd) {
        order.firing(end, table.origin(slot));
        long flat = slot + flatOffset;
        if (Memory.getLong(slot + emptyOffset) == 0) {
            results.emit(table.key(slot), start, end, slot, Kind.RESULT);
            Memory.putLong(slot + silentSinceOffset, end);
            layout.clear(flat);
            carriedValues.clearColumns();
            lastValues.write(slot + lastValuesOffset, carriedValues, 0);
            for (int column : carriedColumns) {
                RowCodec.store(carriedValues.column(column), 0, layout.field(column), flat);
            }
            for (int i = 0; i < zeroes.size(); i++) {
                zeroes.get(i).markPresent(flat);
            }
        } else if (isPastTheInput(start)) {
            return;
        } else {
            results.emitLike(table.key(slot), start, end, flat, firstAggregate);
        }
        if (end < Nanos.plus(Memory.getLong(slot + silentSinceOffset), silenceNanos) && !isPastTheInput(end)) {
            open(slot, followingEnd);
        }
    }

    private boolean isPastTheInput(long windowStart) {
        return watermark == Nanos.END && windowStart > greatestTime;
    }

    /** Opens the window after a slot's, unless a row has. */
    private void open(long slot, long followingEnd) {
        long key = table.key(slot);
        long keyHash = extractor.hashOf(key);
        if (table.peek(key, keyHash, followingEnd) == SlotTable.NONE) {
            long next = table.create(key, keyHash, followingEnd, table.origin(slot));
            Memory.putLong(next + emptyOffset, 1);
            Memory.copyWords(slot + silentSinceOffset, next + silentSinceOffset, Long.BYTES + layout.paddedBytes());
            if (countedNanos != 0) {
                long silentSince = Memory.getLong(next + silentSinceOffset);
                Memory.putLong(next + silentSinceOffset, Nanos.plus(silentSince, followingEnd - end - countedNanos));
            }
            table.schedule(next, followingEnd);
        }
    }

    @Override
    boolean hasRows(long slot) {
        return Memory.getLong(slot + emptyOffset) == 0;
    }

    /** What a row adds depends on whether the window before has closed, so a run ends wherever a window does. */
    @Override
    protected long runLimit() {
        if (super.runLimit() == NO_RUNS || watermark == Nanos.END) {
            return NO_RUNS;
        }
        if (watermark >= nextClose) {
            nextClose = grid.end(watermark);
        }
        return nextClose;
    }
}
