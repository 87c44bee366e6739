package io.millrace.jobs.spec;

/** A way to tell how busy a symbol is. */
public enum Measure {
    /** The sum of its sizes. */
    VOLUME,
    /** The sum of price times size. */
    TURNOVER,
    /** The number of its trades. */
    TRADES
}
