package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.row.Kind;

/** Keeps the best few rows in a blob, as a binary heap with the worst of them at the root. */
final class RowHeap {
    private final Ranking ranking;
    private final RowLayout layout;
    private final int rowBytes;
    private final int capacity;
    private final Blobs blobs;
    private final long spare;

    RowHeap(OperatorContext context, Operation.Top top, Blobs blobs) {
        this.ranking = new Ranking(context, top);
        this.layout = context.node().input().layout();
        this.rowBytes = layout.rowBytes();
        this.capacity = top.count();
        this.blobs = blobs;
        this.spare = context.scratch(layout.paddedBytes());
    }

    void offer(long handle, long row) {
        int size = size(handle);
        if (size < capacity) {
            siftUp(blobs.resize(handle, Math.multiplyExact(size + 1, rowBytes)), size, row);
        } else if (ranking.beats(row, blobs.address(handle))) {
            siftDown(blobs.address(handle), size, row);
        }
    }

    /** The index after those of a range of a batch's positions that it is sure to refuse. It may stop early. */
    int endOfRefused(long handle, Batch batch, int[] rows, int from, int to) {
        return size(handle) < capacity ? from : ranking.endOfOutranked(blobs.address(handle), batch, rows, from, to);
    }

    int size(long handle) {
        return blobs.length(handle) / rowBytes;
    }

    /** Puts the rows in the order of their ranks, after which the blob is no longer a heap. */
    void sort(long handle) {
        long rows = blobs.address(handle);
        int size = size(handle);
        for (int last = size - 1; last > 0; last--) {
            layout.copy(at(rows, last), spare);
            layout.copy(rows, at(rows, last));
            siftDown(rows, last, spare);
        }
    }

    /** Emits sorted rows, other than the first few. */
    void emit(long handle, int skipped, long time, Kind kind) {
        for (int i = skipped; i < size(handle); i++) {
            ranking.emit(at(blobs.address(handle), i), i + 1, time, kind);
        }
    }

    private void siftUp(long rows, int from, long row) {
        int hole = from;
        while (hole > 0 && ranking.beats(at(rows, (hole - 1) / 2), row)) {
            layout.copy(at(rows, (hole - 1) / 2), at(rows, hole));
            hole = (hole - 1) / 2;
        }
        layout.copy(row, at(rows, hole));
    }

    /** Puts a row in place of the root. */
    private void siftDown(long rows, int size, long row) {
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size && ranking.beats(at(rows, child), at(rows, child + 1))) {
                child++;
            }
            if (!ranking.beats(row, at(rows, child))) {
                break;
            }
            layout.copy(at(rows, child), at(rows, hole));
            hole = child;
        }
        layout.copy(row, at(rows, hole));
    }

    private long at(long rows, int index) {
        return rows + (long) index * rowBytes;
    }
}
