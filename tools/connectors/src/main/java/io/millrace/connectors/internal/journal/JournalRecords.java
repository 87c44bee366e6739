package io.millrace.connectors.internal.journal;

import io.millrace.JournalReader;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.Records;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one source in a run's journal, spelt as a file would spell them, so that every option applies to
 * them alike. A timestamp is spelt in nanoseconds, and a null as nothing.
 */
public final class JournalRecords implements Records {
    /** Room for the longest number: a sign, a leading zero, a point and 38 digits. */
    private static final int NUMBER_BYTES = 48;

    private final JournalReader journal;
    private final String source;
    private final byte[] bytes;
    private final int[] starts;
    private final byte[] digits = new byte[NUMBER_BYTES];
    private final Decimal decimal = new Decimal();
    private final CRC32C checksum = new CRC32C();
    private final Fingerprint fingerprint = new Fingerprint();
    private int size;
    private int nextRow;
    private int rowCount;
    private long number;
    private int previousChecksum;

    /** Opens the journal of a run for a source whose rows have this schema. */
    public JournalRecords(Path directory, String source, Schema schema) {
        this.source = source;
        journal = JournalReader.open(directory);
        bytes = new byte
                [schema.columns().stream()
                        .mapToInt(column -> column.type().precision() + NUMBER_BYTES)
                        .sum()];
        starts = new int[schema.columns().size() + 1];
    }

    @Override
    public boolean next() {
        while (nextRow == rowCount) {
            if (!journal.next()) {
                return false;
            }
            nextRow = 0;
            rowCount = journal.type() == JournalReader.EntryType.ROWS
                            && journal.source().equals(source)
                    ? journal.rowCount()
                    : 0;
        }
        Row row = journal.row(nextRow++);
        List<Column> columns = row.schema().columns();
        size = 0;
        for (int cell = 0; cell < columns.size(); cell++) {
            if (!row.isNull(columns.get(cell))) {
                spell(row, columns.get(cell));
            }
            bytes[size++] = ',';
            starts[cell + 1] = size;
        }
        number++;
        previousChecksum = fingerprint.checksum();
        checksum.update(bytes, 0, size);
        fingerprint.set(fingerprint.lengthBytes() + size, (int) checksum.getValue());
        return true;
    }

    private void spell(Row row, Column column) {
        switch (column.type().family()) {
            case TIMESTAMP -> put(row.get((TimestampColumn) column), 0);
            case INT64 -> put(row.get((Int64Column) column), 0);
            case FLOAT64 -> put(Double.toString(row.get((Float64Column) column)));
            case BOOL -> put(Boolean.toString(row.get((BoolColumn) column)));
            case TEXT -> size += row.get((TextColumn) column, bytes, size);
            case DECIMAL -> {
                row.get((DecimalColumn) column, decimal);
                if (decimal.high() == decimal.low() >> 63) {
                    put(decimal.low(), decimal.scale());
                } else {
                    put(decimal.toString());
                }
            }
        }
    }

    private void put(long unscaled, int scale) {
        int at = digits.length;
        long rest = unscaled;
        for (int place = 0; rest != 0 || place <= scale; place++) {
            if (place == scale && scale > 0) {
                digits[--at] = '.';
            }
            digits[--at] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        }
        if (unscaled < 0) {
            digits[--at] = '-';
        }
        System.arraycopy(digits, at, bytes, size, digits.length - at);
        size += digits.length - at;
    }

    private void put(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            bytes[size++] = (byte) ascii.charAt(i);
        }
    }

    @Override
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int cells() {
        return starts.length - 1;
    }

    @Override
    public int start(int cell) {
        return starts[cell];
    }

    @Override
    public int end(int cell) {
        return starts[cell + 1] - 1;
    }

    @Override
    public @Nullable String fault() {
        return null;
    }

    @Override
    public long line() {
        return number;
    }

    @Override
    public String text() {
        return new String(bytes, 0, size - 1, StandardCharsets.UTF_8);
    }

    @Override
    public Fingerprint fingerprint() {
        return fingerprint;
    }

    @Override
    public void giveBack() {
        fingerprint.set(fingerprint.lengthBytes() - size, previousChecksum);
    }

    @Override
    public void close() {
        journal.close();
    }
}
