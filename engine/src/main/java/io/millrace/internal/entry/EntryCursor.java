package io.millrace.internal.entry;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** Reads a journal's entries, and keeps its catalog up to date with them. One thread uses it. */
public final class EntryCursor implements AutoCloseable {
    private final JournalCursor cursor;
    private final Entry entry = new Entry();
    private final TextDictionary dictionary = new TextDictionary();
    private final RowsDecoder[] decoders;
    private JournalCatalog catalog;
    private boolean decoding;

    private EntryCursor(JournalCursor cursor) {
        this.cursor = cursor;
        this.catalog = JournalCatalog.decode(cursor.preamble());
        this.decoders = catalog.sources().stream()
                .map(source -> new RowsDecoder(
                        source.layout(), Batch.capacityFor(source.layout().rowBytes()), dictionary))
                .toArray(RowsDecoder[]::new);
    }

    public static EntryCursor open(Path journalDirectory) {
        JournalCursor cursor = translated(() -> Widening.open(journalDirectory, Map.of()));
        try {
            return new EntryCursor(cursor);
        } catch (RuntimeException e) {
            cursor.close();
            throw e;
        }
    }

    /** Calls the journal, and throws its trouble as the public exception. */
    public static <T> T translated(Supplier<T> call) {
        try {
            return call.get();
        } catch (JournalException e) {
            throw JournalFailures.translate(e);
        }
    }

    /** Moves to just before an entry. It reads from the start of that entry's file, whose head has the catalog. */
    public void seek(long sequence) {
        long first = translated(() -> {
            cursor.seek(sequence);
            long fileStart = cursor.fileFirstSequence();
            cursor.seek(fileStart);
            return fileStart;
        });
        catalog = JournalCatalog.decode(cursor.preamble());
        dictionary.clear();
        for (long skipped = first; skipped < sequence; skipped++) {
            next();
        }
    }

    public boolean next() {
        try {
            if (!cursor.next()) {
                return false;
            }
        } catch (JournalException e) {
            throw JournalFailures.translate(e);
        }
        takeEntry();
        return true;
    }

    /** The cursor beneath. Whoever moves it to the next entry calls {@link #takeEntry}. */
    public JournalCursor cursor() {
        return cursor;
    }

    /** Takes note of the entry that the cursor has moved to. */
    public void takeEntry() {
        catalog.apply(entry.wrap(cursor.payloadAddress(), cursor.payloadBytes()));
        entry.defineIn(dictionary);
        decoding = false;
    }

    /** From now on, {@link #next} may pass over entries that have none of some rows. The catalog then lacks their lanes' positions. */
    public void skipAllBut(WantedRows wanted) {
        cursor.skip(wanted::areNoneIn);
    }

    TextDictionary dictionary() {
        return dictionary;
    }

    /** Whether the current entry is of version 1, which does not say what its writer took for event time. */
    public boolean isOfVersion1() {
        return !entry.isPacked();
    }

    /** The decoder of the current entry, with a row of that entry in its batch. */
    public RowsDecoder rowsAt(int index) {
        RowsDecoder decoder = decoders[entry.source()];
        if (!decoding || index < decoder.first()) {
            decoder.wrap(entry);
            decoder.next();
            decoding = true;
        }
        while (index >= decoder.first() + decoder.batch().count()) {
            decoder.next();
        }
        return decoder;
    }

    /** Decodes all rows of the current entry, and so throws if they are malformed. */
    public void checkRows() {
        for (int row = 0; entry.type() == EntryType.ROWS && row < entry.rowCount(); ) {
            Batch batch = rowsAt(row).batch();
            for (int column = 0; column < batch.columnCount(); column++) {
                batch.column(column);
            }
            row += batch.count();
        }
    }

    /** The catalog after the current entry; another instance after a seek. */
    public JournalCatalog catalog() {
        return catalog;
    }

    public Entry entry() {
        return entry;
    }

    public long sequence() {
        return cursor.sequence();
    }

    public long clockNanos() {
        return cursor.clockNanos();
    }

    @Override
    public void close() {
        cursor.close();
    }
}
