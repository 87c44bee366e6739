package io.millrace.connectors.spelling;

/** What the numbers in the column of sizes are. */
public enum SizeMeaning {
    /** The sign is the side, so the size is the magnitude. */
    SIGNED,

    /** Each counts as it is written, with its sign. */
    NET,

    /** Each symbol's total so far. It is read as it is, and the job takes the differences. */
    RUNNING,

    /** No sizes at all, as a total over the last 24 hours is not. */
    NONE
}
