package io.millrace.connectors.spelling;

/** What a bid or an ask of 0 is. */
public enum ZeroSide {
    /** It stands for an empty cell. */
    EMPTY,
    /** It is a price like any other. */
    PRICE
}
