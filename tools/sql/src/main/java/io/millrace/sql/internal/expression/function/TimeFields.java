package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.time.CheckedTime;
import io.millrace.sql.internal.expression.time.DatePart;
import io.millrace.sql.internal.expression.time.LocalClock;
import io.millrace.sql.internal.expression.time.LocalFields;
import io.millrace.sql.internal.expression.time.Months;
import io.millrace.sql.internal.expression.time.SteadyLoop;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.sql.type.SqlTypeName;

/** Takes times apart, and rounds them, by the wall clock. */
final class TimeFields {
    private TimeFields() {}

    static Value extract(BoundCall call) {
        String name = call.keyword(0);
        if (call.isInterval(1)) {
            return ofInterval(call, name);
        }
        boolean timeOfDay = call.sqlType(1) == SqlTypeName.TIME;
        Value time = timeOfDay ? call.get(1) : call.timestamp(1);
        if (name.equals("EPOCH")) {
            return Value.of(ColumnType.INT64, time, out -> out.word = Math.floorDiv(time.word, DatePart.SECOND.nanos));
        }
        LongUnaryOperator field = LocalFields.named(name);
        LocalClock clock = call.clock();
        return timeOfDay
                ? Value.of(ColumnType.INT64, time, out -> out.word = field.applyAsLong(time.word))
                : SteadyLoop.of(
                        ColumnType.INT64,
                        time,
                        clock,
                        LocalFields.grain(name),
                        out -> out.word = field.applyAsLong(clock.toLocal(time.word)));
    }

    private static Value ofInterval(BoundCall call, String name) {
        Value interval = call.integer(1);
        DatePart unit = name.equals("EPOCH") ? DatePart.SECOND : DatePart.named(name);
        if (call.sqlType(1).isYearMonth() != (unit.months > 0)) {
            throw call.refuse("This interval has no " + name + ". Count whole units with TIMESTAMPDIFF.");
        }
        long size = unit.length();
        if (name.equals("EPOCH") || (unit.isCalendar() && unit != DatePart.MONTH)) {
            return Value.of(ColumnType.INT64, interval, out -> out.word = interval.word / size);
        }
        long cycle = unit == DatePart.MONTH ? DatePart.YEAR.months : LocalFields.cycle(unit);
        return Value.of(ColumnType.INT64, interval, out -> out.word = interval.word % cycle / size);
    }

    static Value timeOfDay(BoundCall call) {
        if (call.sqlType(0) == SqlTypeName.TIME) {
            return call.get(0);
        }
        Value time = call.timestamp(0);
        LocalClock clock = call.clock();
        return Value.of(ColumnType.INT64, time, out -> out.word = Months.timeOf(clock.toLocal(time.word)));
    }

    /** FLOOR, CEIL or DATE_TRUNC, given which operand is the time and which the unit. */
    static Value round(BoundCall call, int timeIndex, int unitIndex, boolean up) {
        DatePart unit = DatePart.named(call.keyword(unitIndex));
        if (call.sqlType(timeIndex) == SqlTypeName.TIME) {
            throw call.refuse("A time of day cannot be rounded. Round the timestamp, and CAST that to TIME.");
        }
        Value time = call.timestamp(timeIndex);
        LocalClock clock = call.clock();
        if (!up) {
            return floor(time, unit, clock);
        }
        return Value.of(time.type, time, out -> {
            long floor = start(time.word, unit, 0, clock);
            out.word = floor == time.word ? floor : start(time.word, unit, 1, clock);
        });
    }

    static Value floor(Value time, DatePart unit, LocalClock clock) {
        long grain = unit.isCalendar() ? DatePart.DAY.nanos : unit.nanos;
        return SteadyLoop.of(time.type, time, clock, grain, out -> out.word = start(time.word, unit, 0, clock));
    }

    /** The start of the unit that holds an instant, or of one so many later. */
    static long start(long instant, DatePart unit, int later, LocalClock clock) {
        long local = clock.toLocal(instant);
        if (!unit.isCalendar()) {
            return CheckedTime.add(instant, later * unit.nanos - Math.floorMod(local, unit.nanos));
        }
        long day = Months.dayOf(local);
        if (unit.months > 0) {
            day = Months.firstDay(((long) Months.monthOf(day) / unit.months + later) * unit.months);
        } else {
            day += unit == DatePart.WEEK ? 7L * later - Months.weekday(day) : later;
        }
        return clock.toInstant(Months.midnight(day));
    }
}
