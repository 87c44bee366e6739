package io.millrace.sql.internal.expression.eval;

/** Arithmetic in 64 bits that throws on overflow, with advice in terms of SQL. */
public final class CheckedMath {
    private CheckedMath() {}

    static long add(long left, long right) {
        long sum = left + right;
        if (((left ^ sum) & (right ^ sum)) < 0) {
            throw overflow(left, "+", right);
        }
        return sum;
    }

    public static long subtract(long left, long right) {
        long difference = left - right;
        if (((left ^ right) & (left ^ difference)) < 0) {
            throw overflow(left, "-", right);
        }
        return difference;
    }

    static long multiply(long left, long right) {
        long product = left * right;
        if (Math.multiplyHigh(left, right) != product >> 63) {
            throw overflow(left, "*", right);
        }
        return product;
    }

    public static long divide(long left, long right) {

        return right == -1 ? subtract(0, left) : left / right;
    }

    private static ArithmeticException overflow(long left, String operator, long right) {
        return new ArithmeticException(left + " " + operator + " " + right + " does not fit 64 bits. CAST integers to"
                + " DECIMAL(38,0) first.");
    }
}
