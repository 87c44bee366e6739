package io.millrace;

/** Whether a replay or a savepoint takes the input to have ended. */
public enum InputEnd {
    /** The input has ended, so every window is closed. */
    ENDED,
    /** More input may follow, so the last windows stay open. */
    OPEN
}
