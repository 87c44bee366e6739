package io.millrace.internal.dispatch;

/** What a thread does while it has no work. {@link Poller} and {@link Idler} carry it out. */
public enum IdleMode {
    SPIN,
    YIELD,
    SLEEP
}
