package io.millrace.connectors.internal.csv;

import io.millrace.connectors.internal.window.RecordWindow;
import io.millrace.connectors.internal.window.WindowRecords;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The records of CSV in UTF-8. They are its lines that are not blank, without quotes and padding. */
public final class CsvRecords extends WindowRecords {
    private final CsvCells cells = new CsvCells();
    private final CsvCutter cuts;

    /** Reads a stream that has no byte order mark, and closes it in the end. */
    public CsvRecords(InputStream in, char delimiter) {
        this(in, delimiter, 0, new CRC32C(), 1);
    }

    /** Goes on from the end of a record, before its line break, given the checksum up to there and that line's number. */
    CsvRecords(InputStream in, char delimiter, long startOffset, CRC32C checksum, long line) {
        super(new RecordWindow(in, startOffset, checksum));
        cuts = new CsvCutter(window, cells, delimiter, startOffset, line);
    }

    @Override
    public boolean next() throws IOException {
        while (cuts.next()) {
            if (!cuts.isBare()) {
                cells.tidy();
            }
            window.release(cuts.end());
            if (!cells.areBlank()) {
                window.beginRecord(cuts.start(), cuts.line());
                window.endRecord(cuts.end());
                return true;
            }
        }
        return false;
    }

    @Override
    public byte[] bytes() {
        return cells.bytes();
    }

    RecordWindow window() {
        return window;
    }

    CsvCutter cutter() {
        return cuts;
    }

    /** Lets {@link #start} and {@link #end} show empty cells after the record's own. */
    void padTo(int width) {
        cells.padTo(width);
    }

    @Override
    public int cells() {
        return cells.count();
    }

    @Override
    public int start(int cell) {
        return cells.start(cell);
    }

    @Override
    public int end(int cell) {
        return cells.end(cell);
    }

    @Override
    public @Nullable String fault() {
        return cells.fault();
    }

    @Override
    public boolean isCutShort() {
        return cuts.lacksBreak();
    }
}
