package io.millrace.sql.internal.expression.time;

import java.util.function.LongUnaryOperator;

/** The fields of a local time, such as its month. */
public final class LocalFields {
    private LocalFields() {}

    /** The field that EXTRACT knows by a name. */
    public static LongUnaryOperator named(String name) {
        return switch (name) {
            case "YEAR" -> ofDay(day -> Months.monthOf(day) / 12);
            case "QUARTER" -> ofDay(day -> Months.monthOf(day) % 12 / 3 + 1L);
            case "MONTH" -> ofDay(day -> Months.monthOf(day) % 12 + 1L);
            case "DAY" -> ofDay(day -> day - Months.firstDay(Months.monthOf(day)) + 1);
            case "DOY", "DAYOFYEAR" -> ofDay(day -> Months.intoYear(day) + 1);
            case "DOW", "DAYOFWEEK" -> ofDay(day -> Months.weekday(day + 1) + 1L);
            case "ISODOW" -> ofDay(day -> Months.weekday(day) + 1L);
            case "WEEK" -> ofDay(day -> Months.intoYear(thursday(day)) / 7 + 1);
            case "ISOYEAR" -> ofDay(day -> Months.monthOf(thursday(day)) / 12);
            case "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND" -> {
                DatePart unit = DatePart.named(name);
                long cycle = cycle(unit);
                yield local -> Math.floorMod(local, cycle) / unit.nanos;
            }
            default ->
                throw new IllegalArgumentException("EXTRACT has no field " + name + ". Use YEAR, QUARTER, MONTH,"
                        + " WEEK, DAY, DOY, DOW, ISODOW, ISOYEAR, EPOCH, or a unit from HOUR to NANOSECOND.");
        };
    }

    /** The span of local time through which a field that {@link #named} knows stays the same. */
    public static long grain(String name) {
        return switch (name) {
            case "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND" -> DatePart.named(name).nanos;
            default -> DatePart.DAY.nanos;
        };
    }

    private static LongUnaryOperator ofDay(LongUnaryOperator field) {
        return local -> field.applyAsLong(Months.dayOf(local));
    }

    /** An ISO week belongs to the year of its Thursday. */
    private static long thursday(long day) {
        return day - Months.weekday(day) + 3;
    }

    /** The span after which a field of the time of day starts again. */
    public static long cycle(DatePart unit) {
        return (unit == DatePart.HOUR ? DatePart.DAY : unit == DatePart.MINUTE ? DatePart.HOUR : DatePart.MINUTE).nanos;
    }
}
