package io.millrace.internal.journal.repair;

import static io.millrace.internal.journal.format.QueueFormat.LENGTH_BYTES;
import static java.util.Objects.requireNonNull;

import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.read.MappedFile;
import java.nio.file.Path;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Scans a damaged file for entries that still pass their checksums, wherever they lie. Only repair may use it, since it skips damage
 * and trusts neither the file's head nor Chronicle's header. For one thread.
 */
final class SalvagedEntries implements AutoCloseable {
    /** No journal gets so far, and the test spares most checksums of bytes that only look like a length. */
    private static final long MAX_SEQUENCE = 1L << 48;

    private final @Nullable MappedFile file;
    private long position = QueueFormat.HEAD_POSITION;
    private int start;
    private int entryBytes;

    /** A missing file has no entries. */
    SalvagedEntries(Path path) {
        file = MappedFile.open(path);
    }

    /** Whether a file is missing, or its header shows an entry beyond the last that can be read. */
    static boolean lacksItsEnd(Path path) {
        try (SalvagedEntries salvaged = new SalvagedEntries(path)) {
            long end = QueueFormat.HEAD_POSITION + 1L;
            while (salvaged.next()) {
                end = salvaged.position;
            }
            return salvaged.file == null || salvaged.file.word(QueueFormat.LAST_DOCUMENT_OFFSET) >= end;
        }
    }

    boolean next() {
        if (file == null) {
            return false;
        }
        // Whatever lies beyond a writer's seal was given up, and its numbers were used again.
        if (start != 0 && file.word((int) position) == QueueFormat.END_MARK) {
            return false;
        }
        for (; file.reaches(position + LENGTH_BYTES + EntryFormat.HEADER_BYTES); position += LENGTH_BYTES) {
            entryBytes = file.word((int) position);
            if (EntryFormat.isPossibleLength(entryBytes) && file.reaches(position + LENGTH_BYTES + entryBytes)) {
                start = (int) position + LENGTH_BYTES;
                // A head is checksummed just as an entry is.
                boolean isHead = position == QueueFormat.HEAD_POSITION;
                if ((isHead || (sequence() > 0 && sequence() < MAX_SEQUENCE))
                        && EntryFormat.isSound(buffer(), start, entryBytes)) {
                    position += QueueFormat.framedBytes(entryBytes);
                    return !isHead || next();
                }
            }
        }
        return false;
    }

    /** Moves to the very entry that a recovery point follows, if the file has it. */
    boolean find(RecoveryPoint point) {
        while (next()) {
            if (sequence() == point.sequence() && clockNanos() == point.clockNanos()) {
                return true;
            }
        }
        return false;
    }

    long sequence() {
        return EntryFormat.sequence(buffer(), start);
    }

    long clockNanos() {
        return EntryFormat.clockNanos(buffer(), start);
    }

    long payloadAddress() {
        return EntryFormat.payloadAddress(buffer(), start);
    }

    int payloadBytes() {
        return entryBytes - EntryFormat.HEADER_BYTES;
    }

    private DirectBuffer buffer() {
        return requireNonNull(file).buffer();
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
