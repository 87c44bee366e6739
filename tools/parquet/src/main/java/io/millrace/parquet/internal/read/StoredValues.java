package io.millrace.parquet.internal.read;

import java.util.Arrays;

/** One column of a batch as a {@link Decoder} gives it, with a place for each row. A null's value is 0. */
final class StoredValues {
    final long[] values;

    /** Meaningful only if {@link #hasNulls}. */
    final boolean[] nulls;

    boolean hasNulls;

    /** What slices point into. */
    byte[] bytes = Bytes.NONE;

    private byte[] copies = Bytes.NONE;
    private int copied;

    StoredValues(int rows) {
        values = new long[rows];
        nulls = new boolean[rows];
    }

    void clear() {
        if (hasNulls) {
            Arrays.fill(nulls, false);
        }
        hasNulls = false;
        bytes = Bytes.NONE;
        copied = 0;
    }

    /** Copies what some slices point to, so that they outlast their page. */
    void keep(byte[] page, int from, int to) {
        if (page == copies) {
            return;
        }
        for (int i = from; i < to; i++) {
            int length = Math.min(Bytes.length(values[i]), Bytes.LONGEST_KEPT);
            copies = Bytes.withRoom(copies, copied + length);
            System.arraycopy(page, Bytes.start(values[i]), copies, copied, length);
            values[i] = Bytes.slice(copied, copied + length);
            copied += length;
        }
        bytes = copies;
    }

    /** Moves the values that lie from {@code from} up to {@code end} to those rows before {@code to} that are not null. */
    void spread(int from, int end, int to) {
        for (int row = to - 1, value = end; row >= from; row--) {
            values[row] = nulls[row] ? 0 : values[--value];
        }
    }
}
