package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.time.CheckedTime;
import io.millrace.sql.internal.expression.time.DatePart;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.internal.type.TypeRules;
import java.math.RoundingMode;

/** Between timestamps and counts of time since 1970. */
final class EpochTimes {
    private EpochTimes() {}

    static Value seconds(BoundCall call) {
        Value time = call.isInterval(0) && !call.sqlType(0).isYearMonth() ? call.get(0) : call.instant(0);
        Decimal seconds = new Decimal();
        return Value.of(
                ColumnType.FLOAT64,
                time,
                out -> out.real = seconds.set(time.word, TypeRules.TIME_DIGITS).toDouble());
    }

    static Value whole(BoundCall call, DatePart unit) {
        if (SqlTypes.isNumber(call.get(0).type) && !call.isInterval(0)) {
            throw call.refuse(call.name() + " takes a timestamp. To make one of a number, write TO_TIMESTAMP(n / "
                    + DatePart.SECOND.nanos / unit.nanos + ".0).");
        }
        Value time = call.isInterval(0) && !call.sqlType(0).isYearMonth() ? call.get(0) : call.instant(0);
        return Value.of(ColumnType.INT64, time, out -> out.word = Math.floorDiv(time.word, unit.nanos));
    }

    /** Of text, as in Flink, or of seconds, as in DuckDB. A double has too few digits for more than microseconds. */
    static Value toTimestamp(BoundCall call) {
        if (!SqlTypes.isNumber(call.get(0).type)) {
            return call.instant(0);
        }
        Value seconds = call.get(0);
        if (seconds.is(ColumnType.Family.FLOAT64)) {
            return Value.of(ColumnType.TIMESTAMP, seconds, out -> {
                if (Double.isNaN(seconds.real)) {
                    throw new ArithmeticException("NaN is no time. Test for it with ISNAN.");
                }
                out.word = CheckedTime.multiply(Math.round(seconds.real * 1e6), DatePart.MICROSECOND.nanos);
            });
        }
        Decimal nanos = new Decimal();
        return Value.of(ColumnType.TIMESTAMP, seconds, out -> {
            nanos.set(seconds.exact()).round(TypeRules.TIME_DIGITS, RoundingMode.HALF_UP);
            if (!nanos.tryRescale(TypeRules.TIME_DIGITS) || nanos.high() != nanos.low() >> 63) {
                throw new ArithmeticException(seconds.exact()
                        + " seconds are beyond the years 1678 to 2261. If they are milliseconds, divide by 1000.0.");
            }
            out.word = nanos.low();
        });
    }
}
