package io.millrace.internal.operator.over;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.Kind;
import io.millrace.row.Schema;

/**
 * The aggregates of one frame. Its rows are in two parts. The back has one state, to which rows are added as they enter. The front has a
 * state for each of its rows, which covers the front from that row on. When the front is used up, the back becomes the front. So a row is
 * added at most twice however long the frame is, and nothing is subtracted.
 */
final class FrameAggregates implements ColumnWriter {
    private static final int BLOCK_ROWS = 128;

    private final SortedPartition rows;
    private final FrameBounds bounds;
    private final Accumulator accumulator;
    private final int stateBytes;
    private final long back;
    private final long whole;
    private final NativeBuffer front;
    private final int[] columns;
    /** The results for the frame as it last was. */
    private final Batch latest;
    /** The rows from {@link #blockFrom} on, as columns. */
    private final Batch block;

    private long blockFrom;
    // The front is the rows from `from` to `middle`, with the last one's state first. The back goes on to `to`.
    private long from;
    private long middle;
    private long to;

    FrameAggregates(OperatorContext context, SortedPartition rows, FrameBounds bounds, AggregateSet set, Blobs blobs) {
        this.rows = rows;
        this.bounds = bounds;
        Schema.Builder own = Schema.builder();
        set.forEachResult(own::column);
        Schema results = own.build();
        accumulator = set.instantiate(results, blobs, context::scratch);
        stateBytes = set.stateBytes();
        back = context.scratch(stateBytes);
        whole = context.scratch(stateBytes);
        front = context.stage().scratch(context.node(), stateBytes);
        columns = set.names().stream()
                .mapToInt(name -> context.node().schema().column(name).index())
                .toArray();
        latest = new Batch(results, 1, new Timeline(1));
        block = new Batch(context.node().input().schema(), BLOCK_ROWS, new Timeline(BLOCK_ROWS));
    }

    @Override
    public void write(Batch results, int position) {
        bounds.advance();
        if (rows.index() == 0) {
            blockFrom = -1;
        }
        if (rows.index() == 0 || bounds.from() != from || bounds.to() != to) {
            slide(bounds.from(), bounds.to());
            compute();
        }
        for (int i = 0; i < columns.length; i++) {
            results.column(columns[i]).copy(position, latest.column(i), 0);
        }
        if (rows.index() == rows.size() - 1) {
            dropFrontBefore(middle);
            accumulator.clear(back);
            from = 0;
            middle = 0;
            to = 0;
        }
    }

    private void slide(long newFrom, long newTo) {
        dropFrontBefore(Math.min(newFrom, middle));
        if (newFrom > middle) {
            accumulator.clear(back);
            from = newFrom;
            middle = newTo;
            to = newTo;
            front.ensure((middle - from) * stateBytes);
            for (long row = middle - 1; row >= from; row--) {
                add(stateOf(row), row);
                if (row + 1 < middle) {
                    accumulator.merge(stateOf(row), stateOf(row + 1));
                }
            }
        }
        for (; to < newTo; to++) {
            add(back, to);
        }
    }

    private void dropFrontBefore(long row) {
        for (; from < row; from++) {
            accumulator.clear(stateOf(from));
        }
    }

    private long stateOf(long row) {
        return front.address() + (middle - 1 - row) * stateBytes;
    }

    private void compute() {
        latest.clearColumns();
        if (from == middle) {
            accumulator.write(back, latest, 0);
        } else {
            accumulator.set(whole, stateOf(from));
            accumulator.merge(whole, back);
            accumulator.write(whole, latest, 0);
            accumulator.clear(whole);
        }
    }

    private void add(long state, long row) {
        long first = row - row % BLOCK_ROWS;
        if (first != blockFrom) {
            load(first);
        }
        accumulator.add(state, block, (int) (row - first));
    }

    /** A row's index stands for its time, so that first and last values go by the partition's order. */
    private void load(long first) {
        int count = (int) Math.min(BLOCK_ROWS, rows.size() - first);
        block.clearColumns();
        for (int i = 0; i < count; i++) {
            rows.format.load(rows.entry(first + i), block, i);
            block.timeline().setRow(i, first + i, Kind.RESULT, 0, 0, 0);
        }
        block.selectFirst(count);
        accumulator.prepare(block);
        blockFrom = first;
    }
}
