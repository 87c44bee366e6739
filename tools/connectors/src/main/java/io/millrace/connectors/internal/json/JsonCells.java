package io.millrace.connectors.internal.json;

import static io.millrace.connectors.internal.records.CellSpellings.isPadding;

import java.util.Arrays;

/** The cells of one row of JSON, in UTF-8. */
final class JsonCells {
    private static final int MOST_BYTES_PER_CHAR = 3;

    byte[] bytes = new byte[1024];
    int[] starts = {};
    int[] ends = {};

    private long[] rowOfCell = {};
    private long row;
    private int size;

    /** Starts a row with all cells empty. */
    void clear(int width) {
        reserve(width);
        Arrays.fill(starts, 0, width, 0);
        Arrays.fill(ends, 0, width, 0);
        size = 0;
        row++;
    }

    private void reserve(int width) {
        if (width > starts.length) {
            starts = Arrays.copyOf(starts, 2 * width);
            ends = Arrays.copyOf(ends, 2 * width);
            rowOfCell = Arrays.copyOf(rowOfCell, 2 * width);
        }
    }

    /** Fills a cell, without padding. Returns false if the row has filled it before. */
    boolean put(int cell, char[] text, int offset, int length) {
        reserve(cell + 1);
        if (rowOfCell[cell] == row) {
            return false;
        }
        rowOfCell[cell] = row;
        int from = offset;
        int to = offset + length;
        while (from < to && isPadding(text[from])) {
            from++;
        }
        while (from < to && isPadding(text[to - 1])) {
            to--;
        }
        if (size + MOST_BYTES_PER_CHAR * length > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size + MOST_BYTES_PER_CHAR * length);
        }
        starts[cell] = size;
        while (from < to) {
            int point = Character.codePointAt(text, from, to);
            from += Character.charCount(point);
            encode(point);
        }
        ends[cell] = size;
        return true;
    }

    /** Fills a cell with UTF-8. */
    void put(int cell, byte[] text, int from, int to) {
        reserve(cell + 1);
        if (size + to - from > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size + to - from);
        }
        System.arraycopy(text, from, bytes, size, to - from);
        starts[cell] = size;
        size += to - from;
        ends[cell] = size;
    }

    /** Half a surrogate pair gives bytes that are no UTF-8, for which the row is rejected if the cell is used. */
    private void encode(int point) {
        if (point < 0x80) {
            bytes[size++] = (byte) point;
            return;
        }
        int following = point < 0x800 ? 1 : point < 0x1_0000 ? 2 : 3;
        bytes[size++] = (byte) ((0xFF80 >> following) | (point >> (6 * following)));
        while (following-- > 0) {
            bytes[size++] = (byte) (0x80 | ((point >> (6 * following)) & 0x3F));
        }
    }
}
