package io.millrace.internal.stage;

import io.millrace.internal.operator.Input;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Plan;
import java.util.List;

/**
 * Merges the workers' queues into the one order, as a stream. It needs only the first record of each, and a worker
 * whose queue is empty is never waiting for the collector, so queues of any size cannot deadlock.
 */
public final class Merge {
    private final OutputQueue.Head[] heads;
    private final Arrivals arrivals;
    private final int mostPerStep;

    /** What a call has achieved. */
    public enum Progress {
        NONE,
        SOME,
        EVENT_ENDED
    }

    /** Takes the collector's stage, and its input at the end of each edge. */
    public Merge(List<OutputQueue.Head> heads, Stage stage, List<Plan.Edge> crossings, List<Input> inputs) {
        this.heads = heads.toArray(OutputQueue.Head[]::new);
        arrivals = new Arrivals(stage, crossings, inputs);
        mostPerStep = stage.traffic().capacity();
    }

    /** Delivers results until the event in hand has ended, a worker is behind, or a batch is full. */
    public Progress step() {
        Progress progress = gather();
        if (progress != Progress.NONE) {
            arrivals.load();
            for (OutputQueue.Head head : heads) {
                head.release();
            }
            arrivals.flush();
        }
        return progress;
    }

    private Progress gather() {
        for (int gathered = 0; gathered < mostPerStep; gathered++) {
            OutputQueue.Head first = heads[0];
            for (OutputQueue.Head head : heads) {
                if (head.isEmpty()) {
                    return gathered == 0 ? Progress.NONE : Progress.SOME;
                }
                if (!head.equals(first) && head.comesBefore(first)) {
                    first = head;
                }
            }
            if (first.isAtEndOfEvent()) {
                for (OutputQueue.Head head : heads) {
                    head.remove();
                }
                return Progress.EVENT_ENDED;
            }
            first.deliver(arrivals);
        }
        return Progress.SOME;
    }
}
