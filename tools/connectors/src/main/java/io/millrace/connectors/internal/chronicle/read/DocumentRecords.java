package io.millrace.connectors.internal.chronicle.read;

import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.connectors.internal.chronicle.QueueFiles;
import io.millrace.connectors.internal.chronicle.read.DocumentCutter.UnreadableDocumentException;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A record for each document of a queue. Its fingerprint is the index and the CRC32C of the last one, from which a restart goes on. */
final class DocumentRecords implements Records {
    /** Decides what happens where the queue has no next document. */
    interface Ending {
        /** Returns whether to look again, perhaps after a wait. */
        boolean await(QueueCursor cursor) throws IOException;

        /** Is told of each document that has come. */
        default void arrived() {}
    }

    private final QueueCursor cursor;
    private final DocumentCutter cutter;
    private final CellTexts cells;
    private final long lastIndex;
    private final Ending ending;
    private final QueueFiles files;
    private final AtomicLong readBytes;
    private final Fingerprint fingerprint = new Fingerprint();
    private final Fingerprint previous = new Fingerprint();
    private long number;
    private @Nullable String fault;

    /** @param lastIndex that of the last document to be read */
    DocumentRecords(
            QueueCursor cursor,
            QueueFiles files,
            DocumentCutter cutter,
            long lastIndex,
            Ending ending,
            AtomicLong readBytes) {
        this.cursor = cursor;
        this.files = files;
        this.cutter = cutter;
        this.lastIndex = lastIndex;
        this.ending = ending;
        this.readBytes = readBytes;
        cells = cutter.cells();
    }

    /** Goes on from the document in the cursor's hand, which was the record of this number. */
    DocumentRecords after(long records) throws IOException {
        files.follow(cursor);
        number = records;
        fingerprint.set(cursor.index(), cursor.checksum());
        return this;
    }

    @Override
    public boolean next() throws IOException {
        while (cursor.index() < lastIndex) {
            if (!move()) {
                if (!ending.await(cursor)) {
                    return false;
                }
                continue;
            }
            files.follow(cursor);
            ending.arrived();
            readBytes.lazySet(readBytes.get() + cursor.length());
            // A decoder may change the bytes.
            int checksum = cursor.checksum();
            if (cut()) {
                number++;
                previous.set(fingerprint);
                fingerprint.set(cursor.index(), checksum);
                return true;
            }
        }
        return false;
    }

    private boolean move() throws IOException {
        try {
            return cursor.next();
        } catch (RuntimeException | InternalError | AssertionError e) {
            throw damagedAfter(cursor, e);
        }
    }

    static IOException damagedAfter(QueueCursor cursor, @Nullable Throwable cause) {
        String place = cursor.index() == QueueCursor.NO_INDEX
                ? "at its start"
                : "after index " + QueueCursor.spell(cursor.index());
        return new IOException(
                "it is damaged " + place + ", so that later documents cannot be reached. Restore that file from a copy",
                cause);
    }

    private boolean cut() {
        fault = cursor.length() < QueueCursor.MAX_DOCUMENT_BYTES
                ? null
                : "is longer than the limit of " + (QueueCursor.MAX_DOCUMENT_BYTES >> 20) + " MiB";
        try {
            return fault != null || cutter.cut(cursor);
        } catch (UnreadableDocumentException e) {
            fault = e.getMessage();
            return true;
        }
    }

    @Override
    public byte[] bytes() {
        return cells.text.bytes();
    }

    @Override
    public int cells() {
        return fault == null ? cells.count() : 0;
    }

    @Override
    public int start(int cell) {
        return cells.start(cell);
    }

    @Override
    public int end(int cell) {
        return cells.end(cell);
    }

    @Override
    public boolean isEmptyText(int cell) {
        return cells.isEmptyText(cell);
    }

    @Override
    public @Nullable String fault() {
        return fault;
    }

    @Override
    public long line() {
        return number;
    }

    @Override
    public String origin(String input) {
        return input + " index " + QueueCursor.spell(cursor.index());
    }

    @Override
    public String text() {
        return cutter.describe(cursor);
    }

    @Override
    public Fingerprint fingerprint() {
        return fingerprint;
    }

    @Override
    public void giveBack() {
        fingerprint.set(previous);
    }

    @Override
    public void close() {
        cursor.close();
    }
}
