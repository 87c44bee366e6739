package io.millrace.sql.internal.expression.time;

/** Arithmetic on nanoseconds, that throws on overflow, with a message about times. */
public final class CheckedTime {
    private CheckedTime() {}

    public static long add(long left, long right) {
        try {
            return Math.addExact(left, right);
        } catch (ArithmeticException e) {
            throw outOfRange();
        }
    }

    public static long subtract(long left, long right) {
        try {
            return Math.subtractExact(left, right);
        } catch (ArithmeticException e) {
            throw outOfRange();
        }
    }

    public static long multiply(long left, long right) {
        try {
            return Math.multiplyExact(left, right);
        } catch (ArithmeticException e) {
            throw outOfRange();
        }
    }

    private static ArithmeticException outOfRange() {
        return new ArithmeticException(
                "The time does not fit 64 bits of nanoseconds. Keep times within the years 1678 to 2261, and intervals within 292 years.");
    }
}
