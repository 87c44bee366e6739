package io.millrace;

import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.time.Nanos;
import java.time.Duration;

/** Says when a window that is still open gives its result so far, for {@link WindowedFlow#early}. Immutable. */
public final class Trigger {
    private final UpdateRules.Early early;

    private Trigger(UpdateRules.Early early) {
        this.early = early;
    }

    /** After each row. */
    public static Trigger everyRow() {
        return everyRows(1);
    }

    /** After every so many rows of one key and window. */
    public static Trigger everyRows(long rows) {
        if (rows < 1) {
            throw new IllegalArgumentException("Early results need at least 1 row between them, not " + rows + ".");
        }
        return new Trigger(new UpdateRules.Early(rows, 0));
    }

    /** When the journal clock passes a multiple of the interval, for the windows that have had a row since the last. */
    public static Trigger every(Duration interval) {
        return new Trigger(new UpdateRules.Early(0, Nanos.positive("time between early results", interval)));
    }

    UpdateRules.Early early() {
        return early;
    }
}
