package io.millrace.internal.operator;

import io.millrace.internal.time.Nanos;

/**
 * An operator's current position in the total order of results, as (step, time, origin). That order is the one that results would
 * have if each row and watermark went by itself, depth first, through the whole plan.
 *
 * <p>A <em>step</em> names an event that every worker meets: a row or watermark of a source's batch, and then how far it has
 * come. Each input {@linkplain OperatorInput#steps reserves} a range of them, so workers agree on steps without counting. Steps begin anew in each {@linkplain BatchRounds#round round}. A row's
 * step has results on one worker only. A watermark's has them on all, and there each comes from a timer: workers fire timers
 * by time and origin, so merging their results by the same gives the order that a single worker would have had.
 *
 * <p>An <em>origin</em> numbers the row that began a piece of state, by its arrival at an operator. Results hand theirs on to
 * the next operator of the same key, so two keys never share one.
 */
public final class ResultOrder {
    /** The most steps that an operator takes for one event, before it passes on a watermark. */
    public static final int OWN_STEPS = 8;

    private long step;
    private long watermarkStep;
    private long time;
    private long origin;

    /** Moves to the watermark of a step. */
    public void begin(long eventStep) {
        begin(eventStep, Nanos.BEGINNING, 0);
    }

    /** Moves to a row. */
    public void begin(long eventStep, long timerTime, long rowOrigin) {
        step = eventStep;
        watermarkStep = eventStep + OWN_STEPS;
        time = timerTime;
        origin = rowOrigin;
    }

    /** Begins another phase of the current event, whose results follow all those of the last. */
    public void nextStep() {
        step++;
    }

    /** Notes that what follows comes from this timer. */
    public void firing(long timerTime, long timerOrigin) {
        time = timerTime;
        origin = timerOrigin;
    }

    /** The step for a watermark that is handed to an input which reserves this many. */
    long takeWatermarkStep(long steps) {
        long taken = watermarkStep;
        watermarkStep += steps;
        return taken;
    }

    public long step() {
        return step;
    }

    long time() {
        return time;
    }

    public long origin() {
        return origin;
    }
}
