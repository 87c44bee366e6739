package io.millrace.connectors.internal.chronicle.read;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.internal.chronicle.QueueAddress;
import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.diagnostic.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import net.openhft.chronicle.queue.ChronicleQueue;
import org.jspecify.annotations.Nullable;

/**
 * Waits at the end of a live queue. Nothing wakes a tailer, so it polls: at once for a moment, and then ever more slowly. A tailer also falls
 * silent at damage, and in a queue that has been replaced, so it looks for those.
 */
final class QueueFollower implements DocumentRecords.Ending {
    private static final int SPINS = 200;
    private static final long LEAST_PAUSE_NANOS = 10_000;
    private static final long MOST_PAUSE_NANOS = 1_000_000;
    private static final long LOOK_EVERY_NANOS = 250_000_000;

    /** A backlog is interrupted after so many documents, so that the run can be stopped. */
    private static final int MOST_IN_A_ROW = 4096;

    private final ChronicleQueue queue;
    private final QueueAddress address;
    private final Waiting waiting;
    private final @Nullable Object tableKey;
    private int inARow;
    private long polls;
    private long lookedNanos;

    /** How many looks in a row have shown documents that the tailer does not reach. */
    private int stalls;

    QueueFollower(ChronicleQueue queue, QueueAddress address, Waiting waiting) throws IOException {
        this.queue = queue;
        this.address = address;
        this.waiting = waiting;
        tableKey = tableKey();
    }

    private @Nullable Object tableKey() throws IOException {
        return Files.readAttributes(address.table(), BasicFileAttributes.class).fileKey();
    }

    @Override
    public void arrived() {
        polls = 0;
        stalls = 0;
        if (++inARow == MOST_IN_A_ROW) {
            inARow = 0;
            waiting.beforeWait(false);
        }
    }

    @Override
    public boolean await(QueueCursor cursor) throws IOException {
        if (polls++ == 0) {
            inARow = 0;
            waiting.beforeWait(false);
            lookedNanos = System.nanoTime();
        } else if (polls < SPINS) {
            Thread.onSpinWait();
        } else {
            waiting.beforeWait(true);
            LockSupport.parkNanos(Math.min(MOST_PAUSE_NANOS, LEAST_PAUSE_NANOS * (polls - SPINS + 1)));
            if (Thread.currentThread().isInterrupted()) {
                throw new InputException("Reading was interrupted.");
            }
            if (System.nanoTime() - lookedNanos > LOOK_EVERY_NANOS) {
                look(cursor);
                lookedNanos = System.nanoTime();
            }
        }
        return true;
    }

    private void look(QueueCursor cursor) throws IOException {
        if (Files.notExists(address.table()) || !Objects.equals(tableKey, tableKey())) {
            throw new InputException(
                    "{} has been removed or replaced while it was being read. Put it back, or begin a new run with another {}.",
                    address,
                    Setting.DIR);
        }
        stalls = queue.lastIndex() > cursor.index() ? stalls + 1 : 0;
        if (stalls > 2) {
            throw DocumentRecords.damagedAfter(cursor, null);
        }
    }
}
