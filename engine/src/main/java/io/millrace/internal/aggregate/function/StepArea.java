package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.number.Words;
import io.millrace.internal.state.memory.Memory;

/**
 * Sums up values in time order, of which each holds until the next. A <em>summary</em> has the area under those steps from the
 * first time to the last, and all zeroes is one of no values.
 *
 * <pre>
 * | 1 once it has a value | first time | last time | last value (two words) | area: an exact total, or a double |
 * </pre>
 */
record StepArea(NumberColumn value, ExactTotal area) {
    private static final int SEEN = 0;
    private static final int FIRST_TIME = 8;
    private static final int LAST_TIME = 16;
    private static final int LOW = 24;
    private static final int HIGH = 32;
    private static final int AREA = 40;

    /** One for the span that a value is multiplied by, and two that an exact total needs beyond its terms. */
    private static final int MORE_WORDS = 3;

    static StepArea of(NumberColumn value) {
        return new StepArea(
                value, new ExactTotal(AREA, value.isFloat() ? 1 : value.words() + MORE_WORDS, value.scale()));
    }

    int bytes() {
        return AREA + area.words() * Long.BYTES;
    }

    boolean isEmpty(long summary) {
        return Memory.getLong(summary + SEEN) == 0;
    }

    /** Adds a value that is no earlier than the last. */
    void add(long summary, long time, long high, long low, Workspace workspace) {
        if (isEmpty(summary)) {
            Memory.putLong(summary + SEEN, 1);
            Memory.putLong(summary + FIRST_TIME, time);
            Memory.putLong(summary + LAST_TIME, time);
        }
        holdUntil(summary, time, workspace);
        Memory.putLong(summary + LOW, low);
        Memory.putLong(summary + HIGH, high);
    }

    /** Adds the values of a summary that begins no earlier than this one ends. */
    void append(long summary, long later, Workspace workspace) {
        if (isEmpty(summary)) {
            Memory.copyWords(later, summary, bytes());
        } else if (!isEmpty(later)) {
            holdUntil(summary, Memory.getLong(later + FIRST_TIME), workspace);
            Memory.copyWords(later + LAST_TIME, summary + LAST_TIME, AREA - LAST_TIME);
            if (value.isFloat()) {
                Memory.putDouble(summary + AREA, floatArea(summary) + floatArea(later));
            } else {
                area.merge(summary, later);
            }
        }
    }

    /**
     * Lets the last value hold until an end, and returns the unsigned nanoseconds that the area then covers. If no time has
     * passed, the last value counts for one. The summary takes no more values.
     */
    long finish(long summary, long end, Workspace workspace) {
        holdUntil(summary, end, workspace);
        long nanos = Memory.getLong(summary + LAST_TIME) - Memory.getLong(summary + FIRST_TIME);
        if (nanos != 0) {
            return nanos;
        }
        hold(summary, 1, workspace);
        return 1;
    }

    double floatArea(long summary) {
        return Memory.getDouble(summary + AREA);
    }

    static double unsignedToDouble(long nanos) {
        return nanos >= 0 ? (double) nanos : 0x1p64 + (double) nanos;
    }

    private void holdUntil(long summary, long time, Workspace workspace) {
        long last = Memory.getLong(summary + LAST_TIME);
        if (time > last) {
            hold(summary, time - last, workspace);
            Memory.putLong(summary + LAST_TIME, time);
        }
    }

    /** The span is unsigned, since two times may be over 292 years apart. */
    private void hold(long summary, long nanos, Workspace workspace) {
        long low = Memory.getLong(summary + LOW);
        long high = Memory.getLong(summary + HIGH);
        if (value.isFloat()) {
            Memory.putDouble(
                    summary + AREA, floatArea(summary) + Double.longBitsToDouble(low) * unsignedToDouble(nanos));
        } else if (!value.isDecfloat() && Words.fitsWord(high, low) && nanos >= 0) {
            area.add(summary, 0, Math.multiplyHigh(low, nanos), low * nanos);
        } else {
            area.add(
                    summary,
                    value.load(high, low, workspace.left())
                            .multiply(workspace.right().set(0, nanos)));
        }
    }
}
