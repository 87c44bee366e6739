package io.millrace.connectors.internal.csv;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;

import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.window.RecordWindow;
import java.io.IOException;

/**
 * Cuts CSV into lines and cells, and leaves their quotes and padding on. In a cell that starts with a quote, each quote
 * turns the delimiter and line breaks off or on; in any other, a quote is text. It reads no further than the first byte
 * of a line's break, so a pipe's row never waits for the next. UTF-8 has no ASCII inside a character, so nothing is
 * decoded. One thread uses it.
 */
final class CsvCutter {
    private static final byte QUOTE = '"';

    private final RecordWindow window;
    private final byte delimiter;
    private final CsvMarks marks;
    private final CsvCells cells;

    /** Where the line in hand starts in the input, and where it ends before its break. */
    private long start;

    private long end;
    private long nextStart;
    private boolean afterReturn;
    private long line;
    private long nextLine;

    /** How much of the input has been searched for marks. */
    private long marked;

    private boolean bare;

    CsvCutter(RecordWindow window, CsvCells cells, char delimiter, long startOffset, long firstLine) {
        this.window = window;
        this.cells = cells;
        this.delimiter = (byte) delimiter;
        marks = new CsvMarks(this.delimiter);
        nextStart = startOffset;
        nextLine = firstLine;
    }

    /** Goes on from a line break in the window, which ends a line of this number. */
    void goOnFrom(long lineBreak, long endedLine) {
        endAtBreak(lineBreak, window.at(lineBreak));
        nextLine = endedLine + 1;
        marked = -1;
    }

    /** The number of the line on which the line in hand ends, which is a later one if a cell has line breaks. */
    long endLine() {
        return nextLine - 1;
    }

    /** Cuts the next line, which if it is empty has one cell, and returns false at the end. */
    boolean next() throws IOException {
        line = nextLine;
        start = nextStart;
        if (afterReturn && has(start) && window.at(start) == '\n') {
            start++;
        }
        if (!cutByMarks() && !cutAny()) {
            return false;
        }
        nextLine++;
        if (end - start > Records.MAX_RECORD_BYTES) {
            throw tooLong();
        }
        return true;
    }

    /**
     * The fast path, which finds delimiters eight bytes at a time. Returns false if a cell has a line break, or the line is too
     * near the end of the window.
     */
    private boolean cutByMarks() {
        byte[] bytes = window.bytes();
        int first = window.index(start);
        int limit = window.index(window.filled());
        if (marked != window.filled()) {
            marked = window.filled();
            marks.find(bytes, first, limit);
        }
        int count = 0;
        int cellStart = first;
        boolean inside = false;
        bare = true;
        int span = first - CsvMarks.SPAN_BYTES;
        for (long left = 0; ; left &= left - 1) {
            while (left == 0) {
                span += CsvMarks.SPAN_BYTES;
                if (span + CsvMarks.SPAN_BYTES > limit) {
                    return false;
                }
                left = marks.span(span);
            }
            int at = span + Long.numberOfTrailingZeros(left);
            byte mark = bytes[at];
            if (mark == delimiter && !inside) {
                cells.put(count++, cellStart, at);
                cellStart = at + 1;
            } else if (isLineBreak(mark)) {
                cells.put(count++, cellStart, at);
                cells.finish(bytes, count);
                endAtBreak(start + (at - first), mark);
                return !inside;
            } else {
                bare = false;
                inside ^= mark == QUOTE && bytes[cellStart] == QUOTE;
            }
        }
    }

    /** Goes byte by byte, and waits for more where it must. Returns false if the input has ended before the line. */
    private boolean cutAny() throws IOException {
        bare = false;
        int count = 0;
        long at = start - 1;
        do {
            long cellStart = at + 1;
            at = endOfCell(cellStart);
            cells.put(count++, (int) (cellStart - start), (int) (at - start));
        } while (has(at) && window.at(at) == delimiter);
        cells.finish(window.bytes(), count);
        // Only now, since a read may move the line within the window.
        cells.shift(window.index(start));
        if (has(at)) {
            endAtBreak(at, window.at(at));
            return true;
        }
        end = at;
        nextStart = at;
        return at > start;
    }

    private long endOfCell(long from) throws IOException {
        boolean quoted = has(from) && window.at(from) == QUOTE;
        boolean inside = false;
        long lineOfCell = nextLine;
        for (long at = from; has(at); at++) {
            byte next = window.at(at);
            if (next == QUOTE) {
                inside = quoted && !inside;
            } else if (!inside && (next == delimiter || isLineBreak(next))) {
                return at;
            } else if (next == '\r' || (next == '\n' && window.at(at - 1) != '\r')) {
                nextLine++;
            }
        }
        if (inside && nextLine > lineOfCell) {
            throw new IOException("a quote in the record that starts on line " + line
                    + " is never closed, so the lines after it cannot be told apart. Close or remove it");
        }
        return window.filled();
    }

    private void endAtBreak(long offset, byte lineBreak) {
        end = offset;
        nextStart = offset + 1;
        afterReturn = lineBreak == '\r';
    }

    /** Whether the input has a byte at an offset, which is at most one past those that it is known to have. */
    private boolean has(long offset) throws IOException {
        return offset < window.filled() || readMore();
    }

    private boolean readMore() throws IOException {
        if (window.filled() - start > Records.MAX_RECORD_BYTES) {
            throw tooLong();
        }
        return window.fill();
    }

    private IOException tooLong() {
        return new IOException("the record that starts on line " + line + " is longer than the limit of "
                + (Records.MAX_RECORD_BYTES >> 20)
                + " MiB. Look there for a quote that is never closed, and check that it is CSV");
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    /** Whether the input ended before its line break. */
    boolean lacksBreak() {
        return nextStart == end;
    }

    /** The number of the line on which it starts. */
    long line() {
        return line;
    }

    /** Whether the cells are known to have neither quotes nor padding. */
    boolean isBare() {
        return bare;
    }
}
