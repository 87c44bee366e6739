package io.millrace.internal.stage;

import com.lmax.disruptor.Sequence;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.operator.JunctionInput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.plan.Plan;
import io.millrace.row.Schema;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries copies of one worker's batches of results to the collector, and counts the events that the worker has finished. One thread
 * adds, and one other takes.
 */
public final class OutputQueue {
    private final QueuedBatch[] ring;
    private final Sequence added = new Sequence(0);
    private final Sequence taken = new Sequence(0);
    private final Sequence eventsEnded = new Sequence(0);

    /** The capacity, in batches, is a power of two. */
    public OutputQueue(int capacity, int edges) {
        ring = Stream.generate(() -> new QueuedBatch(edges)).limit(capacity).toArray(QueuedBatch[]::new);
    }

    private QueuedBatch at(long index) {
        return ring[(int) index & (ring.length - 1)];
    }

    /** The worker's end. */
    public final class Tail {
        private final Stage stage;
        private final Waiter waiter;
        private long event;
        private long addedBefore;
        private long next;

        /** The batches that the collector is done with. The last is used first, since it may still be in a cache. */
        private final QueuedBatch[] spares = ring.clone();

        private int spareCount = spares.length;
        private long reclaimed;

        public Tail(Stage stage, Waiter waiter) {
            this.stage = stage;
            this.waiter = waiter;
        }

        /** The input that stands for the collector's end of an edge. */
        public OperatorInput crossing(Plan.Edge edge, int edgeIndex, boolean needsWatermarks) {
            return new JunctionInput(stage, edge.from().schema(), new Crossing(edge, edgeIndex, needsWatermarks));
        }

        /** Returns whether the event has added a batch. */
        public boolean endEvent() {
            eventsEnded.set(++event);
            boolean hasAdded = next > addedBefore;
            addedBefore = next;
            return hasAdded;
        }

        private QueuedBatch claim() {
            if (reclaim() == 0) {
                waiter.reset();
                while (reclaim() == 0) {
                    waiter.pause();
                }
            }
            QueuedBatch spare = spares[--spareCount];
            ring[(int) next & (ring.length - 1)] = spare;
            return spare;
        }

        /** Returns how many spares there are then. */
        private int reclaim() {
            for (long until = taken.get(); reclaimed < until; reclaimed++) {
                spares[spareCount++] = at(reclaimed);
            }
            return spareCount;
        }

        /**
         * The worker's end of one edge. What all workers compute alike is sent by worker 0 alone: the watermarks, and the rows of
         * steps before the first key.
         */
        private final class Crossing implements OperatorInput {
            private final Schema schema;
            private final int edge;
            private final boolean sendsRows;
            private final boolean needsWatermarks;

            /** The most rows that it has sent at a time. Copies have room for no more than they need. */
            private int mostRows;

            Crossing(Plan.Edge from, int edge, boolean needsWatermarks) {
                this.schema = from.from().schema();
                this.edge = edge;
                this.sendsRows = stage.isFirst() || from.from().placement() != Placement.REPLICATED;
                this.needsWatermarks = needsWatermarks;
            }

            @Override
            public void accept(Batch batch) {
                int watermarks =
                        needsWatermarks && stage.isFirst() ? batch.timeline().watermarkCount() : 0;
                int rows = sendsRows ? batch.count() : 0;
                if (rows + watermarks > 0) {
                    mostRows = Math.max(mostRows, rows);
                    QueuedBatch copy = claim();
                    copy.turnTo(edge, schema, mostRows, event, stage.rounds().round());
                    copy.fill(batch, rows, watermarks, stage.workers() > 1);
                    added.set(++next);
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
        private final TextDictionary dictionary;
        private long next;
        private long limit;
        private long ended;

        /** The collector's dictionary is to have the same ids as the worker's has during each event. */
        public Head(TextDictionary dictionary) {
            this.dictionary = dictionary;
        }

        /** Whether it is known what comes next of an event: a batch, or the end. */
        boolean isReady(long event) {
            if (next == limit && ended <= event) {
                // In this order, an event that has ended has no batch that is not seen.
                ended = eventsEnded.get();
                for (long until = added.get(); limit < until; limit++) {
                    at(limit).useIdsOf(dictionary);
                }
            }
            return next < limit || ended > event;
        }

        /** Once it is ready: the event's next batch, or null if the worker has no more of it. */
        @Nullable
        QueuedBatch first(long event) {
            return next < limit && at(next).event() == event ? at(next) : null;
        }

        /** Gives the worker the room of the first batch. */
        void remove() {
            taken.set(++next);
        }
    }
}
