package io.millrace.internal.operator;

import org.jspecify.annotations.Nullable;

/**
 * Does a stage's long work for a checkpoint in short slices, between events and while there are none. Only the stage's thread uses it.
 * A busy thread gives the work a quarter of its time, so it ends however fast rows come.
 */
public final class Slicer {
    /** What an event that arrives at an idle thread may have to wait. */
    private static final long IDLE_SLICE_NANOS = 20_000;

    private static final long LONGEST_SLICE_NANOS = 250_000;
    private static final int EVENT_TIME_PER_SLICE_TIME = 3;

    private @Nullable Work work;
    private long lastEndNanos;

    /** Work that is done in steps of some microseconds. */
    public interface Work {
        /** Takes a step, or returns false if it has to wait for another thread, which will wake this one. */
        boolean step();

        boolean isDone();

        /** Is told how long each slice took. After the one in which it became done, it is not called again. */
        void sliceEnded(long nanos);
    }

    /** Takes work, once any before it is done. */
    public void start(Work next) {
        work = next;
        lastEndNanos = System.nanoTime();
    }

    /** Called after each event. */
    public void afterEvent() {
        if (work != null) {
            long earned = (System.nanoTime() - lastEndNanos) / EVENT_TIME_PER_SLICE_TIME;
            if (earned >= IDLE_SLICE_NANOS) {
                run(work, Math.min(earned, LONGEST_SLICE_NANOS));
            }
        }
    }

    /** Called while no event is waiting. It returns whether it did anything. */
    public boolean whileIdle() {
        return work != null && run(work, IDLE_SLICE_NANOS);
    }

    /** For a stage without a thread of its own, on which another takes a turn now and then. */
    public void takeTurn() {
        if (work != null) {
            run(work, LONGEST_SLICE_NANOS);
        }
    }

    private boolean run(Work current, long nanos) {
        long startNanos = System.nanoTime();
        boolean stepped = false;
        lastEndNanos = startNanos;
        while (lastEndNanos - startNanos < nanos && !current.isDone() && current.step()) {
            stepped = true;
            lastEndNanos = System.nanoTime();
        }
        if (current.isDone()) {
            work = null;
        }
        current.sliceEnded(lastEndNanos - startNanos);
        return stepped;
    }
}
