package io.millrace.connectors.internal.pump;

import io.millrace.Engine;
import io.millrace.RowWriter;
import io.millrace.connectors.input.UnsortedHistoryException;
import io.millrace.diagnostic.Setting;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * Stops a pipe that carries old rows which are not sorted by time, since the default out-of-order bound would make most of
 * them late. The sign is a greatest time over an hour old, and ten rows in a row over a minute behind it. One thread uses it.
 */
final class UnsortedHistoryCheck {
    private static final long OLD_NANOS = TimeUnit.HOURS.toNanos(1);
    private static final long BEHIND_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int ROWS_IN_A_ROW = 10;

    /** As for the watermark, a longer step ahead counts only once three rows in a row have made it. */
    private static final long LEAP_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final long MOST_ROWS_BETWEEN_LOOKS = 1 << 16;
    private static final long NONE = Long.MIN_VALUE;

    private final Engine engine;
    private final String inputName;

    /** It goes by the start of the run, so that a feed which was live is not taken for history after a weekend's pause. */
    private final long oldBefore = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - OLD_NANOS;

    private long greatest = NONE;
    private long last = NONE;
    private long beforeLast = NONE;
    private int inARow;

    // How many rows have shown it, and at which of them it next looks for late rows.
    private long signs;
    private long nextLook = 1;

    UnsortedHistoryCheck(Engine engine, String inputName) {
        this.engine = engine;
        this.inputName = inputName;
    }

    /**
     * Takes the time of a row that has been appended.
     *
     * @throws UnsortedHistoryException if the pipe is such history, and the job has lost a row to that
     */
    void check(long time, long line, RowWriter writer) {
        boolean isBehind = time < greatest && Long.compareUnsigned(greatest - time, BEHIND_NANOS) > 0;
        inARow = isBehind ? Math.min(inARow + 1, ROWS_IN_A_ROW) : 0;
        if (time > greatest) {
            boolean leaps = greatest != NONE && Long.compareUnsigned(time - greatest, LEAP_NANOS) > 0;
            greatest = leaps ? Math.max(greatest, Math.min(time, Math.min(last, beforeLast))) : time;
        }
        beforeLast = last;
        last = time;
        if (inARow == ROWS_IN_A_ROW && ++signs == nextLook) {
            nextLook += Math.min(signs, MOST_ROWS_BETWEEN_LOOKS);
            if (greatest < oldBefore && hasLostRows(writer)) {
                throw new UnsortedHistoryException(
                        "{} is history that is not sorted by time: at line {}, {} rows in a row lie over a minute behind {}, and a pipe's rows may lag by only "
                                + "1s. Name the file in place of the pipe, since a file may be in any order; or give {} with the span of its times, as in {}.",
                        inputName,
                        line,
                        ROWS_IN_A_ROW,
                        Instant.EPOCH.plusNanos(greatest),
                        Setting.OUT_OF_ORDER,
                        Setting.OUT_OF_ORDER.to("1d"));
            }
        }
    }

    /** A job that only filters, or whose windows are long, has the right results in any order. */
    private boolean hasLostRows(RowWriter writer) {
        writer.flush();
        engine.drain();
        return engine.stats().late() + engine.stats().partlyLate() > 0;
    }
}
