package io.millrace.internal.operator.window;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.ClosedRightGrid;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a copy of each row for each of its windows that is open, with the window's bounds, and its last instant as the event time. */
final class WindowRows extends KeyedOperator {
    private final SharedWindows windows;
    private final @Nullable ClosedRightGrid closedRight;
    private final OperatorOutput out;
    private final LateOutput late;
    private final LateOutput outOfRange;
    private final Counter partlyLate;
    private final Counter filtered;

    WindowRows(OperatorContext context, List<String> key, WindowSpec spec) {
        super(context, key);
        windows = SharedWindows.of(spec);
        closedRight = spec.closedRight();
        out = context.out();
        late = context.lateOutput("late");
        outOfRange = context.lateOutput("out_of_range");
        partlyLate = context.stage().counter(node, Counter.Measure.PARTLY_LATE);
        filtered = context.stage().counter(node, Counter.Measure.FILTERED);
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        if (!windows.isOpen(time)) {
            filtered.add(1);
            return;
        }
        if (!windows.isInRange(time)) {
            outOfRange.setAside(batch, row);
            return;
        }
        long last = windows.lastEnd(time);
        if (last <= watermark) {
            late.setAside(batch, row);
            return;
        }
        long end = windows.firstEnd(time);
        if (end <= watermark) {
            partlyLate.add(1);
            end = windows.firstEnd(watermark);
        }
        emit(batch, row, end);
        while (end < last) {
            end = windows.firstEnd(end);
            emit(batch, row, end);
        }
    }

    private void emit(Batch batch, int row, long end) {
        long start = windows.start(end);
        int position = out.reserve();
        Batch copies = out.batch();
        copies.copyRow(position, batch, row);
        copies.loadedColumn(batch.columnCount())
                .set(position, closedRight == null ? start : closedRight.shownStart(start));
        copies.loadedColumn(batch.columnCount() + 1)
                .set(position, closedRight == null ? end : closedRight.shownEnd(end));
        out.emit(end - 1, Kind.RESULT);
    }

    @Override
    protected long nextDue() {
        return Nanos.END;
    }

    @Override
    protected void advance(long previousWatermark) {}

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {}
}
