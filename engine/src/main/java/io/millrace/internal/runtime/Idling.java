package io.millrace.internal.runtime;

/** What a thread does while it has no work. {@link Polling} and {@link Idler} carry it out. */
public enum Idling {
    SPIN,
    YIELD,
    SLEEP
}
