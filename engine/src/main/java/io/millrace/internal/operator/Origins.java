package io.millrace.internal.operator;

/** Numbers the rows that come to one operator, as {@link Order} says. Every worker gives a row the same number. */
final class Origins {
    private long last;

    /** Numbers some rows, and returns the first number. */
    long take(int rows) {
        long first = last + 1;
        last += rows;
        return first;
    }

    long last() {
        return last;
    }

    void continueAfter(long origin) {
        last = origin;
    }
}
