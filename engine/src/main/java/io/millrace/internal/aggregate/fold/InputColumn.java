package io.millrace.internal.aggregate.fold;

import io.millrace.internal.batch.Batch;
import java.util.List;

/**
 * A column that a fold reads from a {@linkplain Accumulator#prepare prepared} batch. It is a record so that the JIT may fold
 * its numbers into the code that holds it as a constant.
 *
 * @param bytes the width of a value in state
 */
public record InputColumn(int index, int bytes, boolean isText) {
    public boolean isPresent(Batch batch, int row) {
        return !batch.loadedColumn(index).isNull(row);
    }

    /** Whether {@link #getLong} is the whole value, as state keeps it. */
    public boolean isWord() {
        return bytes == Long.BYTES && !isText;
    }

    /** The words of a value that is not text, least first. */
    public List<ColumnWord> words() {
        ColumnWord low = new ColumnWord(index, /* isUpper= */ false);
        return bytes == Long.BYTES ? List.of(low) : List.of(low, new ColumnWord(index, /* isUpper= */ true));
    }

    /** The first word: all of a time, an integer, a bool, a double's bits or a narrow decimal. */
    public long getLong(Batch batch, int row) {
        return lows(batch)[row];
    }

    /** Likewise for all positions. */
    public long[] lows(Batch batch) {
        return batch.loadedColumn(index).words();
    }

    /** The upper half of an integer or decimal of either width. */
    public long getHigh(Batch batch, int row) {
        return bytes == Long.BYTES
                ? getLong(batch, row) >> 63
                : batch.loadedColumn(index).highs()[row];
    }

    /** Puts the value in the workspace as state would keep it, and returns its address there. */
    public long stage(Batch batch, int row, Workspace workspace) {
        batch.loadedColumn(index).store(row, workspace.scratch(), bytes);
        return workspace.scratch();
    }
}
