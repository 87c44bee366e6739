package io.millrace.extension;

import io.millrace.row.Row;

/**
 * Your own logic for the rows and timers of a key, which a {@code Processor} adds to a pipeline. Calls for one key never overlap, but those
 * for different keys may run on several workers at once. Whatever it throws stops the engine.
 *
 * <p>It is called again in recovery and replay, so what it does must follow from its arguments alone. Keep whatever must outlast a call in
 * the context's state, and read no clock but the context's.
 *
 * <pre>{@code
 * KeyedFunction firstOfEachKey = (row, context) -> {
 *     if (context.value("seen").get() == null) {
 *         context.value("seen").set(row);
 *         context.emit(row);
 *     }
 * };
 * }</pre>
 */
@FunctionalInterface
public interface KeyedFunction {
    /** Takes a row of the context's key. */
    void onRow(Row row, KeyContext context);

    /** Takes a timer of the context's key, with the time that it was set for. The timer is no longer set. */
    default void onTimer(long epochNanos, TimerClock clock, KeyContext context) {}

    /** The instance that one worker is to use. A function with scratch fields returns a new one. */
    default KeyedFunction forWorker() {
        return this;
    }
}
