package io.millrace.sql.internal.relation;

import io.millrace.Flow;
import io.millrace.extension.RowFilter;
import io.millrace.row.Row;
import io.millrace.sql.query.TableRange;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One use of a table that has a range. It lets the rows in that range through, and a join that has it on its right widens the range while it is planned. */
public final class RangedScan implements RowFilter {
    private static final Instant FIRST = Instant.EPOCH.plusNanos(Long.MIN_VALUE);
    private static final Instant LAST = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

    private final String table;
    private final Instant givenSince;
    private long since;
    private long until;

    public RangedScan(String table, TableRange range) {
        this.table = table;
        givenSince = range.since();
        since = nanos(range.since());
        until = nanos(range.until());
    }

    private static long nanos(Instant time) {
        return !time.isAfter(FIRST)
                ? Long.MIN_VALUE
                : !time.isBefore(LAST) ? Long.MAX_VALUE : time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }

    /** A scan from where this one started before it was widened. */
    public RangedScan fromSameStart() {
        return new RangedScan(table, new TableRange(givenSince, Instant.MAX));
    }

    /** The rows of a flow that it lets through. How far a join then widens it follows from that join, so the fingerprint can do without. */
    public Flow applyTo(Flow rows) {
        return rows.filter(this).fingerprint(since + " to " + until);
    }

    public String table() {
        return table;
    }

    public Instant since() {
        return since == Long.MIN_VALUE ? Instant.MIN : Instant.EPOCH.plusNanos(since);
    }

    public Instant until() {
        return until == Long.MAX_VALUE ? Instant.MAX : Instant.EPOCH.plusNanos(until);
    }

    /** Takes in the partners that lie from {@code low} to {@code high} after a row of the range. Without {@code low}, they may be of any age. */
    public void widen(Optional<Duration> low, Duration high) {
        since = low.isEmpty() || since == Long.MIN_VALUE
                ? Long.MIN_VALUE
                : Math.min(since, nanos(since().plus(low.get())));
        until = until == Long.MAX_VALUE ? until : Math.max(until, nanos(until().plus(high)));
    }

    @Override
    public boolean test(Row row) {
        return row.time() >= since && row.time() < until;
    }
}
