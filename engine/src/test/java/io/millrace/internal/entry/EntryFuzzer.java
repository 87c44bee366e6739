package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.row.Schema;
import java.util.Map;

/** Jazzer's target: any bytes, taken as an entry, are read within their bounds or refused with a {@link MillraceException}. */
public final class EntryFuzzer {
    static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("key", 5)
            .decimal("wide", 30, 2)
            .text("note", 70)
            .bool("buy")
            .build();
    private static final byte[] CATALOG = catalogWithALane();
    private static final int CAPACITY = 16;

    private EntryFuzzer() {}

    private static byte[] catalogWithALane() {
        JournalCatalog catalog = JournalCatalog.of(Map.of("p", SCHEMA));
        try (Payload open = Payload.of(ControlEntry.openLane(0, 0, "lane", false), new SymbolTable())) {
            catalog.apply(open.entry());
        }
        return catalog.encode();
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        try {
            read(bytes);
        } catch (MillraceException refused) {
            // That is the one way to fail.
        }
    }

    /** Reads all of an entry as {@code JournalReader} does, and returns how many rows it had. */
    static int read(byte[] bytes) {
        try (Payload payload = Payload.of(bytes.length == 0 ? new byte[1] : bytes)) {
            JournalCatalog catalog = JournalCatalog.decode(CATALOG);
            TextDictionary dictionary = new TextDictionary();
            Entry entry = payload.entry();
            catalog.apply(entry);
            entry.defineIn(dictionary);
            if (entry.hasRejects()) {
                entry.rejects(catalog.sources().get(entry.source()).layout().rowBytes());
            }
            if (entry.rowCount() > 0 || entry.type() == EntryType.ROWS) {
                RowsDecoder decoder =
                        new RowsDecoder(catalog.sources().get(entry.source()).layout(), CAPACITY, dictionary);
                decoder.wrap(entry);
                for (int part = 0; decoder.next(); part++) {
                    decoder.noteTimeRange(0);
                    if (part % 3 != 1) {
                        readColumns(decoder.batch());
                    }
                }
            }
            return entry.rowCount();
        }
    }

    private static void readColumns(Batch batch) {
        for (int column = 0; column < batch.columnCount(); column++) {
            Vector vector = batch.column(column);
            byte[] text = new byte[vector.type().precision()];
            for (int i = 0; vector.isText() && i < batch.count(); i++) {
                if (TextPool.length(vector.reference(i)) > text.length) {
                    throw new AssertionError(
                            "A text of " + TextPool.length(vector.reference(i)) + " bytes is in a " + vector.type());
                }
                vector.pool().read(vector.reference(i), text, 0);
            }
        }
    }
}
