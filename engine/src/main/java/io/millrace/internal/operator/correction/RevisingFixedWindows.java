package io.millrace.internal.operator.correction;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.time.Nanos;

/**
 * Tumbling and sliding windows over {@linkplain Change changes}. Without early results an open window needs only its timer, so most rows
 * touch no window at all.
 */
final class RevisingFixedWindows extends RevisingWindows {
    private final FixedWindows bounds;
    private final LateOutput outOfRange;
    private final Counter partlyLate;
    private final Counter filtered;

    RevisingFixedWindows(Setup setup, FixedWindows bounds, long horizonNanos) {
        super(setup, bounds, horizonNanos);
        this.bounds = bounds;
        outOfRange = context.lateOutput("out_of_range");
        partlyLate = context.stage().counter(node, Counter.Measure.PARTLY_LATE);
        filtered = context.stage().counter(node, Counter.Measure.FILTERED);
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        if (!bounds.isOpen(time)) {
            filtered.add(Change.of(batch, row) == Change.PUT ? 1 : 0);
        } else if (bounds.isInRange(time)) {
            super.add(batch, row, time);
        } else if (Change.of(batch, row) == Change.PUT) {
            outOfRange.setAside(batch, row);
        }
    }

    private boolean hasExpired(long start) {
        return expiry(bounds.end(start)) <= watermark;
    }

    /** The start of the first window of a time that has not expired. */
    private long firstHeld(long time) {
        return bounds.first(Math.max(time, Nanos.minus(watermark, latenessNanos)));
    }

    /** Whether a window may have been given, and so must learn of every change. */
    private boolean isFollowed(long start) {
        return early != null || bounds.end(start) <= watermark;
    }

    @Override
    boolean put(Batch batch, int row, long time) {
        long last = bounds.last(time);
        if (hasExpired(last)) {
            return false;
        }
        partlyLate.add(hasExpired(bounds.first(time)) ? 1 : 0);
        rows.put(batch, row, time);
        for (long start = firstHeld(time);
                start <= last && (rows.beganChunk() || isFollowed(start));
                start = bounds.next(start)) {
            long window = find(start);
            long end = bounds.end(start);
            rowPut(window != NONE ? window : open(start, end, end, order.origin()), batch, row);
        }
        return true;
    }

    @Override
    void hidden(long time) {
        for (long start = firstHeld(time); start <= time && isFollowed(start); start = bounds.next(start)) {
            rowHidden(find(start));
        }
    }

    @Override
    void dropped(long time) {
        for (long start = firstHeld(time); start <= time && isFollowed(start); start = bounds.next(start)) {
            rowDropped(find(start));
        }
    }

    @Override
    void expired(long window) {
        rows.removeBefore(bounds.next(start(window)));
    }

    @Override
    long windowFrom(long key, long keyHash, long leastStart) {
        for (long time = rows.firstTimeFrom(leastStart); time != Nanos.END; time = rows.firstTimeFrom(time + 1)) {
            for (long start = firstHeld(time); start <= time; start = bounds.next(start)) {
                if (start >= leastStart) {
                    return windows.peek(key, keyHash, start);
                }
            }
        }
        return NONE;
    }
}
