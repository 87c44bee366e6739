package io.millrace.connectors.internal.csv;

import static io.millrace.connectors.internal.records.CellSpellings.isPadding;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The cells of one line of CSV, as ranges of an array: first as they were cut, and then tidied. One thread uses it. */
final class CsvCells {
    private static final byte QUOTE = '"';

    private byte[] bytes = {};
    private byte[] unescaped = {};
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private int count;
    private @Nullable String fault;

    /** Sets the range of a cell, after those before it. */
    void put(int cell, int from, int to) {
        if (cell == starts.length) {
            starts = Arrays.copyOf(starts, 2 * cell);
            ends = Arrays.copyOf(ends, 2 * cell);
        }
        starts[cell] = from;
        ends[cell] = to;
    }

    /** Says in which array the cells that were put lie, and how many they are. */
    void finish(byte[] array, int cells) {
        bytes = array;
        count = cells;
        fault = null;
    }

    void shift(int byBytes) {
        for (int cell = 0; cell < count; cell++) {
            starts[cell] += byBytes;
            ends[cell] += byBytes;
        }
    }

    /** Puts empty cells after the line's own, which do not count. */
    void padTo(int width) {
        for (int cell = count; cell < width; cell++) {
            put(cell, 0, 0);
        }
    }

    /** Takes off quotes and padding. */
    void tidy() {
        boolean escapes = false;
        for (int cell = 0; cell < count; cell++) {
            trim(cell);
            if (starts[cell] < ends[cell] && bytes[starts[cell]] == QUOTE) {
                int quote = starts[cell] + 1;
                while (quote < ends[cell] && bytes[quote] != QUOTE) {
                    quote++;
                }
                if (quote == ends[cell] - 1) {
                    starts[cell]++;
                    ends[cell]--;
                    trim(cell);
                } else {
                    escapes = true;
                }
            }
        }
        if (escapes) {
            unescape();
        }
    }

    /** Works on a copy, since the window must keep the record as it was. */
    private void unescape() {
        int mostBytes = ends[count - 1] - starts[0];
        if (unescaped.length < mostBytes) {
            unescaped = new byte[2 * mostBytes];
        }
        byte[] source = bytes;
        bytes = unescaped;
        int size = 0;
        for (int cell = 0; cell < count; cell++) {
            int at = starts[cell];
            int end = ends[cell];
            boolean quoted = at < end && source[at] == QUOTE;
            boolean closed = !quoted;
            starts[cell] = size;
            for (at += quoted ? 1 : 0; at < end; at++) {
                if (quoted && source[at] == QUOTE && (++at == end || source[at] != QUOTE)) {
                    closed = at == end;
                    break;
                }
                unescaped[size++] = source[at];
            }
            ends[cell] = size;
            trim(cell);
            if (!closed) {
                fault = "has a quote that is not closed at the end of its field";
            }
        }
    }

    private void trim(int cell) {
        while (starts[cell] < ends[cell] && isPadding(bytes[starts[cell]])) {
            starts[cell]++;
        }
        while (starts[cell] < ends[cell] && isPadding(bytes[ends[cell] - 1])) {
            ends[cell]--;
        }
    }

    boolean areBlank() {
        return starts[0] == ends[0] && areAllEmpty() && fault == null;
    }

    private boolean areAllEmpty() {
        for (int cell = 0; cell < count; cell++) {
            if (starts[cell] < ends[cell]) {
                return false;
            }
        }
        return true;
    }

    byte[] bytes() {
        return bytes;
    }

    int count() {
        return count;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
    }

    /** Why the cells could not be tidied, or null. */
    @Nullable
    String fault() {
        return fault;
    }
}
