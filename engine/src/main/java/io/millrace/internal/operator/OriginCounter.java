package io.millrace.internal.operator;

/**
 * Numbers the rows that reach one operator, in the order of arrival. That number is the row's {@linkplain ResultOrder origin}. Every
 * worker gives a row the same number.
 */
public final class OriginCounter {
    /** The last number given, which the stage saves and restores. */
    long last;

    /** Numbers some rows, and returns the first number. */
    public long take(int rows) {
        long first = last + 1;
        last += rows;
        return first;
    }
}
