package io.millrace.internal.journal.write;

import io.millrace.internal.journal.format.StretchFile;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes the {@link StretchFile} of each journal file. After each append, the journal's owner says what the entry was, under the
 * same lock. An entry that it says nothing of is in no stretch.
 *
 * <p>Stretches are of two kinds. Short ones hold nothing that any other entry needs. A long one, written when the file ends, reaches
 * to the file's last rows, and so may hold what only later rows of that file need.
 */
public final class StretchWriter {
    /** Less than this is read as quickly as its record is. */
    private static final int LEAST_BYTES = 32 << 10;

    private static final int SHORT_BYTES = 256 << 10;

    /** Records are written this many bytes at a time, so that few entries wait for that. */
    private static final int BUFFER_BYTES = 4 << 10;

    private final StretchFile format;
    private final OpenStretch current = new OpenStretch();
    private final OpenStretch toFileEnd = new OpenStretch();
    private ByteBuffer records = StretchFile.newBuffer(BUFFER_BYTES);

    /** Null before the first file, and once the index of a file cannot be written. */
    private @Nullable Path path;

    private @Nullable OutputStream out;
    private boolean hasRecords;
    private long firstSequence;
    private long describedSequence;

    // The entry that was appended last.
    private long sequence;
    private int position;
    private long clockNanos;
    private int entryBytes;

    StretchWriter(UUID journalId) {
        format = new StretchFile(journalId);
    }

    /** Turns to a new file, and deletes the index of any earlier file that had its name. */
    void beginFile(Path journalFile, long fileFirstSequence) throws IOException {
        endFile();
        path = StretchFile.beside(journalFile);
        Files.deleteIfExists(path);
        firstSequence = fileFirstSequence;
        describedSequence = fileFirstSequence - 1;
        StretchFile.putHeader(records.clear());
    }

    void appended(long newSequence, int newPosition, long newClockNanos, int bytes) {
        sequence = newSequence;
        position = newPosition;
        clockNanos = newClockNanos;
        entryBytes = bytes;
    }

    /** Whether the entry is the first of its file. */
    public boolean isFirstInFile() {
        return sequence == firstSequence;
    }

    /**
     * The entry has rows of one source.
     *
     * @param neededByLaterRows whether later rows of this file cannot be read without it
     */
    public void addRows(int source, int column, long least, long greatest, boolean neededByLaterRows) {
        describe();
        if (!toFileEnd.isFollowedBy(sequence)) {
            toFileEnd.clear();
        }
        toFileEnd.addEntry(sequence, position, clockNanos, entryBytes);
        toFileEnd.addTimes(source, column, least, greatest);
        if (!current.isFollowedBy(sequence) || current.bytes() >= SHORT_BYTES) {
            end(current);
        }
        if (!neededByLaterRows) {
            current.addEntry(sequence, position, clockNanos, entryBytes);
            current.addTimes(source, column, least, greatest);
        }
    }

    /** The entry matters to no reader that skips the rows before it. */
    public void addFiller() {
        describe();
        if (current.isFollowedBy(sequence)) {
            current.addEntry(sequence, position, clockNanos, entryBytes);
        }
        if (toFileEnd.isFollowedBy(sequence)) {
            toFileEnd.addEntry(sequence, position, clockNanos, entryBytes);
        }
    }

    /** The entry must be read, and needs no entry with rows. */
    public void addControl() {
        describe();
    }

    /** An entry that was not described may need those before it. */
    private void describe() {
        if (describedSequence != sequence - 1) {
            toFileEnd.clear();
        }
        describedSequence = sequence;
    }

    private void end(OpenStretch stretch) {
        if (stretch.bytes() >= LEAST_BYTES) {
            if (records.remaining() < stretch.recordBytes()) {
                flush();
            }
            if (records.remaining() < stretch.recordBytes()) {
                records = StretchFile.newBuffer(stretch.recordBytes());
            }
            stretch.write(format, records);
            hasRecords = true;
        }
        stretch.clear();
    }

    /** A stream, unlike a channel, outlives an interrupt. */
    @SuppressWarnings("ByteBufferBackingArray") // The buffer was allocated here.
    private void flush() {
        try {
            if (path != null) {
                out = out == null ? new FileOutputStream(path.toFile()) : out;
                out.write(records.array(), 0, records.position());
            }
        } catch (IOException e) {
            // Readers then read the rest of the file. A full disk is reported by the journal itself.
            path = null;
        }
        records.clear();
    }

    void endFile() throws IOException {
        if (describedSequence != sequence) {
            toFileEnd.clear();
        }
        end(current);
        end(toFileEnd);
        if (hasRecords) {
            flush();
        }
        hasRecords = false;
        try (OutputStream written = out) {
            out = null;
        }
    }
}
