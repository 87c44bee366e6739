package io.millrace.extension;

import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;

/**
 * Gives a {@link KeyedFunction} the state, timers and outputs of the current key. Nothing here allocates, and times are nanoseconds since
 * the epoch.
 *
 * <p>The context, and all that it gives, is valid only during the call that it was passed to, and on that thread. Later use throws {@link
 * IllegalStateException}. Asking for a state or a side output that the {@code Processor} did not declare, or emitting a row of another
 * schema, throws {@link IllegalArgumentException}.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface KeyContext {
    /** A row of the input's schema in which the key's columns are set, and the others are null. */
    Row key();

    /**
     * The event time that this call's results get. That is the row's time, or the event timer's; for a processing timer, it is the event
     * time of the call that set the timer. A timer's time is raised to the watermark that later operators have seen, so its results are
     * never late.
     */
    long time();

    /** The watermark: {@code Long.MIN_VALUE} before the first, and {@code Long.MAX_VALUE} once the input has ended. */
    long watermark();

    /** The journal clock. */
    long processingTime();

    /** The key's value that was declared under this name. */
    ValueState value(String name);

    /** The key's list that was declared under this name. */
    ListState list(String name);

    /** The key's map that was declared under this name. */
    MapState map(String name);

    /** The key's sorted map that was declared under this name. */
    SortedMapState sortedMap(String name);

    /**
     * Sets a timer, unless the key already has one for that clock and time. If the time has passed, it fires when its clock next moves.
     *
     * <p>All pending timers fire when the input ends, and timers that are set during those calls are dropped. For a function in time order,
     * they are dropped only if they are later than the last row.
     */
    void setTimer(TimerClock clock, long epochNanos);

    /** Cancels the key's timer for that clock and time, if it has one. */
    void cancelTimer(TimerClock clock, long epochNanos);

    /** Starts a result of nulls, to be filled and passed to {@link #emit(RowBuilder)}. */
    RowBuilder newResult();

    /** Starts a row of nulls for a side output, to be filled and passed to {@link #emit(String, RowBuilder)}. */
    RowBuilder newResult(String side);

    /** Gives the result that {@link #newResult()} started. */
    void emit(RowBuilder result);

    /** Gives a row of the results' schema as a result. */
    void emit(Row result);

    /**
     * Gives a result of a kind. An {@code UPDATE} replaces the earlier result with its id, and a {@code RETRACT}, which needs only the id's columns, withdraws
     * that. The result has this call's {@link #time}, so an update moves to the present.
     *
     * @throws IllegalArgumentException unless the {@code Processor} declares {@code updates}
     */
    void emit(Kind kind, RowBuilder result);

    /** Likewise, for a row of the results' schema. */
    void emit(Kind kind, Row result);

    /** Likewise at another event time, such as that of the result that is replaced, so that it stays in its window. */
    void emit(Kind kind, RowBuilder result, long epochNanos);

    /** Likewise, for a row of the results' schema. */
    void emit(Kind kind, Row result, long epochNanos);

    /** Gives a side output the row that {@link #newResult(String)} started. */
    void emit(String side, RowBuilder row);

    /** Gives a side output a row of its schema. */
    void emit(String side, Row row);
}
