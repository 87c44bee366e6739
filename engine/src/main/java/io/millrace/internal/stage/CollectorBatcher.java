package io.millrace.internal.stage;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.OperatorOutputs;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers the items of several workers' batches into batches for the collector. Rows are copied a column at a time. */
final class CollectorBatcher {
    private final OperatorOutputs outlets;
    private final OperatorOutput[] edges;

    // The rows of one edge that have yet to be copied: each worker's batch, and by position each row's worker and its
    // position there.
    private final @Nullable Batch[] sources;
    private final int[] workers;
    private final int[] positions;
    private int edgeInHand;
    private int from;
    private int to;

    /** Takes the collector's stage, and its input at the end of each edge. */
    CollectorBatcher(Stage stage, int workerCount, List<Plan.Edge> crossings, List<OperatorInput> inputs) {
        outlets = new OperatorOutputs(stage);
        edges = IntStream.range(0, inputs.size())
                .mapToObj(i -> outlets.add(crossings.get(i).from().layout(), inputs.get(i), null))
                .toArray(OperatorOutput[]::new);
        sources = new Batch[workerCount];
        workers = new int[stage.traffic().capacity()];
        positions = new int[workers.length];
    }

    /** Takes the next item of a worker's batch, which must stay as it is until {@link #load}. */
    void take(int worker, QueuedBatch queued) {
        if (queued.edge() != edgeInHand) {
            // Turning to another edge hands on the batch of the last.
            load();
            edgeInHand = queued.edge();
        }
        OperatorOutput outlet = edges[edgeInHand];
        if (queued.isAtWatermark()) {
            outlet.watermark(queued.takeWatermark());
            return;
        }
        if (outlet.isFull()) {
            load();
        }
        int position = outlet.reserve();
        from = from == to ? position : from;
        to = position + 1;
        if (sources[worker] == null) {
            sources[worker] = queued.batch();
        }
        int row = queued.takeRow();
        workers[position] = worker;
        positions[position] = row;
        Timeline timeline = queued.batch().timeline();
        outlet.emit(timeline.times()[row], timeline.kind(row));
    }

    /** Copies the rows that it has taken. */
    void load() {
        if (from < to) {
            edges[edgeInHand].batch().interleave(sources, workers, positions, from, to);
            Arrays.fill(sources, null);
            from = to;
        }
    }

    /** Comes after {@link #load}. */
    void flush() {
        outlets.flush();
    }
}
