package io.millrace.internal.operator.correction;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.time.Nanos;

/** Global windows over {@linkplain Change changes}. One with a time to live closes once its key has had no new row for that long. */
final class RevisingGlobalWindows extends RevisingWindows {
    private final long ttlNanos;
    private final boolean alwaysEmits;

    /** A time to live of 0 is none. */
    RevisingGlobalWindows(Setup setup, long ttlNanos, long horizonNanos) {
        super(setup, (earlier, later) -> true, horizonNanos);
        this.ttlNanos = ttlNanos;
        alwaysEmits = setup.rules().fill();
    }

    @Override
    boolean put(Batch batch, int row, long time) {
        long now = Math.max(time, watermark);
        long closeTime = ttlNanos == 0 ? Nanos.END : Nanos.plus(now, ttlNanos);
        long window = find(Nanos.BEGINNING);
        if (window != NONE && closeTime(window) <= now) {
            close(window);
            expired(window);
            windows.remove(window);
            window = NONE;
        }
        if (window == NONE) {
            window = open(Nanos.BEGINNING, Nanos.END, closeTime, order.origin());
        }
        setCloseTime(window, Math.max(closeTime, closeTime(window)));
        rows.put(batch, row, time);
        rowPut(window, batch, row);
        return true;
    }

    @Override
    void hidden(long time) {
        rowHidden(find(Nanos.BEGINNING));
    }

    @Override
    void dropped(long time) {
        long window = find(Nanos.BEGINNING);
        if (alwaysEmits || rows.firstTimeFrom(Nanos.BEGINNING) != Nanos.END) {
            rowDropped(window);
            return;
        }
        // The key may never return, so nothing is kept of it.
        withdraw(window);
        if (early != null) {
            early.closed(extractor.key(), Nanos.BEGINNING);
        }
        windows.remove(window);
    }

    @Override
    protected void advance(long previousWatermark) {
        if (alwaysEmits && watermark == Nanos.END && previousWatermark != Nanos.END && find(Nanos.BEGINNING) == NONE) {
            open(Nanos.BEGINNING, Nanos.END, Nanos.END, 0);
        }
        super.advance(previousWatermark);
    }

    @Override
    void expired(long window) {
        rows.removeBefore(Nanos.END);
    }

    @Override
    long windowFrom(long key, long keyHash, long leastStart) {
        return leastStart == Nanos.BEGINNING ? windows.peek(key, keyHash, leastStart) : NONE;
    }
}
