package io.millrace.connectors.spelling;

/** What a quote with no bid, or no ask, says of that side. */
public enum EmptySide {
    /** It is as it was. The quote is read as it is, and the job fills the side in. */
    KEEP,

    /** Nobody bids, or asks. */
    CLEAR
}
