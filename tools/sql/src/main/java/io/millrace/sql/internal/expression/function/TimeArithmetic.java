package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.eval.Value.Formula;
import io.millrace.sql.internal.expression.time.CheckedTime;
import io.millrace.sql.internal.expression.time.DatePart;
import io.millrace.sql.internal.expression.time.LocalClock;
import io.millrace.sql.internal.expression.time.Months;
import io.millrace.sql.internal.type.SqlTypes;
import java.math.RoundingMode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Moves times and measures between them. An interval is an integer of nanoseconds, or of months. */
final class TimeArithmetic {
    private TimeArithmetic() {}

    static boolean isTime(BoundCall call, int index) {
        return call.get(index).is(ColumnType.Family.TIMESTAMP) || call.sqlType(index) == SqlTypeName.TIME;
    }

    /** A time plus or minus an interval, or minus another time. */
    static Value sum(BoundCall call, int sign) {
        if (isTime(call, 0) && isTime(call, 1)) {
            boolean months = call.node().getType().getSqlTypeName().isYearMonth();
            return between(call, 1, 0, months ? DatePart.MONTH : DatePart.NANOSECOND);
        }
        int time = isTime(call, 0) ? 0 : 1;
        if (!call.isInterval(1 - time)) {
            throw call.refuse("Only an interval can be added to a time. Write, say, INTERVAL '5' SECOND.");
        }
        DatePart unit = call.sqlType(1 - time).isYearMonth() ? DatePart.MONTH : DatePart.NANOSECOND;
        return move(call, time, call.integer(1 - time), sign, unit);
    }

    static Value add(BoundCall call) {
        return move(call, 2, call.integer(1), 1, DatePart.named(call.keyword(0)));
    }

    static Value difference(BoundCall call) {
        return between(call, 1, 2, DatePart.named(call.keyword(0)));
    }

    private static Value move(BoundCall call, int index, Value count, int sign, DatePart unit) {
        long step = sign * unit.length();
        if (call.sqlType(index) == SqlTypeName.TIME) {
            Value time = call.get(index);
            long nanos = sign * unit.nanos;
            Formula aroundTheClock =
                    out -> out.word = Months.timeOf(time.word + Months.timeOf(CheckedTime.multiply(count.word, nanos)));
            return Value.of(time.type, time, count, aroundTheClock);
        }
        Value time = call.timestamp(index);
        if (!unit.isCalendar() && call.sqlType(index) != SqlTypeName.DATE) {
            Formula later = out -> out.word = CheckedTime.add(time.word, CheckedTime.multiply(count.word, step));
            return Value.of(time.type, time, count, later);
        }
        LocalClock clock = call.clock();
        return Value.of(time.type, time, count, out -> {
            long local = clock.toLocal(time.word);
            long amount = CheckedTime.multiply(count.word, step);
            out.word = amount == 0
                    ? time.word
                    : clock.toInstant(unit.months > 0 ? Months.add(local, amount) : CheckedTime.add(local, amount));
        });
    }

    private static Value between(BoundCall call, int fromIndex, int toIndex, DatePart unit) {
        boolean timesOfDay = call.sqlType(fromIndex) == SqlTypeName.TIME && call.sqlType(toIndex) == SqlTypeName.TIME;
        Value from = timesOfDay ? call.get(fromIndex) : call.timestamp(fromIndex);
        Value to = timesOfDay ? call.get(toIndex) : call.timestamp(toIndex);
        boolean dates = call.sqlType(fromIndex) == SqlTypeName.DATE && call.sqlType(toIndex) == SqlTypeName.DATE;
        if (!unit.isCalendar() && !dates) {
            Formula elapsed = out -> out.word = CheckedTime.subtract(to.word, from.word) / unit.nanos;
            return Value.of(ColumnType.INT64, from, to, elapsed);
        }
        LocalClock clock = call.clock();
        return Value.of(ColumnType.INT64, from, to, out -> {
            long start = clock.toLocal(from.word);
            long end = clock.toLocal(to.word);
            out.word = unit.months > 0
                    ? Months.between(start, end) / unit.months
                    : CheckedTime.subtract(end, start) / unit.nanos;
        });
    }

    /** A product or quotient, cut to whole nanoseconds or months if it is an interval. */
    static Value scaled(BoundCall call, Value result) {
        return SqlTypeUtil.isInterval(call.node().getType()) ? whole(call, result, 1) : result;
    }

    /** A number as so many of the last unit of the call's interval type. */
    static Value toInterval(BoundCall call) {
        return whole(call, call.number(0), lastUnit(call.node().getType().getSqlTypeName()));
    }

    /** An interval as a number of its last unit. */
    static Value fromInterval(BoundCall call) {
        Value interval = call.get(0);
        Decimal unit = new Decimal().set(lastUnit(call.sqlType(0)), 0);
        ColumnType type = ColumnType.decimal(ColumnType.MAX_DIGITS, 18);
        return Value.of(type, interval, out -> out.decimal.set(interval.exact()).divide(unit, 18));
    }

    private static Value whole(BoundCall call, Value number, long factor) {
        if (!SqlTypes.isExact(number.type)) {
            throw call.refuse(
                    "An interval is exact, and cannot be made from a double, as a quotient may be. Divide last, or CAST the double to DECIMAL.");
        }
        if (number.is(ColumnType.Family.INT64)) {
            return Value.of(number.type, number, out -> out.word = CheckedTime.multiply(number.word, factor));
        }
        return Value.of(ColumnType.INT64, number, out -> {
            out.decimal.set(factor, 0).multiply(number.exact()).round(0, RoundingMode.DOWN);
            out.settle();
        });
    }

    private static long lastUnit(SqlTypeName interval) {
        return DatePart.named(interval.getEndUnit().name()).length();
    }
}
