package io.millrace.internal.stage;

import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.Input;
import io.millrace.internal.operator.Outlet;
import io.millrace.internal.operator.Outlets;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Plan;
import io.millrace.row.Kind;
import java.util.List;
import java.util.stream.IntStream;

/** Gathers what comes from the workers into batches for the collector. Rows are read from the queues a column at a time. */
final class Arrivals {
    private final Outlets outlets;
    private final Outlet[] edges;
    private final RowCodec[] codecs;

    // The rows of one edge that have yet to be read: the address of each, by position.
    private final long[] rows;
    private int edgeInHand;
    private int from;
    private int to;

    /** Takes the collector's stage, and its input at the end of each edge. */
    Arrivals(Stage stage, List<Plan.Edge> crossings, List<Input> inputs) {
        outlets = new Outlets(stage);
        edges = IntStream.range(0, inputs.size())
                .mapToObj(i -> outlets.add(crossings.get(i).from().layout(), inputs.get(i), null))
                .toArray(Outlet[]::new);
        codecs = crossings.stream()
                .map(edge -> new RowCodec(edge.from().layout()))
                .toArray(RowCodec[]::new);
        rows = new long[stage.traffic().capacity()];
    }

    /** Takes a row in the form that it has in state, which must stay where it is until {@link #load}. */
    void row(int edge, long row, long time, Kind kind) {
        Outlet outlet = turnTo(edge);
        if (outlet.isFull()) {
            load();
        }
        int position = outlet.reserve();
        from = from == to ? position : from;
        to = position + 1;
        rows[position] = row;
        outlet.emit(time, kind);
    }

    void watermark(int edge, long watermark) {
        turnTo(edge).watermark(watermark);
    }

    /** Turning to another edge hands on the batch of the last. */
    private Outlet turnTo(int edge) {
        if (edge != edgeInHand) {
            load();
            edgeInHand = edge;
        }
        return edges[edge];
    }

    /** Reads the rows that it has taken. */
    void load() {
        if (from < to) {
            codecs[edgeInHand].loadAll(rows, edges[edgeInHand].batch(), from, to);
            from = to;
        }
    }

    /** Comes after {@link #load}. */
    void flush() {
        outlets.flush();
    }
}
