package io.millrace.internal.operator.sink;

import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.entry.Rejects;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Kind;
import io.millrace.row.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Takes a standby's results in place of its sinks. Those will open where the active run's newest checkpoint left them, so it keeps
 * all results since then, in their order, and hands them over at the takeover. The collector's thread uses it, unless a method says
 * otherwise.
 */
public final class Backlog {
    // A row is kept as | time (8) | kind (8) | the row as state has it |.
    private static final int KIND_OFFSET = 8;
    private static final int ROW_OFFSET = 16;
    private static final Kind[] KINDS = Kind.values();

    private final List<SinkOperator<?>> sinks;
    private final List<StandIn> standIns = new ArrayList<>();
    private final ResultLog log;

    /** The entry whose results are coming. */
    private long sequence;

    private boolean hasEnded;

    /** The sink whose results are being gathered into a batch. */
    private int handingTo;

    /**
     * Diverts the collector's sinks, which have had no call yet, until they are told that the run has recovered. It is freed with the stage.
     *
     * @param startSequence the entry before the run's first
     */
    public Backlog(Stage collector, List<SinkOperator<?>> sinks, long startSequence, long limitBytes) {
        this.sinks = sinks;
        log = new ResultLog(limitBytes);
        log.releaseUpTo(startSequence);
        sequence = startSequence;
        collector.onClock(beforeEachEntry -> sequence++);
        collector.onClose(log::close);
        for (SinkOperator<?> sink : sinks) {
            StandIn standIn = sink.node().operation() instanceof Operation.WriteRejects
                    ? new ForRejects(sink)
                    : new ForRows(sink);
            standIns.add(standIn);
            sink.divertTo(standIn, this::handOver);
        }
    }

    /** Lets the results of the entries up to a checkpoint's go. Any thread may call it. */
    public void releaseUpTo(long checkpointSequence) {
        log.releaseUpTo(checkpointSequence);
    }

    /** Whether all results since that checkpoint have found room. Any thread may ask. */
    public boolean isWhole() {
        return log.isWhole();
    }

    /**
     * Sets each sink's count of results back to that checkpoint's, while the engine is drained.
     *
     * @param counts the checkpoint's counters
     * @return whether the counts agree. If not, this run has given other results than the active one, and is only fit to be closed.
     */
    public boolean rewindTo(Map<String, Long> counts) {
        long[] held = new long[sinks.size()];
        log.forEach((sink, address, bytes) -> held[sink]++);
        return IntStream.range(0, held.length).allMatch(sink -> sinks.get(sink).takeBack(held[sink], counts));
    }

    /** Gives the sinks, which are open now, what it has kept for them, and frees it. Later results go straight to them. */
    private void handOver() {
        sinks.forEach(SinkOperator::endDiversion);
        log.forEach((sink, address, bytes) -> {
            if (sink != handingTo) {
                standIns.get(handingTo).send();
                handingTo = sink;
            }
            standIns.get(sink).read(address, bytes);
        });
        standIns.forEach(StandIn::send);
        log.close();
        sinks.forEach(SinkOperator::flush);
        if (hasEnded) {
            sinks.forEach(SinkOperator::endOfResults);
        }
    }

    /** The operation of a sink's node says what it takes. */
    @SuppressWarnings("unchecked")
    private static <T> SinkOperator<T> typed(SinkOperator<?> sink) {
        return (SinkOperator<T>) sink;
    }

    /** Writes one sink's results to the log, and reads them back for it. */
    private abstract class StandIn implements Sink<Object> {
        private final int number = standIns.size();

        long append(int bytes) {
            return log.append(sequence, number, bytes);
        }

        /** Gives the sink a result of the log, at the latest in {@link #send}. */
        abstract void read(long address, int bytes);

        void send() {}

        @Override
        public void endOfResults() {
            hasEnded = true;
        }
    }

    private final class ForRows extends StandIn {
        private final RowCodec codec;
        private final int recordBytes;
        private final int capacity;
        private final Batch batch;
        private final OperatorInput input;
        private int count;

        ForRows(SinkOperator<?> sink) {
            RowLayout layout = sink.node().layout();
            codec = new RowCodec(layout);
            recordBytes = ROW_OFFSET + layout.paddedBytes();
            capacity = Batch.capacityFor(layout.rowBytes());
            batch = new Batch(layout.schema(), capacity, new Timeline(capacity));
            input = sink.node().operation() instanceof Operation.Write.Batches
                    ? SinkInput.ofBatches(layout, typed(sink))
                    : new SinkInput(layout, typed(sink));
        }

        @Override
        public void accept(Object result) {
            if (result instanceof BatchRow row) {
                keep(row);
            } else if (result instanceof RowBatch rows) {
                for (int i = 0; i < rows.count(); i++) {
                    keep((BatchRow) rows.row(i));
                }
            }
        }

        @SuppressWarnings("EnumOrdinal") // It never leaves the process.
        private void keep(BatchRow row) {
            long address = append(recordBytes);
            Memory.putLong(address, row.time());
            Memory.putLong(address + KIND_OFFSET, row.kind().ordinal());
            row.store(codec, address + ROW_OFFSET);
        }

        @Override
        void read(long address, int bytes) {
            codec.load(address + ROW_OFFSET, batch, count);
            Kind kind = KINDS[(int) Memory.getLong(address + KIND_OFFSET)];
            batch.timeline().setRow(count, Memory.getLong(address), kind, 0, 0, 0);
            if (++count == capacity) {
                send();
            }
        }

        @Override
        void send() {
            if (count > 0) {
                batch.selectFirst(count);
                input.accept(batch);
                batch.clearColumns();
                count = 0;
            }
        }
    }

    private final class ForRejects extends StandIn {
        private final SinkOperator<Reject> sink;

        ForRejects(SinkOperator<?> sink) {
            this.sink = typed(sink);
        }

        @Override
        public void accept(Object result) {
            byte[] encoded = Rejects.encode((Reject) result);
            Memory.copy(encoded, 0, append(encoded.length), encoded.length);
        }

        @Override
        void read(long address, int bytes) {
            byte[] encoded = new byte[bytes];
            Memory.copy(address, encoded, 0, bytes);
            Rejects.decode(encoded).forEach(sink::accept);
        }
    }
}
