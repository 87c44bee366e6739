package io.millrace.internal.time;

/**
 * The bounds of tumbling windows. The windows partition time, and their bounds stop at the ends of time rather than
 * wrap. A grid does not change once made, so any thread may use it, and its calls allocate nothing.
 */
public interface Grid {
    /** The greatest bound at or before a time. */
    long start(long time);

    /** The least bound after a time, which must be before {@link Nanos#END}. */
    long end(long time);
}
