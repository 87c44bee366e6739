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

/** Copies the merged rows and watermarks of several workers into batches for the collector. Rows are copied a column at a time. */
final class CollectorBatcher {
    private final OperatorOutputs outputs;
    private final OperatorOutput[] edges;

    // The rows of one edge that have yet to be copied: each worker's batch, and by position each row's worker and its
    // position there.
    private final @Nullable Batch[] sources;
    private final int[] workers;
    private final int[] positions;
    private int edgeInHand;
    private int from;
    private int to;

    /** {@code inputs} has the collector's input at the end of each of the crossing edges. */
    CollectorBatcher(Stage stage, int workerCount, List<Plan.Edge> crossings, List<OperatorInput> inputs) {
        outputs = new OperatorOutputs(stage);
        edges = IntStream.range(0, inputs.size())
                .mapToObj(i -> outputs.add(crossings.get(i).from().layout(), inputs.get(i), null))
                .toArray(OperatorOutput[]::new);
        sources = new Batch[workerCount];
        workers = new int[stage.rounds().capacity()];
        positions = new int[workers.length];
    }

    /** Takes the next item of a worker's batch, which must stay as it is until {@link #load}. */
    void take(int worker, QueuedBatch queued) {
        if (queued.edge() != edgeInHand) {
            // Turning to another edge passes on the batch of the last.
            load();
            edgeInHand = queued.edge();
        }
        OperatorOutput output = edges[edgeInHand];
        if (queued.isAtWatermark()) {
            output.watermark(queued.takeWatermark());
            return;
        }
        if (output.isFull()) {
            load();
        }
        int position = output.reserve();
        from = from == to ? position : from;
        to = position + 1;
        if (sources[worker] == null) {
            sources[worker] = queued.batch();
        }
        int row = queued.takeRow();
        workers[position] = worker;
        positions[position] = row;
        Timeline timeline = queued.batch().timeline();
        output.emit(timeline.times()[row], timeline.kind(row));
    }

    /** Copies the rows that it has taken. */
    void load() {
        if (from < to) {
            edges[edgeInHand].batch().interleave(sources, workers, positions, from, to);
            Arrays.fill(sources, null);
            from = to;
        }
    }

    /** Called after {@link #load}. */
    void flush() {
        outputs.flush();
    }
}
