package io.millrace.internal.entry;

import io.millrace.internal.journal.write.StretchWriter;
import java.util.Arrays;
import java.util.BitSet;

/** Tells the journal's index what each new entry is, so that readers can skip by event time. The sequencer's lock guards it. */
public final class TimeIndexer {
    private static final int UNKNOWN = -2;

    private final JournalCatalog catalog;
    private final StretchWriter stretches;

    /** By source. All writers of a run take event time from the same column. */
    private final int[] timeColumns;

    /** An id is defined again after each checkpoint, and a reader needs only the first definition in a file. */
    private final BitSet idsInFile = new BitSet();

    public TimeIndexer(JournalCatalog catalog, StretchWriter stretches) {
        this.catalog = catalog;
        this.stretches = stretches;
        timeColumns = new int[catalog.sources().size()];
        Arrays.fill(timeColumns, UNKNOWN);
    }

    /** Takes the entry that was appended last. One with rejects, or that makes readers forget ids, is left out of the index. */
    public void note(Entry entry) {
        if (stretches.isFirstInFile() || entry.hasNewIds()) {
            idsInFile.clear();
        }
        if (entry.isFiller()) {
            stretches.addFiller();
        } else if (entry.type() != EntryType.ROWS) {
            stretches.addControl();
        } else if (entry.isPacked()) {
            boolean definesIds = PackedRows.addDefinedIds(entry, idsInFile);
            if (entry.rowCount() > 0 && !entry.hasRejects() && !entry.hasNewIds()) {
                // Without a time column, the times are the ends of time, which hold for any column.
                int column = Math.max(0, timeColumn(entry));
                stretches.addRows(entry.source(), column, entry.leastTime(), entry.greatestTime(), definesIds);
            }
        }
    }

    private int timeColumn(Entry entry) {
        int source = entry.source();
        if (timeColumns[source] == UNKNOWN) {
            timeColumns[source] =
                    new TimeColumnFinder(catalog.sources().get(source).layout().schema()).in(entry);
        }
        return timeColumns[source];
    }
}
