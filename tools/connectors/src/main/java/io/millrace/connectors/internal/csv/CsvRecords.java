package io.millrace.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The records of CSV in UTF-8. They are its lines that are not blank, without quotes and padding. */
public final class CsvRecords implements Records {

    private final CsvWindow window;
    private final CsvCells cells = new CsvCells();
    private final CsvCutter cuts;
    private final Fingerprint fingerprint = new Fingerprint();

    private long line;
    private long recordStart;
    private long recordEnd;
    private long previousEnd;

    /** Reads a stream that has no byte order mark, and closes it in the end. */
    public CsvRecords(InputStream in, char delimiter) {
        this(in, delimiter, 0, new CRC32C(), 1);
    }

    /** Goes on from the end of a record, before its line break, given the checksum up to there and that line's number. */
    CsvRecords(InputStream in, char delimiter, long startOffset, CRC32C checksum, long line) {
        recordEnd = startOffset;
        fingerprint.set(startOffset, (int) checksum.getValue());
        window = new CsvWindow(in, startOffset, checksum);
        cuts = new CsvCutter(window, cells, delimiter, startOffset, line);
    }

    @Override
    public boolean next() throws IOException {
        while (cuts.next()) {
            if (!cuts.isBare()) {
                cells.tidy();
            }
            if (!cells.areBlank()) {
                line = cuts.line();
                recordStart = cuts.start();
                previousEnd = recordEnd;
                recordEnd = cuts.end();
                window.release(recordEnd);
                return true;
            }
            // The fingerprint stops at the last record, so it is taken before the window lets go of more.
            fingerprint();
            window.release(cuts.end());
        }
        return false;
    }

    @Override
    public byte[] bytes() {
        return cells.bytes();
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

    @Override
    public long line() {
        return line;
    }

    @Override
    public String text() {
        return new String(window.bytes(), window.index(recordStart), (int) (recordEnd - recordStart), UTF_8);
    }

    @Override
    public void copyText(MutableBytes into) {
        int from = window.index(recordStart);
        into.add(window.bytes(), from, from + (int) (recordEnd - recordStart));
    }

    @Override
    public Fingerprint fingerprint() {
        return fingerprintTo(recordEnd);
    }

    /** The fingerprint without the record in hand, for which it must not have been asked yet. */
    Fingerprint fingerprintBefore() {
        return fingerprintTo(previousEnd);
    }

    private Fingerprint fingerprintTo(long end) {
        return fingerprint.lengthBytes() == end ? fingerprint : fingerprint.set(end, window.checksumTo(end));
    }

    @Override
    public void giveBack() {
        recordEnd = previousEnd;
    }

    @Override
    public void close() throws IOException {
        window.close();
    }
}
