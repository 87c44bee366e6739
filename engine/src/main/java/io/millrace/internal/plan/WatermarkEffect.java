package io.millrace.internal.plan;

/** What an operator's results owe to watermarks that make no row late, compared with a run whose only watermark is the end. */
public enum WatermarkEffect {
    /** Nothing. Each result leaves with its row, or at the end. */
    NONE,
    /** When they leave, but neither their values nor their order. */
    TIMING,
    /** Also the order of the keys whose windows close together. */
    KEY_ORDER,
    /** Their values, their times or any part of their order. */
    RESULTS
}
