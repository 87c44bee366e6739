package io.millrace.connectors.internal.tcp;

import io.millrace.Engine;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.copy.RowCopier;
import io.millrace.connectors.internal.copy.RowsBeyondRange;
import io.millrace.connectors.internal.pump.LaneFeed;
import io.millrace.connectors.internal.pump.MultiLaneInput;
import io.millrace.connectors.internal.pump.PreparedInput;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves the lines of a port's senders into their lanes, in the order of their reading. What arrives is always new, so nothing is passed
 * over after a restart. Making one opens the first lane, and then one thread runs it.
 */
final class PortFeed implements MultiLaneInput.Feed {
    // After a stop, it reads on until a round brings nothing, or until it has passed both of these limits.
    private static final int ROUNDS_AFTER_STOP = 16;
    private static final long NANOS_AFTER_STOP = 500_000_000;

    private final TcpTable table;

    private final RowCopier copier;
    private final RowsBeyondRange beyondRange;
    private final InputPosition position;
    private final SenderLanes senders;
    private @Nullable RowWriter writerInHand;
    private int roundsSinceStop;
    private long stoppedAtNanos;

    PortFeed(Engine engine, Source source, TcpTable table, PreparedInput input) {
        this.table = table;

        copier = input.copier();
        beyondRange = new RowsBeyondRange(copier, source);
        position = input.newPosition();
        senders = new SenderLanes(engine, source, input.laneName(), table.name(), position::write);
    }

    /** A port has no end, so this returns only by an exception, which may be that of {@code waiting}. */
    @Override
    public void run(BooleanSupplier stopped, Waiting waiting) {
        TcpRecords records = table.read(silent -> beforeRound(waiting, silent));
        if (hadAnotherLayout()) {
            records.requireHeaders();
        }
        try {
            table.port.watch(senders);
            while (records.next()) {
                copy(records);
            }
        } catch (IOException e) {
            flush();
            throw InputException.reading(table.name(), e);
        }
    }

    /** What has arrived by the time of a stop is still read, since its senders cannot know to send it again. */
    private void beforeRound(Waiting waiting, boolean silent) {
        flush();
        try {
            waiting.beforeWait(silent);
        } catch (RuntimeException stop) {
            if (roundsSinceStop++ == 0) {
                stoppedAtNanos = System.nanoTime();
            } else if (silent
                    || (roundsSinceStop > ROUNDS_AFTER_STOP && System.nanoTime() - stoppedAtNanos > NANOS_AFTER_STOP)) {
                throw stop;
            }
        }
    }

    private boolean hadAnotherLayout() {
        return senders.lanes.stream()
                .flatMap(lane -> lane.position().stream())
                .anyMatch(stored -> InputPosition.read(stored).layoutChecksum != position.layoutChecksum);
    }

    private void copy(TcpRecords record) {
        SenderLanes.Seat seat = senders.seatOf(record.peer());
        RowWriter writer = seat.writer();
        if (!writer.equals(writerInHand)) {
            flush();
            writerInHand = writer;
        }
        Reject reject = copier.copy(record, writer);
        if (reject != null && copier.isStrict()) {
            writer.discard();
            flush();
            throw LaneFeed.strictFailure(reject);
        }
        position.records++;
        position.line = record.line();
        if (copier.isPassedOver()) {
            writer.discard();
        } else if (reject == null) {
            seat.noteRow(copier.time());
            writer.append();
        } else {
            writer.reject(reject);
        }
        beyondRange.note(writer);
    }

    private void flush() {
        if (writerInHand != null) {
            writerInHand.flush();
        }
    }
}
