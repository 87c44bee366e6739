package io.millrace.internal.entry;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;

/**
 * Decodes one source's entries into batches, whether they come from the ring or from a journal. A column is decoded only if it is
 * asked for, unless the entry has one row, where that would cost more than it saves. One thread uses it.
 */
public final class RowsDecoder {
    /** A longer entry has many columns, of which the job may read few. */
    private static final int MOST_PREFETCHED_BYTES = 16 << 10;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final RowLayout layout;
    private final int capacity;
    private final Batch batch;
    private final ColumnDecoder[] columns;

    /** For an entry of version 1, whose rows lie end to end as {@link RowLayout} has them: the address of each. */
    private final long[] wholeRows;

    private long firstWholeRow;

    /** The address of the least and the greatest time of a packed entry. */
    private long timeRange;

    private int rows;
    private int first;
    private int count;

    /** The dictionary is to be given {@linkplain Entry#defineIn the definitions} of every source's entries. */
    public RowsDecoder(RowLayout layout, int capacity, TextDictionary dictionary) {
        this.layout = layout;
        this.capacity = capacity;
        batch = new Batch(layout.schema(), capacity, new Timeline());
        columns = new ColumnDecoder[batch.columnCount()];
        wholeRows = new long[capacity];
        for (int i = 0; i < columns.length; i++) {
            int column = i;
            columns[i] = new ColumnDecoder(batch.column(i), dictionary);
            batch.column(i).loadWith(() -> decode(column));
        }
    }

    /** The batch that {@link #next} fills, and whose timeline and selection the caller may set. */
    public Batch batch() {
        return batch;
    }

    /** Moves to before the first row of an entry, whose memory must stay as it is while its rows are read. */
    public void wrap(Entry entry) {
        rows = entry.rowCount();
        first = 0;
        count = 0;
        firstWholeRow = entry.isPacked() ? 0 : entry.rows();
        if (entry.isPacked()) {
            long end = PackedRows.columnsEnd(entry);
            long at = PackedRows.columns(entry);
            // Another core has usually just written the entry, and decoding would wait for each of its lines in turn.
            touched = Memory.touch(at, (int) Math.min(end - at, MOST_PREFETCHED_BYTES));
            for (ColumnDecoder column : columns) {
                at = rows == 1 ? column.readOnlyRow(at, end) : column.wrap(at, rows, end);
            }
            PackedRows.check(at == end);
            timeRange = end;
        }
    }

    /** Selects the next rows in the batch, and returns false if there are none. */
    public boolean next() {
        first += count;
        count = Math.min(capacity, rows - first);
        if (count == 0) {
            return false;
        }
        batch.selectFirst(count);
        boolean isPacked = firstWholeRow == 0;
        for (int i = 0; i < columns.length; i++) {
            batch.loadedColumn(i).defer(rows > 1 || !isPacked, isPacked ? columns[i].ids() : null);
        }
        for (int i = 0; firstWholeRow != 0 && i < count; i++) {
            wholeRows[i] = firstWholeRow + (long) (first + i) * layout.rowBytes();
        }
        return true;
    }

    /** Tells the batch's timeline the range of a column's times, or that the entry does not have that. */
    public void noteTimeRange(int column) {
        if (firstWholeRow == 0 && count == rows && rows > 1 && columns[column].isTime()) {
            long least = Memory.getLong(timeRange);
            long greatest = Memory.getLong(timeRange + Long.BYTES);
            columns[column].checkRange(least, greatest);
            batch.timeline().setTimeRange(0, rows, least, greatest);
        } else {
            batch.timeline().forgetTimeRange();
        }
    }

    /** How many rows the entry has. */
    public int entryRows() {
        return rows;
    }

    /** The number, within its entry, of the row at position 0. */
    public int first() {
        return first;
    }

    private void decode(int column) {
        if (firstWholeRow == 0) {
            columns[column].read(first, count);
        } else {
            Vector vector = batch.loadedColumn(column);
            vector.clear();
            RowCodec.loadColumn(wholeRows, layout.field(column), vector, 0, count);
            // The padding of a text has room for more than its column allows.
            for (int i = 0; vector.isText() && i < count; i++) {
                PackedRows.check(
                        TextPool.length(vector.reference(i)) <= vector.type().precision());
            }
        }
    }
}
