package io.millrace.connectors.internal.csv;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;
import static io.millrace.connectors.internal.records.CellSpellings.isPadding;

import io.millrace.connectors.internal.records.CutLines;

/** Cuts lines of CSV that have just the header's number of cells, with no quote and no padding, in one pass over their marks. */
final class SimpleLines {
    private final byte delimiter;
    private final CsvMarks marks;

    SimpleLines(char delimiter) {
        this.delimiter = (byte) delimiter;
        marks = new CsvMarks(this.delimiter);
    }

    /** Cuts the lines after the first border, up to one that is not simple. The text must end with a line break. */
    void cut(byte[] text, int to, CutLines into) {
        marks.find(text, into.borders[0], to);
        boolean filled = true;
        while (filled && into.hasRoom()) {
            cutWhileThereIsRoom(text, to, into);
            filled = into.count == into.odd.length;
        }
    }

    private void cutWhileThereIsRoom(byte[] text, int to, CutLines into) {
        int[] ranges = into.ranges;
        int stride = into.stride;
        int first = into.count * stride;
        int next = first;
        int lastOfLine = first + stride - 2;
        int border = into.borders[into.count];
        int cellStart = text[border] == '\r' && border + 1 < to && text[border + 1] == '\n' ? border + 2 : border + 1;
        cutting:
        for (int span = cellStart; span < to; span += CsvMarks.SPAN_BYTES) {
            for (long left = marks.span(span); left != 0; left &= left - 1) {
                int at = span + Long.numberOfTrailingZeros(left);
                if (at >= to) {
                    break cutting;
                }
                byte mark = text[at];
                if (next == lastOfLine
                        ? isLineBreak(mark) && (at > cellStart || text[at - 1] != '\r')
                        : mark == delimiter) {
                    ranges[next] = cellStart;
                    ranges[next + 1] = at;
                    cellStart = at + 1;
                    lastOfLine += next == lastOfLine ? stride : 0;
                    next += 2;
                    if (next == ranges.length) {
                        break cutting;
                    }
                } else if (mark == '\n' && at == cellStart && text[at - 1] == '\r') {
                    cellStart++;
                } else if (!isWithinCell(text, at, cellStart)) {
                    break cutting;
                }
            }
        }
        int count = next / stride;
        for (int record = into.count; record < count; record++) {
            into.starts[record] = ranges[record * stride];
            into.borders[record + 1] = ranges[(record + 1) * stride - 1];
            into.borderLines[record + 1] = record + 1;
        }
        into.count = count;
    }

    /** Whether a marked byte is only text, as the space between a date and a time is. */
    private boolean isWithinCell(byte[] text, int at, int cellStart) {
        byte mark = text[at];
        if (mark == delimiter || mark == '"' || isLineBreak(mark)) {
            return false;
        }
        return !isPadding(mark) || (at > cellStart && text[at + 1] != delimiter && !isLineBreak(text[at + 1]));
    }
}
