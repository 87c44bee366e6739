package io.millrace.internal.operator.pattern;

import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;

/**
 * The stored layout of a partial match. It keeps only the first and last rows of each step, so its width does not grow with
 * repetition. The version is that of the snapshot that holds it.
 *
 * <pre>
 * | origin | start | awaited steps | last step | for each step: | rows | time, first row | time, last row | |
 * </pre>
 *
 * The origin and the start are those of its first row. The partial matches of one attempt share them.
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
    final int bytes;

    PartialLayout(RowLayout input, int steps) {
        this.input = input;
        timedRowBytes = Long.BYTES + input.paddedBytes();
        stepBytes = Long.BYTES + 2 * timedRowBytes;
        bytes = HEADER_BYTES + steps * stepBytes;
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

    int lastStep(long partial) {
        return (int) Memory.getLong(partial + LAST_STEP_OFFSET);
    }

    long rows(long partial, int step) {
        return Memory.getLong(at(partial, step));
    }

    long firstRow(long partial, int step) {
        return at(partial, step) + 2 * Long.BYTES;
    }

    long lastRow(long partial, int step) {
        return firstRow(partial, step) + timedRowBytes;
    }

    /** The time of a step's first or last row. */
    long time(long keptRow) {
        return Memory.getLong(keptRow - Long.BYTES);
    }

    /** Adds a row to a step, and returns how many that step then has. */
    long take(long partial, int step, long row, long time) {
        long rows = rows(partial, step) + 1;
        if (rows == 1) {
            keep(firstRow(partial, step), row, time);
        }
        keep(lastRow(partial, step), row, time);
        Memory.putLong(at(partial, step), rows);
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
