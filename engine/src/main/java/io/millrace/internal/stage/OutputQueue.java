package io.millrace.internal.stage;

import com.lmax.disruptor.Sequence;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.Input;
import io.millrace.internal.operator.Junction;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.MemoryAccount;
import io.millrace.internal.state.NativeBuffer;
import io.millrace.row.Kind;

/**
 * Carries one worker's results to the collector, each with its place in the {@link Order}, and a mark at the end of every
 * event. One thread adds, and one other takes.
 *
 * <pre>
 *  0       8      16           24       32             40     44     48
 *  | round | step | order time | origin | time or mark | edge | what | row |
 * </pre>
 */
public final class OutputQueue implements AutoCloseable {
    private static final int ROUND = 0;
    private static final int STEP = 8;
    private static final int ORDER_TIME = 16;
    private static final int ORIGIN = 24;
    private static final int TIME = 32;
    private static final int EDGE = 40;
    private static final int WHAT = 44;
    private static final int ROW = 48;

    // WHAT is one of these, or the ordinal of a row's kind.
    private static final int WATERMARK = -1;
    private static final int END_OF_EVENT = -2;

    private static final Kind[] KINDS = Kind.values();

    private final NativeBuffer buffer;
    private final long base;
    private final int recordBytes;
    private final int mask;
    private final Sequence added = new Sequence(0);
    private final Sequence taken = new Sequence(0);

    /** The capacity is a power of two. */
    public OutputQueue(MemoryAccount account, int capacity, int maxRowBytes) {
        recordBytes = Memory.alignToWord(ROW + maxRowBytes);
        buffer = new NativeBuffer(account, (long) capacity * recordBytes);
        base = buffer.address();
        mask = capacity - 1;
    }

    private long record(long index) {
        return base + (index & mask) * recordBytes;
    }

    @Override
    public void close() {
        buffer.close();
    }

    /** The worker's end. */
    public final class Tail {
        private final Stage stage;
        private final Waiter waiter;
        private long next;
        private long limit;

        public Tail(Stage stage, Waiter waiter) {
            this.stage = stage;
            this.waiter = waiter;
        }

        /** The input that stands for the collector's end of an edge. */
        public Input crossing(Plan.Edge edge, int edgeIndex, boolean needsWatermarks) {
            return new Junction(stage, edge.from().schema(), new Crossing(edge, edgeIndex, needsWatermarks));
        }

        public void endEvent() {
            Memory.putLong(claim(0, END_OF_EVENT, 0, 0) + ROUND, Long.MAX_VALUE);
            added.set(next);
        }

        private long claim(int edge, int what, long time, long step) {
            if (next == limit) {
                awaitRoom();
            }
            long record = record(next++);
            Memory.putLong(record + ROUND, stage.traffic().round());
            Memory.putLong(record + STEP, step);
            Memory.putLong(record + TIME, time);
            Memory.putInt(record + EDGE, edge);
            Memory.putInt(record + WHAT, what);
            return record;
        }

        private void awaitRoom() {
            added.set(next);
            waiter.reset();
            while (taken.get() + mask + 1 == next) {
                waiter.pause();
            }
            limit = taken.get() + mask + 1;
        }

        /** What every worker has, the first sends: all watermarks, and the rows of what is before a key. */
        private final class Crossing implements Input {
            private final RowCodec codec;
            private final int edge;
            private final boolean sendsRows;
            private final boolean needsWatermarks;

            /** Where each selected row goes, and how many of them have been written there. */
            private final long[] places = new long[stage.traffic().capacity()];

            private int stored;

            Crossing(Plan.Edge from, int edge, boolean needsWatermarks) {
                this.codec = new RowCodec(from.from().layout());
                this.edge = edge;
                this.sendsRows = stage.isFirst() || from.from().placement() != Placement.REPLICATED;
                this.needsWatermarks = needsWatermarks;
            }

            @Override
            @SuppressWarnings("EnumOrdinal") // It never leaves the process.
            public void accept(Batch batch) {
                Timeline timeline = batch.timeline();
                int watermarks = needsWatermarks && stage.isFirst() ? timeline.watermarkCount() : 0;
                int rows = sendsRows ? batch.count() : 0;
                stored = 0;
                for (int i = 0, sent = 0; i <= rows; i++) {
                    int row = i < rows ? batch.selection()[i] : Integer.MAX_VALUE;
                    for (; sent < watermarks && timeline.watermarkPosition(sent) <= row; sent++) {
                        storeIfFull(batch, i);
                        claim(edge, WATERMARK, timeline.watermark(sent), timeline.watermarkStep(sent));
                    }
                    if (i < rows) {
                        storeIfFull(batch, i);
                        long record =
                                claim(edge, timeline.kind(row).ordinal(), timeline.times()[row], timeline.step(row));
                        Memory.putLong(record + ORDER_TIME, timeline.timerTime(row));
                        Memory.putLong(record + ORIGIN, timeline.origin(row));
                        places[i] = record + ROW;
                    }
                }
                storeUpTo(batch, rows);
                added.set(next);
            }

            /** To wait for room is to publish all records so far, so they must have their columns. */
            private void storeIfFull(Batch batch, int index) {
                if (next == limit) {
                    storeUpTo(batch, index);
                }
            }

            private void storeUpTo(Batch batch, int index) {
                if (index > stored) {
                    codec.storeAll(batch, batch.selection(), places, stored, index);
                    stored = index;
                }
            }

            @Override
            public boolean needsWatermarks() {
                return needsWatermarks;
            }

            @Override
            public long steps() {
                return 1;
            }
        }
    }

    /** The collector's end. */
    public final class Head {
        private long next;
        private long limit;

        boolean isEmpty() {
            if (next == limit) {
                limit = added.get();
            }
            return next == limit;
        }

        boolean isAtEndOfEvent() {
            return Memory.getInt(record(next) + WHAT) == END_OF_EVENT;
        }

        /** The end of an event comes after every result. */
        boolean comesBefore(Head other) {
            long mine = record(next);
            long theirs = other.first();
            for (int field = ROUND; field <= ORIGIN; field += Long.BYTES) {
                long difference = Long.compare(Memory.getLong(mine + field), Memory.getLong(theirs + field));
                if (difference != 0) {
                    return difference < 0;
                }
            }
            return false;
        }

        private long first() {
            return record(next);
        }

        void deliver(Arrivals arrivals) {
            long record = record(next);
            int edge = Memory.getInt(record + EDGE);
            int what = Memory.getInt(record + WHAT);
            if (what == WATERMARK) {
                arrivals.watermark(edge, Memory.getLong(record + TIME));
            } else {
                arrivals.row(edge, record + ROW, Memory.getLong(record + TIME), KINDS[what]);
            }
            remove();
        }

        void remove() {
            next++;
        }

        /** Gives the worker the room of the records that have been removed. */
        void release() {
            taken.set(next);
        }
    }
}
