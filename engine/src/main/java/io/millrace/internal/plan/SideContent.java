package io.millrace.internal.plan;

/** What a side output of a keyed operator can hold. */
public enum SideContent {
    /** Only rows that were behind the watermark. */
    LATE_ROWS,
    /** Also rows that are set aside as they arrive, whatever the watermark. */
    INPUT_ROWS,
    /** Rows that the operator makes. */
    RESULTS
}
