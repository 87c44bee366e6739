package io.millrace.internal.batch;

/** A filter or mapper in which a division by zero gives null. The engine counts the rows in which that happens, and warns of them. */
public interface Dividing {
    /** Whether it has a division at all. */
    boolean divides();

    /** The rows that it has divided by zero in since this was last called. */
    long takeZeroDivisions();
}
