package io.millrace.internal.stage;

import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges the workers' output queues into the total order of results, as they fill. It needs only the first batch of each, and a
 * worker whose queue is empty is never waiting for the collector, so queues of any size cannot deadlock.
 */
public final class OutputMerger {
    private final OutputQueue.Head[] heads;
    private final OperatorInput[] inputs;
    private final CollectorBatcher batcher;

    /** Each worker's next batch of the current event, if it has one. */
    private final @Nullable QueuedBatch[] firsts;

    private long event;

    /** What a call has achieved. */
    public enum Progress {
        NONE,
        SOME,
        EVENT_ENDED
    }

    /** {@code inputs} has the collector's input at the end of each of the crossing edges. */
    public OutputMerger(
            List<OutputQueue.Head> heads, Stage stage, List<Plan.Edge> crossings, List<OperatorInput> inputs) {
        this.heads = heads.toArray(OutputQueue.Head[]::new);
        this.inputs = inputs.toArray(OperatorInput[]::new);
        batcher = new CollectorBatcher(stage, heads.size(), crossings, inputs);
        firsts = new QueuedBatch[heads.size()];
    }

    /** Unless a worker is behind, delivers results until one worker's batch is used up, or ends the current event. */
    public Progress step() {
        int contenders = 0;
        int last = 0;
        for (int worker = 0; worker < heads.length; worker++) {
            if (!heads[worker].isReady(event)) {
                return Progress.NONE;
            }
            firsts[worker] = heads[worker].first(event);
            if (firsts[worker] != null) {
                contenders++;
                last = worker;
            }
        }
        QueuedBatch only = firsts[last];
        if (only == null) {
            event++;
            return Progress.EVENT_ENDED;
        }
        if (contenders == 1 && only.isUnread()) {
            inputs[only.edge()].accept(only.batch());
            heads[last].remove();
        } else {
            int usedUp = mergeUntilOneEnds(last, only);
            batcher.load();
            heads[usedUp].remove();
            batcher.flush();
        }
        return Progress.SOME;
    }

    /** Merges until one worker's batch is used up, and returns that worker. It is given the last worker that has a batch. */
    private int mergeUntilOneEnds(int lastWorker, QueuedBatch lastBatch) {
        while (true) {
            int worker = lastWorker;
            QueuedBatch first = lastBatch;
            for (int other = lastWorker - 1; other >= 0; other--) {
                QueuedBatch batch = firsts[other];
                if (batch != null && !first.comesBefore(batch)) {
                    worker = other;
                    first = batch;
                }
            }
            batcher.take(worker, first);
            if (first.isRead()) {
                return worker;
            }
        }
    }
}
