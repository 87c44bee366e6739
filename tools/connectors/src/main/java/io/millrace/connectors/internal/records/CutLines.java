package io.millrace.connectors.internal.records;

import java.util.Arrays;

/** Where some records, each of one line, and their cells lie in an array. One thread at a time uses it. */
public final class CutLines {
    /** Rows of JSON can have many more cells than bytes. */
    private static final int MOST_CELLS = 1 << 19;

    /** How many numbers {@link #ranges} has for each record. */
    public final int stride;

    /** For each record, where each of its cells starts and ends. */
    public int[] ranges = {};

    /** Whether each must be read alone. */
    public boolean[] odd = {};

    /** Where each starts, with any quotes and padding. */
    public int[] starts = {};

    /** At each index, where the record before that one ends. */
    public int[] borders = {0};

    /** The line of each border, counted from that of the first. */
    public int[] borderLines = {0};

    public int count;

    public CutLines(int cells) {
        stride = 2 * Math.max(1, cells);
    }

    /** Makes room for one more record, and returns false if it has as many as it may. */
    public boolean hasRoom() {
        if (count == odd.length && count * stride < 2 * MOST_CELLS) {
            int capacity = Math.max(16, 2 * count);
            ranges = Arrays.copyOf(ranges, capacity * stride);
            odd = Arrays.copyOf(odd, capacity);
            starts = Arrays.copyOf(starts, capacity);
            borders = Arrays.copyOf(borders, capacity + 1);
            borderLines = Arrays.copyOf(borderLines, capacity + 1);
        }
        return count < odd.length;
    }
}
