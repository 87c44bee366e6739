package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Buffers the rows and watermarks that one branch of a {@link Fork} sends to {@linkplain JunctionInput junctions}, until the fork
 * can merge them with those of the other branches. Each has a step, counted from the fork's batch. When the log is full, it makes
 * the fork deliver it.
 */
public final class BranchLog {
    private static final int EVENTS_PER_ROW = 4;

    private final int capacity;
    private final Runnable makeRoom;
    private final List<Buffer> buffers = new ArrayList<>();

    // For each event: its step, and its buffer's index, of which a watermark has the complement.
    private final long[] steps;
    private final int[] owners;
    private int size;
    private int delivered;

    /** What has come to one junction. */
    private final class Buffer {
        final int index = buffers.size();
        final JunctionInput junction;
        final Batch batch;
        final BatchSlice slice;
        int rows;
        int rowsDelivered;
        int watermarksDelivered;

        Buffer(JunctionInput junction) {
            this.junction = junction;
            batch = new Batch(junction.schema, capacity, new Timeline(capacity));
            slice = new BatchSlice(junction.schema, capacity);
        }

        /** Copies a range of a batch's selection, which are the last rows that it has counted. */
        void copyLast(Batch from, int first, int end) {
            int position = rows - (end - first);
            batch.copyRows(position, from, first, end);
            batch.timeline().copyRows(position, from.timeline(), from.selection(), first, end, /* withPlaces= */ true);
        }
    }

    /** The action must deliver the whole log. */
    BranchLog(int capacity, Runnable makeRoom) {
        this.capacity = capacity;
        this.makeRoom = makeRoom;
        steps = new long[EVENTS_PER_ROW * capacity];
        owners = new int[steps.length];
    }

    boolean isEmpty() {
        return delivered == size;
    }

    /** The step of the next event to deliver. */
    long firstStep() {
        return steps[delivered];
    }

    long lastStep() {
        return steps[size - 1];
    }

    void record(JunctionInput junction, Batch batch) {
        Buffer buffer = bufferOf(junction);
        Timeline from = batch.timeline();
        int watermarks = junction.needsWatermarks() ? from.watermarkCount() : 0;
        int[] selection = batch.selection();
        int copied = 0;
        for (int i = 0, next = 0; i < batch.count() || next < watermarks; ) {
            if (size == steps.length || buffer.rows == capacity) {
                buffer.copyLast(batch, copied, i);
                copied = i;
                makeRoom.run();
            }
            int row = i < batch.count() ? selection[i] : Integer.MAX_VALUE;
            if (next < watermarks && from.watermarkPosition(next) <= row) {
                steps[size] = from.watermarkStep(next);
                owners[size++] = ~buffer.index;
                buffer.batch.timeline().addWatermark(buffer.rows, from.watermark(next++), 0);
            } else {
                int room = Math.min(steps.length - size, capacity - buffer.rows);
                int rows = next < watermarks ? 1 : Math.min(room, batch.count() - i);
                addRows(buffer, batch, i, rows);
                i += rows;
            }
        }
        buffer.copyLast(batch, copied, batch.count());
    }

    /** Notes this many of a batch's selected rows, from an index on. Their values are copied later. */
    private void addRows(Buffer buffer, Batch batch, int from, int count) {
        Timeline timeline = batch.timeline();
        int[] selection = batch.selection();
        int first = size;
        for (int i = 0; i < count; i++) {
            steps[first + i] = timeline.step(selection[from + i]);
            owners[first + i] = buffer.index;
        }
        size += count;
        buffer.rows += count;
    }

    private Buffer bufferOf(JunctionInput junction) {
        for (int i = 0; i < buffers.size(); i++) {
            if (buffers.get(i).junction.equals(junction)) {
                return buffers.get(i);
            }
        }
        buffers.add(new Buffer(junction));
        return buffers.get(buffers.size() - 1);
    }

    /**
     * Delivers, as one batch, the first event and those after it that are for the same junction and whose steps are below a
     * limit. Each gets the step that it has outside the fork.
     */
    void deliver(long limit, LongUnaryOperator outerStep) {
        int index = Math.max(owners[delivered], ~owners[delivered]);
        Buffer buffer = buffers.get(index);
        Timeline held = buffer.batch.timeline();
        int first = delivered;
        int firstRow = buffer.rowsDelivered;
        do {
            if (owners[delivered] >= 0) {
                held.setStep(buffer.rowsDelivered++, outerStep.applyAsLong(steps[delivered]));
            }
            delivered++;
        } while (delivered < size
                && steps[delivered] < limit
                && (owners[delivered] == index || owners[delivered] == ~index));
        buffer.batch.selectFirst(buffer.rows);
        Batch run = buffer.slice.ofRows(buffer.batch, firstRow, buffer.rowsDelivered);
        for (int event = first; run.count() + run.timeline().watermarkCount() < delivered - first; event++) {
            if (owners[event] < 0) {
                int next = buffer.watermarksDelivered++;
                long step = outerStep.applyAsLong(steps[event]);
                run.timeline().addWatermark(held.watermarkPosition(next), held.watermark(next), step);
            }
        }
        buffer.junction.accept(run);
        if (isEmpty()) {
            clear();
        }
    }

    private void clear() {
        size = 0;
        delivered = 0;
        for (int i = 0; i < buffers.size(); i++) {
            Buffer buffer = buffers.get(i);
            buffer.batch.clearColumns();
            buffer.batch.timeline().clearWatermarks();
            buffer.rows = 0;
            buffer.rowsDelivered = 0;
            buffer.watermarksDelivered = 0;
        }
    }
}
