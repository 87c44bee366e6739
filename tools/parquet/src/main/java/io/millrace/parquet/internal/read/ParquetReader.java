package io.millrace.parquet.internal.read;

import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.input.InputException;
import io.millrace.row.Column;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Decimal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Reads a file in batches that each lie within a row group. A column is decoded when it is first asked for in a batch. */
final class ParquetReader implements BatchReader {
    static final int BATCH_ROWS = 4096;

    /**
     * Where many files are inputs, most are read as far as their first row, and then wait for their turn. So if more readers than this are
     * open, one keeps no page of its first batch.
     */
    private static final int FEW_READERS = 8;

    private static final AtomicInteger OPEN_READERS = new AtomicInteger();

    private final Footer footer;
    private final @Nullable ColumnBatch[] columns;

    /** The number of the batch that each column holds. */
    private final long[] loaded;

    private final int mostRows;
    private long batch;
    private int group;
    private long firstRow;
    private int rows;
    private int batchesGiven;
    private boolean isClosed;
    private @Nullable Range range;

    private record Range(int column, long least, long greatest) {}

    ParquetReader(Footer footer) {
        this.footer = footer;
        columns = new ColumnBatch[footer.fields().size()];
        loaded = new long[columns.length];
        long largest = 0;
        for (Footer.Group each : footer.groups()) {
            largest = Math.max(largest, each.rows());
        }
        mostRows = (int) Math.min(BATCH_ROWS, largest);
        OPEN_READERS.incrementAndGet();
    }

    @Override
    public void narrow(Column column, long least, long greatest) {
        Family family = column.type().family();
        range = family == Family.TIMESTAMP || family == Family.INT64
                ? new Range(column.index(), least, greatest)
                : null;
    }

    @Override
    public int next() throws IOException {
        batchesGiven = Math.min(batchesGiven + 1, 2);
        while (group < footer.groups().size()) {
            Footer.Group current = footer.groups().get(group);
            firstRow += rows;
            rows = (int) Math.min(mostRows, current.rows() - firstRow);
            batch++;
            if (rows == 0 || isOutOfRange(current)) {
                group++;
                firstRow = 0;
                rows = 0;
            } else if (range == null || search(range)) {
                return rows;
            }
        }
        Arrays.fill(columns, null);
        return END;
    }

    private boolean isOutOfRange(Footer.Group candidate) {
        return range != null
                && (candidate.chunk(range.column()).least() > range.greatest()
                        || candidate.chunk(range.column()).greatest() < range.least());
    }

    /** Looks at the one column of the range. That needs no statistics, and spares decoding the others. */
    private boolean search(Range wanted) throws IOException {
        return load(wanted.column(), firstRow > 0 || keepsPages()).mayHave(wanted.least(), wanted.greatest(), rows);
    }

    private boolean keepsPages() {
        return batchesGiven > 1 || OPEN_READERS.get() <= FEW_READERS;
    }

    private ColumnBatch load(int index, boolean keepsPage) throws IOException {
        ColumnBatch column = columns[index];
        if (column == null) {
            column = new ColumnBatch(footer, index, mostRows);
            columns[index] = column;
        }
        column.load(group, firstRow, rows, keepsPage);
        loaded[index] = batch;
        return column;
    }

    private ColumnBatch batchOf(Column column) {
        int index = column.index();
        ColumnBatch known = columns[index];
        try {
            return known != null && loaded[index] == batch ? known : load(index, keepsPages());
        } catch (IOException e) {
            throw InputException.reading(footer.file().path().toString(), e);
        }
    }

    @Override
    public boolean isNull(Column column, int row) {
        return batchOf(column).isNull(row);
    }

    @Override
    public long getLong(Column column, int row) {
        return batchOf(column).value(row);
    }

    @Override
    public double getDouble(Column column, int row) {
        return Double.longBitsToDouble(batchOf(column).value(row));
    }

    @Override
    public void getDecimal(Column column, int row, Decimal into) {
        batchOf(column).decimal(row, into);
    }

    @Override
    public ByteBuffer getText(Column column, int row) {
        return batchOf(column).text(row);
    }

    @Override
    public boolean getLongs(Column column, int from, int count, long[] into) {
        return batchOf(column).copyLongs(from, count, into);
    }

    @Override
    public byte[] getTexts(Column column, int from, int count, int[] starts, int[] ends) {
        return batchOf(column).locateTexts(from, count, starts, ends);
    }

    @Override
    public void close() {
        if (!isClosed) {
            isClosed = true;
            OPEN_READERS.decrementAndGet();
        }
        Arrays.fill(columns, null);
    }
}
