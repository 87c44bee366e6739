package io.millrace.connectors.internal.input;

import io.millrace.Engine;
import io.millrace.RowWriter;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.extension.Reject;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Moves the lines of a port's senders into their lanes, in the order of their reading. What arrives is always new, so nothing is passed
 * over after a restart. Making one opens the first lane, and then one thread runs it.
 */
final class PortFeed {
    /** At 16 KiB from each sender in a round, this empties the largest socket buffer that Linux gives by default. */
    private static final int MOST_ROUNDS_AFTER_STOP = 400;

    private final TcpTable table;
    private final Pump.Supply supply;
    private final RowCopier copier;
    private final InputPosition position;
    private final SenderLanes senders;
    private @Nullable RowWriter writerInHand;
    private int roundsSinceStop;

    PortFeed(Engine engine, Pump.Supply supply, Pump.Prepared input, String laneName) {
        this.supply = supply;
        table = (TcpTable) input.table();
        copier = input.copier();
        position = new InputPosition(supply.inputs().size(), input.layoutChecksum());
        senders = new SenderLanes(engine, supply.source(), laneName, position::write);
    }

    /** A port has no end, so this returns only by an exception, which may be that of {@code waiting}. */
    void run(Waiting waiting) {
        TcpRecords records = table.read(supply.readBytes(), silent -> beforeRound(waiting, silent));
        if (hadAnotherLayout()) {
            records.requireHeaders();
        }
        try {
            table.watch(senders);
            while (records.next()) {
                copy(records);
            }
        } catch (IOException e) {
            flush();
            throw InputException.reading(table.input().name(), e);
        }
    }

    /** What has arrived by the time of a stop is still read, since its senders cannot know to send it again. */
    private void beforeRound(Waiting waiting, boolean silent) {
        flush();
        try {
            waiting.beforeWait(silent);
        } catch (RuntimeException stop) {
            if ((silent && roundsSinceStop > 0) || ++roundsSinceStop > MOST_ROUNDS_AFTER_STOP) {
                throw stop;
            }
        }
    }

    private boolean hadAnotherLayout() {
        return senders.lanes().stream()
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
        if (reject != null && supply.strict()) {
            writer.discard();
            flush();
            throw InputException.strictAt(reject);
        }
        position.records++;
        position.line = record.line();
        if (copier.isPassedOver()) {
            writer.discard();
        } else if (reject == null) {
            seat.noteRow();
            writer.append();
        } else {
            writer.reject(reject);
        }
    }

    private void flush() {
        if (writerInHand != null) {
            writerInHand.flush();
        }
    }
}
