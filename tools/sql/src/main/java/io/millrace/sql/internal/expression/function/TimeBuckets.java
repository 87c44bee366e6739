package io.millrace.sql.internal.expression.function;

import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Grids;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.time.CheckedTime;
import io.millrace.sql.internal.expression.time.DatePart;
import io.millrace.sql.internal.expression.time.LocalClock;
import io.millrace.sql.internal.expression.time.Months;
import java.time.LocalDate;

/** Functions that cut time into equal spans of the wall clock. */
final class TimeBuckets {
    /** Buckets count from this Monday, as in DuckDB, or from the start of its month. */
    private static final long ORIGIN = Months.midnight(LocalDate.of(2000, 1, 3).toEpochDay());

    private TimeBuckets() {}

    /** TIME_BUCKET. Its buckets are the windows that it stands for in GROUP BY, also where clocks change. */
    static Value bucket(BoundCall call) {
        Value width = call.get(0);
        if (!call.isInterval(0) || !width.isConstant() || width.isAlwaysNull() || width.word <= 0) {
            throw call.refuse(
                    "TIME_BUCKET needs a constant width above zero, as in TIME_BUCKET(INTERVAL '5' MINUTE, ts).");
        }
        Value time = call.instant(1);
        LocalClock clock = call.clock();
        boolean hasOrigin = call.size() > 2 && !call.isInterval(2);
        long third = call.size() > 2 ? third(call) : 0;
        long origin = hasOrigin ? clock.toLocal(third) : ORIGIN;
        boolean movesByMonths = call.size() > 2 && call.sqlType(2).isYearMonth();
        long offset = hasOrigin || movesByMonths ? 0 : third;
        if (call.sqlType(0).isYearMonth()) {
            long first = Months.monthOf(Months.dayOf(origin)) + (movesByMonths ? third : 0);
            return Value.of(ColumnType.TIMESTAMP, time, out -> {
                long month = Months.monthOf(Months.dayOf(CheckedTime.subtract(clock.toLocal(time.word), offset)));
                long start = Months.firstDay(month - Math.floorMod(month - first, width.word));
                out.word = clock.toInstant(CheckedTime.add(Months.midnight(start), offset));
            });
        }
        if (movesByMonths) {
            throw call.refuse(
                    "Only buckets of months can be moved by months. Give an origin, such as TIMESTAMP '2024-02-01 00:00:00'.");
        }
        Grid grid =
                Grids.tumbling(width.word, Math.floorMod(CheckedTime.add(origin, offset), width.word), clock.zone());
        return Value.of(ColumnType.TIMESTAMP, time, out -> out.word = grid.start(time.word));
    }

    private static long third(BoundCall call) {
        if (!call.get(2).isConstant() || call.get(2).isAlwaysNull()) {
            throw call.refuse("The offset or origin of TIME_BUCKET must be a constant interval or timestamp.");
        }
        return (call.isInterval(2) ? call.get(2) : call.instant(2).fold()).word;
    }

    /** DATE_DIFF: how many starts of a unit lie after one time, up to another. */
    static Value crossed(BoundCall call) {
        DatePart unit = DatePart.named(call.keyword(0).replaceFirst("S$", ""));
        Value from = call.instant(1);
        Value to = call.instant(2);
        LocalClock clock = call.clock();
        return Value.of(ColumnType.INT64, from, to, out -> {
            if (unit == DatePart.WEEK) {
                // As in DuckDB, weeks are whole spans of seven days.
                out.word = (number(to.word, DatePart.DAY, clock) - number(from.word, DatePart.DAY, clock)) / 7;
            } else {
                out.word = CheckedTime.subtract(number(to.word, unit, clock), number(from.word, unit, clock));
            }
        });
    }

    /** Numbers the units in order. Those below a day are of elapsed time. */
    private static long number(long instant, DatePart unit, LocalClock clock) {
        if (!unit.isCalendar()) {
            return Math.floorDiv(TimeFields.start(instant, unit, 0, clock), unit.nanos);
        }
        long day = Months.dayOf(clock.toLocal(instant));
        return unit.months > 0 ? Months.monthOf(day) / unit.months : day;
    }
}
