package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/** Gathers the rows and watermarks of one of an operator's outputs into batches. */
public final class OperatorOutput {
    final OperatorInput next;

    private final OperatorOutputs group;
    private final ResultOrder order;

    private final boolean needsWatermarks;
    private final long steps;
    private final @Nullable Counter handedOn;
    private final RowCodec codec;
    private final int capacity;
    private final Timeline timeline;
    private final Batch batch;
    private int size;

    OperatorOutput(
            OperatorOutputs group, RowLayout layout, int capacity, OperatorInput next, @Nullable Counter handedOn) {
        this.group = group;
        this.order = group.order();
        this.next = next;
        this.needsWatermarks = next.needsWatermarks();
        this.steps = next.steps();
        this.handedOn = handedOn;
        this.codec = new RowCodec(layout);
        this.capacity = capacity;
        timeline = new Timeline(capacity);
        batch = new Batch(layout.schema(), capacity, timeline);
    }

    /** The batch whose vectors are to be set at the position that {@link #reserve} gives. */
    public Batch batch() {
        return batch;
    }

    /** Whether the next {@link #reserve} will hand the batch on. */
    public boolean isFull() {
        return size == capacity;
    }

    /** Makes room for a row, and returns its position. Every column must be set there before the batch is passed on. */
    public int reserve() {
        group.turnTo(this);
        if (size == capacity) {
            flush();
        }
        return size;
    }

    /** Emits the row that was reserved, at the operator's current position in the order of results. */
    public void emit(long time, Kind kind) {
        timeline.setRow(size++, time, kind, order.step(), order.time(), order.origin());
    }

    /** Emits the rows from the one that was reserved up to a position. The caller has set them in the timeline. */
    public void emitUpTo(int end) {
        size = end;
    }

    /** Likewise for rows of one time, from timers of one time, of which the caller has set only the origins. */
    public void emitFiredUpTo(int end, long time, long timerTime) {
        timeline.setFiredTogether(size, end, time, timerTime, order.step());
        size = end;
    }

    /** Emits a row that is in the stored layout. */
    public void emit(long row, long time, Kind kind) {
        codec.load(row, batch, reserve());
        emit(time, kind);
    }

    /** Emits a copy of a row of another batch with the same columns. */
    public void emit(Batch from, int position, long time, Kind kind) {
        batch.copyRow(reserve(), from, position);
        emit(time, kind);
    }

    /** Withdraws the rows from a position on, and the watermarks after the first of them. */
    public void truncate(int rows) {
        size = rows;
        timeline.dropWatermarksAfter(rows);
    }

    public void watermark(long watermark) {
        if (needsWatermarks) {
            group.turnTo(this);
            timeline.addWatermark(size, watermark, order.takeWatermarkStep(steps));
        }
    }

    public boolean isRead() {
        return !next.equals(OperatorInput.NONE);
    }

    public boolean needsWatermarks() {
        return needsWatermarks;
    }

    void flush() {
        if (size == 0 && timeline.watermarkCount() == 0) {
            return;
        }
        if (handedOn != null) {
            handedOn.add(size);
        }
        batch.selectFirst(size);
        size = 0;
        try {
            next.accept(batch);
        } finally {
            timeline.clearWatermarks();
            batch.clearColumns();
        }
    }
}
