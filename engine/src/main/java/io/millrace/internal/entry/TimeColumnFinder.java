package io.millrace.internal.entry;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Vector;
import io.millrace.row.Schema;

/** Finds the column whose least and greatest values the entries of one source hold. One thread uses it. */
public final class TimeColumnFinder {
    /** For an entry of version 1, and for one whose writer went by the clock. */
    public static final int NONE = -1;

    private final ColumnDecoder[] columns;

    public TimeColumnFinder(Schema schema) {
        TextDictionary unused = new TextDictionary();
        // Columns are only stepped over, and need no room.
        columns = schema.columns().stream()
                .map(column -> new ColumnDecoder(new Vector(column.type(), 0), unused))
                .toArray(ColumnDecoder[]::new);
    }

    /** The column of an entry that has rows, or {@link #NONE}. */
    public int in(Entry entry) {
        if (entry.isPacked()) {
            long end = PackedRows.columnsEnd(entry);
            long at = PackedRows.columns(entry);
            for (int i = 0; i < columns.length; i++) {
                at = columns[i].wrap(at, entry.rowCount(), end);
                if (columns[i].isTime()) {
                    return i;
                }
            }
        }
        return NONE;
    }
}
