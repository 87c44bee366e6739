package io.millrace.connectors.internal.csv;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;

import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * The dialect of one CSV input, and its header.
 *
 * @param leadingRecords how many records come before the rows: the title and the header
 * @param spareCells how many empty cells the rows have beyond the columns, from delimiters at their ends
 * @param numberFirst whether rows are known to start with a number or time
 */
record CsvFormat(
        char delimiter,
        int leadingRecords,
        List<String> columns,
        boolean hasHeader,
        int spareCells,
        boolean numberFirst,
        FormatHints hints)
        implements TextFormat {
    /** The spare cells where no row has been seen. */
    static final int UNKNOWN = -1;

    static int wholeLinesBytes(byte[] text, int size) {
        int end = size;
        while (end > 0 && !isLineBreak(text[end - 1])) {
            end--;
        }
        return end;
    }

    /** The columns without those that only delimiters at the end of the header make. */
    List<String> named() {
        return hasHeader ? new CsvLine(columns, columns.size(), "").trimmed() : columns;
    }

    @Override
    public Records rows(InputStream text) throws IOException {
        CsvRecords records = new CsvRecords(text, delimiter);
        for (int i = 0; i < leadingRecords; i++) {
            records.next();
        }
        return new CsvRows(records, this);
    }

    @Override
    public boolean isJson() {
        return false;
    }

    @Override
    public Records lines(InputStream text) {
        return new CsvRecords(text, delimiter);
    }

    @Override
    public Records rowsAtHand(byte[] text, int size) throws IOException {
        return rows(new ByteArrayInputStream(text, 0, wholeLinesBytes(text, size)));
    }

    @Override
    public Optional<Records> rowsAfter(InputStream text, Fingerprint known, long line, BooleanSupplier stopped)
            throws IOException {
        return CsvPrefix.passOver(text, delimiter, known, line, stopped).map(rest -> new CsvRows(rest, this));
    }

    @Override
    public Optional<TextFormat> following(TextFormat first) {
        return first.columns().equals(columns) ? Optional.of(this) : Optional.empty();
    }
}
