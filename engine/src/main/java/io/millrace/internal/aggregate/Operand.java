package io.millrace.internal.aggregate;

import io.millrace.internal.batch.Batch;
import java.util.List;

/**
 * A column that a fold reads from a {@linkplain Accumulator#prepare prepared} batch. It is a record so that the JIT may fold
 * its numbers into the code that holds it as a constant.
 *
 * @param bytes the width of a value in state
 */
record Operand(int index, int bytes, boolean isText) {
    boolean isPresent(Batch batch, int row) {
        return !batch.loadedColumn(index).isNull(row);
    }

    /** Whether {@link #getLong} is the whole value, as state keeps it. */
    boolean isWord() {
        return bytes == Long.BYTES && !isText;
    }

    /** The words of a value that is not text, least first. */
    List<Word> words() {
        Word low = new Word(index, /* isUpper= */ false);
        return bytes == Long.BYTES ? List.of(low) : List.of(low, new Word(index, /* isUpper= */ true));
    }

    /** The first word: all of a time, an integer, a bool, a double's bits or a narrow decimal. */
    long getLong(Batch batch, int row) {
        return lows(batch)[row];
    }

    /** Likewise for all positions. */
    long[] lows(Batch batch) {
        return batch.loadedColumn(index).words();
    }

    /** The upper half of an integer or decimal of either width. */
    long getHigh(Batch batch, int row) {
        return bytes == Long.BYTES
                ? getLong(batch, row) >> 63
                : batch.loadedColumn(index).highs()[row];
    }

    /** Puts the value in the workspace as state would keep it, and returns its address there. */
    long stage(Batch batch, int row, Workspace workspace) {
        batch.loadedColumn(index).store(row, workspace.scratch(), bytes);
        return workspace.scratch();
    }
}
