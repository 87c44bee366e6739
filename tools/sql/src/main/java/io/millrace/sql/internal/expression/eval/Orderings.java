package io.millrace.sql.internal.expression.eval;

/** The outcomes of a comparison (below, equal, above) as bits, so that an operator is a set of them: {@code <=} is {@code BELOW | EQUAL}. */
public final class Orderings {
    public static final int BELOW = 1;
    public static final int EQUAL = 2;
    public static final int ABOVE = 4;

    private Orderings() {}

    public static int complement(int orders) {
        return orders ^ (BELOW | EQUAL | ABOVE);
    }

    /** The orders in which a comparison, which is true in these, has a given result. */
    static int giving(boolean truth, int orders) {
        return truth ? orders : complement(orders);
    }

    /** The same comparison with its operands exchanged. */
    public static int mirror(int orders) {
        return ((orders & BELOW) << 2) | (orders & EQUAL) | ((orders & ABOVE) >> 2);
    }

    /** 1 if the set has the order that a sign of -1, 0 or 1 stands for, and else 0. */
    static int count(int orders, int sign) {
        return (orders >>> (sign + 1)) & 1;
    }

    /** 1 if the first is below the second, and else 0. It has no branch that could be mispredicted. */
    static int below(long first, long second) {
        long difference = first - second;
        return (int) ((difference ^ ((first ^ second) & (difference ^ first))) >>> 63);
    }

    /** -1, 0 or 1, likewise. */
    static int sign(long first, long second) {
        return below(second, first) - below(first, second);
    }

    /** An integer that orders as the double with these bits does: NaN above all, and both zeros equal. */
    static long ofDouble(long bits) {
        long negative = bits >> 63;
        return ((bits & Long.MAX_VALUE) ^ negative) - negative;
    }
}
