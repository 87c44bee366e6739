package io.millrace.internal.operator.pattern;

import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;

/**
 * The stored layout of a partial match. It keeps only the first n and last n rows of each step, so its width does not grow with
 * repetition. The version is that of the snapshot that holds it.
 *
 * <pre>
 * | origin | start | awaited steps | last step | for each step: | rows | n first rows | ring of n last rows | | target | aggregates |
 * </pre>
 *
 * The origin and the start are those of its first row. The partial matches of one attempt share them. Each row follows its time.
 * The target is the time and origin from which attempts outlive this match, and is there only with a {@link SkipRule}. A match that
 * waits to be given awaits no step.
 */
final class PartialLayout {
    private static final int ORIGIN_OFFSET = 0;
    private static final int START_OFFSET = 8;
    private static final int AWAITED_OFFSET = 16;
    private static final int LAST_STEP_OFFSET = 24;
    private static final int HEADER_BYTES = 32;

    private final RowLayout input;
    private final int timedRowBytes;
    private final int stepBytes;
    private final int keptRows;
    private final int targetOffset;
    final int aggregatesOffset;
    final int bytes;

    PartialLayout(RowLayout input, int steps, MatchRules rules, int aggregateBytes) {
        keptRows = rules.keptRows();
        this.input = input;
        timedRowBytes = Long.BYTES + input.paddedBytes();
        stepBytes = Long.BYTES + 2 * keptRows * timedRowBytes;
        targetOffset = (int) Math.min(HEADER_BYTES + (long) steps * stepBytes, 1 << 30);
        aggregatesOffset = targetOffset + (rules.skip() == null ? 0 : 2 * Long.BYTES);
        bytes = aggregatesOffset + aggregateBytes;
    }

    /** Initialises a partial match of no rows, for the attempt that begins with the row of this origin and time. */
    void begin(long partial, long origin, long start, long awaited) {
        Memory.putLong(partial + ORIGIN_OFFSET, origin);
        Memory.putLong(partial + START_OFFSET, start);
        await(partial, awaited);
    }

    long origin(long partial) {
        return Memory.getLong(partial + ORIGIN_OFFSET);
    }

    long start(long partial) {
        return Memory.getLong(partial + START_OFFSET);
    }

    long awaited(long partial) {
        return Memory.getLong(partial + AWAITED_OFFSET);
    }

    void await(long partial, long steps) {
        Memory.putLong(partial + AWAITED_OFFSET, steps);
    }

    boolean isComplete(long partial) {
        return awaited(partial) == 0;
    }

    void setTarget(long partial, long time, long origin) {
        Memory.putLong(partial + targetOffset, time);
        Memory.putLong(partial + targetOffset + Long.BYTES, origin);
    }

    /** Whether a partial match began before the target of a match. */
    boolean isSkipped(long partial, long match) {
        long time = Memory.getLong(match + targetOffset);
        return start(partial) < time
                || (start(partial) == time && origin(partial) < Memory.getLong(match + targetOffset + Long.BYTES));
    }

    int lastStep(long partial) {
        return (int) Memory.getLong(partial + LAST_STEP_OFFSET);
    }

    /** The rows of all steps. */
    long rows(long partial) {
        long rows = 0;
        for (int step = lastStep(partial); step >= 0; step--) {
            rows += rows(partial, step);
        }
        return rows;
    }

    long rows(long partial, int step) {
        return Memory.getLong(at(partial, step));
    }

    /** A step's row that has so many before it. One that it has not taken is a row of nulls. */
    long firstRow(long partial, int step, int offset) {
        return at(partial, step) + 2 * Long.BYTES + (long) offset * timedRowBytes;
    }

    /** Likewise for the row that has so many after it. */
    long lastRow(long partial, int step, int offset) {
        int place = keptRows == 1 ? 0 : Math.floorMod(rows(partial, step) - 1 - offset, keptRows);
        return firstRow(partial, step, keptRows + place);
    }

    /** The row that was taken last. */
    long lastRow(long partial) {
        return lastRow(partial, lastStep(partial), 0);
    }

    /** The time of a step's first or last row. */
    long time(long keptRow) {
        return Memory.getLong(keptRow - Long.BYTES);
    }

    /** Adds a row to a step, and returns how many that step then has. */
    long take(long partial, int step, long row, long time) {
        long rows = rows(partial, step) + 1;
        Memory.putLong(at(partial, step), rows);
        if (rows <= keptRows) {
            keep(firstRow(partial, step, (int) rows - 1), row, time);
        }
        keep(lastRow(partial, step, 0), row, time);
        Memory.putLong(partial + LAST_STEP_OFFSET, step);
        return rows;
    }

    private void keep(long keptRow, long row, long time) {
        Memory.putLong(keptRow - Long.BYTES, time);
        input.copy(row, keptRow);
    }

    private long at(long partial, int step) {
        return partial + HEADER_BYTES + (long) step * stepBytes;
    }
}
