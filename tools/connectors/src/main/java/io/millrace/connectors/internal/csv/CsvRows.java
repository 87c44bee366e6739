package io.millrace.connectors.internal.csv;

import io.millrace.connectors.internal.records.Divisible;
import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows among the records of CSV. It passes over comments, repeated headers and the trailer, and takes off what
 * delimiters at the end of a line add. An ordinary row costs a look at its width and its first byte.
 *
 * <p>A remark is a trailer only if no row follows, so it is held until the next line comes. If a row does follow, the
 * remark is given before it, to be rejected.
 */
final class CsvRows implements Records, Divisible {
    private static final int MOST_HELD = 100;

    private final CsvRecords csv;
    private final CsvFormat format;
    private final int width;
    private final int namedWidth;
    private final Deque<Held> held = new ArrayDeque<>();
    int spareCells;

    private int cells;

    // On a detour through lines that may not be rows, the CSV reader is ahead of the row in hand.
    private boolean onDetour;
    private boolean rowWaits;
    private boolean ended;
    private @Nullable Held inHand;
    private final Fingerprint given = new Fingerprint();
    private final Fingerprint givenBefore = new Fingerprint();

    private record Held(long line, String text, Fingerprint fingerprint) {}

    CsvRows(CsvRecords csv, CsvFormat format) {
        this.csv = csv;
        this.format = format;
        width = format.columns().size();
        namedWidth = format.named().size();
        spareCells = format.spareCells();
    }

    @Override
    public boolean next() throws IOException {
        if (onDetour) {
            if (rowWaits) {
                return giveWaiting();
            }
            if (ended) {
                return false;
            }
            onDetour = false;
        }
        if (!csv.next()) {
            return false;
        }
        return takeOrdinary() || detour();
    }

    /** Takes the record that the CSV reader has in hand, and returns whether it is surely a row. */
    boolean takeOrdinary() {
        take();
        return cells == width && (startsWithDigit(csv, 0) || isPlainlyRow(csv));
    }

    private void take() {
        cells = csv.cells();
        if (cells != width) {
            fit();
        } else if (spareCells == CsvFormat.UNKNOWN) {
            spareCells = 0;
        }
    }

    /**
     * Pads a short row, or drops trailing empty cells if the rows usually have them. In one row alone, they mean that a value was
     * split.
     */
    private void fit() {
        if (cells < width && cells >= namedWidth) {
            csv.padTo(width);
            cells = width;
        } else if (cells > width && (spareCells == CsvFormat.UNKNOWN || cells == width + spareCells)) {
            for (int cell = width; cell < cells; cell++) {
                if (csv.start(cell) < csv.end(cell)) {
                    return;
                }
            }
            spareCells = cells - width;
            cells = width;
        }
    }

    private static boolean startsWithDigit(Records row, int cell) {
        return row.start(cell) < row.end(cell) && (char) (row.bytes()[row.start(cell)] - '0') < 10;
    }

    /** Recognises, without allocating, an ordinary row of the right width that starts with a symbol. */
    boolean isPlainlyRow(Records row) {
        byte[] bytes = row.bytes();
        int at = row.start(0);
        int length = row.end(0) - at;
        if (length > 1 && (bytes[at] == '/' || (bytes[at] == '#' && bytes[at + 1] == ' '))) {
            return false;
        }
        if (format.numberFirst() || endsWithTotal(bytes, at, length)) {
            return false;
        }
        for (int cell = 1; cell < width; cell++) {
            if (startsWithDigit(row, cell)) {
                return true;
            }
        }
        return false;
    }

    private static boolean endsWithTotal(byte[] bytes, int at, int length) {
        int end = at + length;
        while (end > at && (bytes[end - 1] == ':' || (bytes[end - 1] | ' ') == 's')) {
            end--;
        }
        String word = "total";
        int matched = 0;
        while (matched < word.length()
                && end - at >= word.length()
                && (bytes[end - word.length() + matched] | ' ') == word.charAt(matched)) {
            matched++;
        }
        return matched == word.length();
    }

    private boolean detour() throws IOException {
        onDetour = true;
        given.set(csv.fingerprintBefore());
        while (passOverOrHold(CsvLine.of(csv))) {
            if (!csv.next()) {
                if (!held.isEmpty()) {
                    format.hints()
                            .note(
                                    "a trailer is passed over, starting with",
                                    held.getFirst().text());
                }
                ended = true;
                return false;
            }
            take();
        }
        rowWaits = true;
        return giveWaiting();
    }

    /** Returns false if the line is to be given as a row. */
    private boolean passOverOrHold(CsvLine line) throws IOException {
        if (isHeader(line)) {
            // What was held is the trailer of one part and the title of the next.
            held.clear();
            format.hints().note("the header is repeated, and is passed over with any title above it", "");
        } else if (line.isComment()) {
            format.hints().note("comments are passed over, such as", line.text());
        } else if (!line.isRule()) {
            if (held.size() == MOST_HELD || csv.fault() != null || !line.isRemark(namedWidth, format.numberFirst())) {
                return false;
            }
            held.add(new Held(csv.line(), line.text(), new Fingerprint().set(csv.fingerprint())));
        }
        return true;
    }

    private boolean isHeader(CsvLine line) throws IOException {
        if (!format.hasHeader()) {
            return false;
        }
        List<String> names = lowerCase(format.named());
        List<String> found = lowerCase(line.trimmed());
        if (found.equals(names)) {
            return true;
        }
        Set<String> shared = new HashSet<>(found);
        shared.retainAll(new HashSet<>(names));
        shared.remove("");
        if (shared.size() > 1 && line.numbers() == 0 && !line.isComment()) {
            throw new IOException("line " + csv.line() + " is a header with other columns than the first, so the rows"
                    + " after it would be misread. Give each part as a file of its own");
        }
        return false;
    }

    private static List<String> lowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    private boolean giveWaiting() {
        givenBefore.set(given);
        inHand = held.poll();
        rowWaits = inHand != null;
        given.set(inHand == null ? csv.fingerprint() : inHand.fingerprint());
        return true;
    }

    @Override
    public byte[] bytes() {
        return csv.bytes();
    }

    @Override
    public int cells() {
        return cells;
    }

    @Override
    public int start(int cell) {
        return csv.start(cell);
    }

    @Override
    public int end(int cell) {
        return csv.end(cell);
    }

    @Override
    public @Nullable String fault() {
        return inHand == null ? csv.fault() : "looks like a title or trailer, but rows follow it";
    }

    @Override
    public boolean isCutShort() {
        return inHand == null && csv.isCutShort();
    }

    @Override
    public long line() {
        return inHand == null ? csv.line() : inHand.line();
    }

    @Override
    public String text() {
        return inHand == null ? csv.text() : inHand.text();
    }

    @Override
    public void copyText(MutableBytes into) {
        if (inHand == null) {
            csv.copyText(into);
        } else {
            into.add(inHand.text());
        }
    }

    @Override
    public Fingerprint fingerprint() {
        return onDetour ? given : csv.fingerprint();
    }

    @Override
    public void giveBack() {
        if (onDetour) {
            given.set(givenBefore);
        } else {
            csv.giveBack();
        }
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }

    @Override
    public Divisible divisible() {
        return this;
    }

    @Override
    public long endOffset() {
        return onDetour ? -1 : csv.window().recordEnd();
    }

    @Override
    public long endLine() {
        return csv.cutter().endLine();
    }

    @Override
    public void skipTo(long end, long line) throws IOException {
        csv.window().skipTo(end, line);
        csv.cutter().goOnFrom(end, line);
    }

    @Override
    public long readOffset() {
        return csv.window().filled();
    }

    @Override
    public <T extends InputStream> T divert(Function<InputStream, T> through) {
        return csv.window().divert(through);
    }

    @Override
    public Piece newPiece() {
        return new CsvPiece(this, format);
    }
}
