package io.millrace.sql.internal.expression.time;

import io.millrace.internal.batch.Vector;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.SelectedRows;
import io.millrace.sql.internal.expression.eval.Strict;
import io.millrace.sql.internal.expression.eval.Value;

/**
 * The loop for a function of a time that is steady through each second, minute, hour or day of the wall clock. Rows
 * mostly follow one another closely, so it applies the formula only where a row leaves the span of the one before.
 */
public final class SteadyLoop implements Strict.Loop {
    /** Beyond this a local time or the start of a year may overflow, which each row must find out for itself. */
    private static final long SAFE_NANOS = Long.MAX_VALUE - 400 * DatePart.DAY.nanos;

    private final Value time;
    private final LocalClock clock;
    private final long grain;
    private final Value.Formula formula;

    private SteadyLoop(Value time, LocalClock clock, long grain, Value.Formula formula) {
        this.time = time;
        this.clock = clock;
        this.grain = grain;
        this.formula = formula;
    }

    /**
     * A value that is null where the time is, and nowhere else.
     *
     * @param grain local times that agree when divided by this have the same result, in one offset
     */
    public static Value of(ColumnType type, Value time, LocalClock clock, long grain, Value.Formula formula) {
        return grain < DatePart.SECOND.nanos || time.isConstant()
                ? Value.of(type, time, formula)
                : Value.looped(type, new SteadyLoop(time, clock, grain, formula), time);
    }

    @Override
    public void run(SelectedRows rows, Value out) {
        long[] times = time.results.vector().words();
        Vector results = out.results.vector();
        for (int i = 0; i < rows.count; ) {
            int position = rows.positions[i++];
            time.load(position);
            formula.apply(out);
            out.store(position);
            long instant = time.word;
            if (i < rows.count
                    && instant > -SAFE_NANOS
                    && instant < SAFE_NANOS
                    && Math.abs(times[rows.positions[i]] - instant) < grain) {
                long start = instant - Math.floorMod(clock.toLocal(instant), grain);
                long from = Math.max(start, clock.offsetBegins(instant));
                long to = Math.min(start + grain, clock.offsetEnds(instant));
                i = repeat(rows, i, times, from, to, results.words());
            }
        }
    }

    /** Gives the rows from an index on the word of the row before, while they are in a span. Returns the next index. */
    private static int repeat(SelectedRows rows, int first, long[] times, long from, long to, long[] words) {
        int[] positions = rows.positions;
        long word = words[positions[first - 1]];
        for (int i = first, count = rows.count; i < count; i++) {
            int at = positions[i];
            if (times[at] < from || times[at] >= to) {
                return i;
            }
            words[at] = word;
        }
        return rows.count;
    }
}
