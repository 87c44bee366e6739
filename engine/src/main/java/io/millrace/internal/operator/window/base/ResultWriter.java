package io.millrace.internal.operator.window.base;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.ClosedRightGrid;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/** Builds a window's result row from its key, its bounds and its aggregates' state, and emits it. */
public final class ResultWriter {
    private final Node node;
    private final KeyFormat keys;
    private final Accumulator accumulator;
    private final boolean hasBounds;
    private final @Nullable ClosedRightGrid closedRight;
    private final int startColumn;
    private final int endColumn;
    private final int[] keyColumns;
    private final OperatorOutput out;

    // By position in the batch of results.
    private final long[] origins;
    private final long[] starts;
    private final long[] ends;
    private final long[] states;
    private final long[] storedKeys;

    public ResultWriter(WindowOperator.Setup setup, KeyExtractor extractor, Accumulator accumulator) {
        this.node = setup.node();
        this.keys = extractor.format();
        this.accumulator = accumulator;
        hasBounds = !(setup.rules().spec() instanceof WindowSpec.Global);
        closedRight = setup.rules().spec().closedRight();
        startColumn = hasBounds ? node.schema().column(WindowSpec.START).index() : 0;
        endColumn = hasBounds ? node.schema().column(WindowSpec.END).index() : 0;
        if (hasBounds) {
            accumulator.useWindowEnds(endColumn);
        }
        keyColumns = keys.columnsIn(node.schema());
        out = setup.context().out();
        origins = out.batch().timeline().origins();
        states = new long[setup.context().capacity()];
        storedKeys = new long[states.length];
        starts = hasBounds ? out.batch().loadedColumn(startColumn).words() : new long[states.length];
        ends = hasBounds ? out.batch().loadedColumn(endColumn).words() : starts;
    }

    public void emit(long key, long start, long end, long state, Kind kind) {
        emit(key, start, end, state, kind, end - 1);
    }

    public void emit(long key, long start, long end, long state, Kind kind, long time) {
        write(key, start, end, state, out.batch(), out.reserve());
        out.emit(time, kind);
    }

    /**
     * Emits the results of a range of a table's slots, whose timers have closed one window. Each one's state is at its index in the
     * second array.
     */
    public void closeAll(SlotTable table, long[] slots, long[] closed, int from, int to, long start, long end) {
        for (int next = from; next < to; ) {
            int first = out.reserve();
            int last = Math.min(states.length, first + to - next);
            for (int row = first; row < last; row++) {
                long slot = slots[next];
                states[row] = closed[next++];
                storedKeys[row] = table.key(slot);
                origins[row] = table.origin(slot);
            }
            begin(first, last, start, end);
            writeKeys(storedKeys, first, last);
            completeAll(states, first, last);
        }
    }

    /**
     * Emits results of a window that has closed, from the position that was reserved up to another. The caller has set their origins,
     * and they have no columns yet but the bounds.
     */
    public void begin(int from, int to, long start, long end) {
        long shownStart = shownStart(start);
        long shownEnd = shownEnd(end);
        for (int row = from; row < to; row++) {
            starts[row] = shownStart;
            ends[row] = shownEnd;
        }
        out.emitFiredUpTo(to, end - 1, end);
    }

    /** Sets the key columns of a range of positions, each from the key at that index. */
    public void writeKeys(long[] addresses, int from, int to) {
        keys.writeAll(addresses, keyColumns, out.batch(), from, to);
    }

    public int keyColumnCount() {
        return keyColumns.length;
    }

    /** One of the key columns of the results, for the caller to set. */
    public Vector keyColumn(int index) {
        return out.batch().loadedColumn(keyColumns[index]);
    }

    /** Once they have their keys, sets the aggregates of a range of positions, each from the state at that index. */
    public void completeAll(long[] closed, int from, int to) {
        Batch results = out.batch();
        try {
            accumulator.writeAll(closed, results, from, to);
        } catch (Throwable e) {
            int row = accumulator.failedRow();
            out.truncate(row);
            throw failure(keys.describe(results, keyColumns, row), starts[row], e);
        }
    }

    public Accumulator accumulator() {
        return accumulator;
    }

    private OperatorFailure failure(String key, long start, Throwable cause) {
        String window = hasBounds ? " in the window from " + Nanos.formatTime(start) : "";
        return OperatorFailure.in(node, key + window, cause);
    }

    /** Gives a query the result so far. */
    public void show(long key, long start, long end, long state, StateInspector.Findings findings) {
        Batch shown = new Batch(node.schema(), 1, new Timeline());
        write(key, start, end, state, shown, 0);
        findings.add(WindowOperator.PART, new BatchRow(node.layout()).wrap(shown, 0));
    }

    private void write(long key, long start, long end, long state, Batch results, int row) {
        label(key, start, end, results, row);
        try {
            accumulator.write(state, results, row);
        } catch (Throwable e) {
            throw failure(keys.describe(key), shownStart(start), e);
        }
    }

    /** Emits a result whose aggregates' columns, from one on, are those of a row in state. */
    public void emitLike(long key, long start, long end, long aggregates, int firstColumn) {
        int row = out.reserve();
        label(key, start, end, out.batch(), row);
        for (int i = firstColumn; i < out.batch().columnCount(); i++) {
            RowCodec.load(aggregates, node.layout().field(i), out.batch().loadedColumn(i), row);
        }
        out.emit(end - 1, Kind.RESULT);
    }

    private void label(long key, long start, long end, Batch results, int row) {
        if (hasBounds) {
            results.loadedColumn(startColumn).set(row, shownStart(start));
            results.loadedColumn(endColumn).set(row, shownEnd(end));
        }
        keys.write(key, keyColumns, results, row);
    }

    private long shownStart(long start) {
        return closedRight == null ? start : closedRight.shownStart(start);
    }

    private long shownEnd(long end) {
        return closedRight == null ? end : closedRight.shownEnd(end);
    }
}
