package io.millrace;

import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.time.Duration;

/**
 * Says where a source's rows take their time from, and how they move its watermark. The watermark is the time up to which input is taken to
 * be complete; it closes windows. This class is immutable: each setting returns a changed copy, and throws {@link IllegalArgumentException}
 * for a negative span or on {@link #ingest} time.
 *
 * <p>A lane's watermark is the greatest time of its rows so far, less the {@linkplain #outOfOrder out-of-order bound}. By default a live
 * lane has a bound of one second. A bounded lane holds its watermark back until it ends, so its rows may be in any order.
 *
 * <p>A live row <em>leaps</em> if its time is ahead of its lane's greatest by over 10 s more than has really passed. A row that leaps past
 * the journal clock counts in its windows, but does not move the watermark. After three leaps in a row, the least of their times is
 * accepted.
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
     * {@linkplain Source#late Sets aside} any row whose time is more than this ahead of the journal clock, so that one bad clock cannot
     * make all other rows late. The default is a day for live lanes, and no limit for bounded ones. A span of 293 years or more means no
     * limit, and then a row that leaps past the clock moves the watermark too.
     */
    public EventTime maxAhead(Duration limit) {
        return new EventTime(ofColumn("maxAhead").maxAhead(Nanos.notNegative("limit ahead of the clock", limit)));
    }

    /**
     * Keeps every live row that leaps from moving the watermark, even if its time is in the past. Use it for a delayed feed. By default
     * that applies only to leaps past the journal clock, so that a test can send history with gaps in it.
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
