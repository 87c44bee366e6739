package io.millrace;

import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.time.Duration;

/**
 * Where a source's rows take their time from, and how they move its watermark. Immutable.
 *
 * <p>A lane's watermark is its greatest time so far, less the bound. With no bound given, a bounded lane holds its
 * watermark until it ends, so that nothing is late in whatever order it is, and a live lane has a bound of one second.
 *
 * <p>A live row <em>leaps</em> if it is more than 10 s past its lane's greatest time, beyond the time that has passed since. One that leaps
 * past the journal clock counts in its windows, but moves no watermark. Three leaps in a row are believed, up to the least of them.
 */
public final class EventTime {
    private final TimeRules rules;

    private EventTime(TimeRules rules) {
        this.rules = rules;
    }

    /** Takes event time from a timestamp column, which may then never be null. */
    public static EventTime of(String column) {
        return new EventTime(TimeRules.of(column));
    }

    /**
     * Gives each row the journal clock as its time. That clock is the watermark too, so nothing is ever late, no other
     * setting applies, and the rows need no time column.
     */
    public static EventTime ingest() {
        return new EventTime(TimeRules.INGEST);
    }

    /** Lets a row be this much older than the newest before it in its lane, and still be on time. */
    public EventTime outOfOrder(Duration bound) {
        return new EventTime(ofColumn("outOfOrder").outOfOrder(Nanos.notNegative("out-of-order bound", bound)));
    }

    /**
     * Lets windows close while a live lane is quiet. Once it has been quiet for this long, it holds no other lane of its source back. When
     * all are so quiet, the watermark rises to their greatest time, less the bound, plus the time quiet.
     *
     * <p>Quiet time is journaled. It begins anew with each run, and is not counted while the lane has rows waiting or the
     * engine holds a writer back.
     */
    public EventTime idle(Duration quiet) {
        return new EventTime(ofColumn("idle").idle(Nanos.positive("idle time", quiet)));
    }

    /**
     * {@linkplain Source#late Sets aside} a row whose time is more than this ahead of the journal clock, so that one bad
     * clock cannot make all other rows late. Unless told, it is a day for live lanes, and there is no limit for bounded
     * ones. A span of 293 years or more means no limit, and then no leap is doubted for passing the clock.
     */
    public EventTime maxAhead(Duration limit) {
        return new EventTime(ofColumn("maxAhead").maxAhead(Nanos.notNegative("limit ahead of the clock", limit)));
    }

    /**
     * Doubts a live row that leaps ahead even if its time is in the past, as the command line does. Use it for a delayed feed. Without it
     * only leaps past the journal clock are doubted, so that a test can script history with gaps.
     */
    public EventTime doubtPastLeaps() {
        return new EventTime(ofColumn("doubtPastLeaps").doubtingPastLeaps());
    }

    private TimeRules ofColumn(String setting) {
        if (rules.isIngest()) {
            throw new IllegalArgumentException("Ingest time is the journal clock, so it takes no " + setting
                    + ". Leave that out, or take time from a column.");
        }
        return rules;
    }

    TimeRules rules() {
        return rules;
    }
}
