package io.millrace.internal.time;

/**
 * Where a time falls among tumbling windows. A window holds the times from its {@link #start} up to its {@link #end} at which
 * the grid {@linkplain #isOpen is open}, and closes when the watermark reaches that end. That is also so of windows that are
 * {@linkplain ClosedRightGrid closed on the right}, whose results show other bounds.
 *
 * <p>Windows never overlap, and their bounds stop at the ends of time rather than wrap. A grid may remember its last answer, so
 * it is for one thread. Its calls allocate nothing.
 */
public interface Grid {
    /** The start of the first window that ends after a time. It is after that time if the market is shut until then. */
    long start(long time);

    /** The least end after a time, which must be before {@link Nanos#END}. */
    long end(long time);

    /** Whether a row of this time is in a window. If not, it is outside a calendar's hours and counts as filtered. */
    default boolean isOpen(long time) {
        return true;
    }
}
