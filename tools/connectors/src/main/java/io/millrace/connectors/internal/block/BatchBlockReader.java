package io.millrace.connectors.internal.block;

import io.millrace.connectors.internal.copy.BlockParser;
import io.millrace.connectors.internal.copy.RowBlock;
import io.millrace.connectors.internal.records.BatchRecords;
import io.millrace.connectors.internal.records.CellBlock;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes the rest of a typed batch a column at a time, on the cursor's own thread. */
final class BatchBlockReader implements BlockReader, CellBlock {
    /** So few that their columns stay in the cache. */
    private static final int MOST_RECORDS = 2048;

    private final BatchRecords cursor;
    private final BlockParser parser;

    /** The texts of each cell that the reader could not give at once. */
    private final @Nullable MutableBytes[] spelled;

    /** The number of the record before the block's first, and the row of that first in the batch. */
    private long before;

    private int firstRow;
    private int count;

    BatchBlockReader(BatchRecords cursor, BlockParser parser) {
        this.cursor = cursor;
        this.parser = parser;
        spelled = new MutableBytes[cursor.cells()];
    }

    @Override
    public @Nullable RowBlock ahead() throws IOException {
        if (index() >= count || parser.isBehind()) {
            before = cursor.line();
            count = Math.min(cursor.rowsAhead(), MOST_RECORDS);
            firstRow = cursor.nextRow();
            parser.catchUp();
            if (count == 0) {
                return null;
            }
            parser.parse(this);
        }
        return parser.rows();
    }

    @Override
    public CellBlock cells() {
        return this;
    }

    @Override
    public int index() {
        return (int) Math.min(cursor.line() - before, count);
    }

    @Override
    public void skip(int records) throws IOException {
        cursor.skip(records);
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public boolean isOdd(int record) {
        return cursor.reader().fault(firstRow + record) != null;
    }

    @Override
    public @Nullable ColumnType valueType(int cell) {
        ColumnType type = cursor.column(cell).type();
        return type.family() == Family.TEXT ? null : type;
    }

    @Override
    public byte[] texts(int cell, int[] starts, int[] ends) {
        byte[] given = valueType(cell) == null
                ? cursor.reader().getTexts(cursor.column(cell), firstRow, count, starts, ends)
                : null;
        if (given != null) {
            return given;
        }
        MutableBytes texts = spelled[cell];
        texts = spelled[cell] = texts == null ? new MutableBytes() : texts.keep(0);
        for (int record = 0; record < count; record++) {
            starts[record] = texts.size();
            ends[record] = (isOdd(record) ? texts : texts.add(record(record), cell)).size();
        }
        return texts.bytes();
    }

    @Override
    public boolean values(int cell, long[] into) {
        Column column = cursor.column(cell);
        return !column.type().isFloating() && cursor.reader().getLongs(column, firstRow, count, into);
    }

    @Override
    public Records record(int record) {
        return cursor.peek(firstRow + record, before + record + 1);
    }
}
