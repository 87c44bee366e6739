package io.millrace.connectors.internal.records;

import io.millrace.connectors.input.BatchReader;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a {@link BatchReader} as records. Their values are taken {@linkplain #value as they are} wherever the types allow. A cell
 * is spelled as text only for what needs that, such as a guess from the first rows, a change of type or a reject.
 */
public final class BatchRecords implements Records {
    private final BatchReader reader;
    private final Schema schema;
    private final BatchListener listener;
    private final byte[] bytes;
    private final TypedCell[] cells;
    private final Fingerprint fingerprint = new Fingerprint();
    private final Fingerprint previous = new Fingerprint();
    private int[] hashedCells = {};
    private @Nullable CRC32C textChecksum;
    private long number;
    private int row = -1;
    private int rows;
    private long skipped;
    private @Nullable BatchRecords peeking;

    /** Is told before each batch is read. */
    public interface BatchListener {
        /**
         * Does what must come before a wait.
         *
         * @param records how many the batches so far have had
         * @param silent whether the last batch was empty
         */
        void beforeBatch(long records, boolean silent);
    }

    public BatchRecords(BatchReader reader, Schema schema, BatchListener listener) {
        this.listener = listener;
        this.reader = reader;
        this.schema = schema;
        bytes = new byte[schema.columns().size() * TypedCell.TEXT_BYTES];
        cells = schema.columns().stream()
                .map(column -> new TypedCell(column, bytes, column.index() * TypedCell.TEXT_BYTES))
                .toArray(TypedCell[]::new);
    }

    /** Makes the fingerprint the count of records and a hash of these cells, going on from an earlier one after some rows that it covers. */
    public BatchRecords hashing(int[] someCells, Fingerprint from, long coveredRows) {
        skipped = coveredRows;
        hashedCells = someCells;
        number = fingerprint.set(from).lengthBytes();
        return this;
    }

    /** Makes the fingerprint that of the records as lines of text, which positions of version 1 hold. */
    public BatchRecords hashingText() {
        textChecksum = new CRC32C();
        return this;
    }

    @Override
    public boolean next() throws IOException {
        if (rowsAhead() == 0) {
            return false;
        }
        row++;
        number++;
        previous.set(fingerprint);
        if (textChecksum == null) {
            long hash = fingerprint.checksum();
            for (int cell : hashedCells) {
                hash = Long.rotateLeft(hash ^ value(cell).hash(), 29) * 0x9E37_79B9_7F4A_7C15L;
            }
            fingerprint.set(number, Long.hashCode(hash));
        } else {
            hashText(textChecksum);
        }
        return true;
    }

    /** How many rows of the batch follow the one in hand. If none does, it first moves to the next batch; so 0 means the end. */
    public int rowsAhead() throws IOException {
        while (row + 1 >= rows) {
            if (rows == BatchReader.END && skipped > 0) {
                throw new IOException("it ends before row " + number + ", which the journal has reached");
            } else if (rows == BatchReader.END) {
                return 0;
            }
            listener.beforeBatch(number - skipped, rows == 0);
            rows = reader.next();
            row = (int) Math.min(skipped, Math.max(rows, 0)) - 1;
            skipped -= row + 1;
        }
        return rows - row - 1;
    }

    /** The next record's row in the batch. */
    public int nextRow() {
        return row + 1;
    }

    /** Moves on by some of the {@link #rowsAhead}. */
    public void skip(int count) throws IOException {
        int unhashed = hashedCells.length == 0 && textChecksum == null ? count - 1 : 0;
        row += unhashed;
        number += unhashed;
        for (int i = unhashed; i < count; i++) {
            next();
        }
    }

    /** A view of another row of the batch, which is the record of this number. It is good until the next call. */
    public Records peek(int otherRow, long otherNumber) {
        if (peeking == null) {
            peeking = new BatchRecords(reader, schema, listener);
        }
        peeking.row = otherRow;
        peeking.number = otherNumber;
        return peeking;
    }

    public BatchReader reader() {
        return reader;
    }

    public Column column(int cell) {
        return schema.columns().get(cell);
    }

    private void hashText(CRC32C checksum) {
        long length = fingerprint.lengthBytes();
        for (int cell = 0; cell < cells.length; cell++) {
            checksum.update(bytes, start(cell), end(cell) - start(cell));
            checksum.update(',');
            length += end(cell) - start(cell) + 1;
        }
        fingerprint.set(length, (int) checksum.getValue());
    }

    /** A cell of the record in hand. */
    public TypedCell value(int cell) {
        return cells[cell].fetch(reader, row, number);
    }

    @Override
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int cells() {
        return cells.length;
    }

    @Override
    public int start(int cell) {
        return value(cell).start();
    }

    @Override
    public int end(int cell) {
        return value(cell).end();
    }

    @Override
    public @Nullable String fault() {
        return reader.fault(row);
    }

    @Override
    public boolean isCutShort() {
        return reader instanceof ProvisionalBatches batches && batches.isProvisional();
    }

    @Override
    public long line() {
        return number;
    }

    @Override
    public String text() {
        return IntStream.range(0, cells.length).mapToObj(this::cell).collect(Collectors.joining(","));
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
    public void close() throws IOException {
        reader.close();
    }
}
