package io.millrace.internal.batch;

import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.TextColumn;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * A ring buffer of rows in native memory, stored column by column so that a batch is copied in whole. Each row has a <em>cell</em>.
 * Its owner fills the cells in turn. Where rows of a ring and of state are mixed, each is named by a <em>handle</em>: the complement
 * of its cell, or its address.
 */
public final class ColumnarRing {
    private final RowLayout layout;
    private final ColumnRing[] columns;

    /** It has no cells until it is enlarged. The action must empty it, and is run before the ids of its texts change. */
    public ColumnarRing(RowLayout layout, Supplier<NativeBuffer> memory, Runnable beforeIdsChange) {
        this.layout = layout;
        columns = layout.schema().columns().stream()
                .map(column -> new ColumnRing(
                        layout.field(column.index()), column instanceof TextColumn, memory, beforeIdsChange))
                .toArray(ColumnRing[]::new);
    }

    public static long handleOf(int cell) {
        return ~(long) cell;
    }

    public static boolean isCell(long handle) {
        return handle < 0;
    }

    /** Whether a range of handles are all of cells. */
    public static boolean areAllCells(long[] handles, int from, int to) {
        long all = -1;
        for (int i = from; i < to; i++) {
            all &= handles[i];
        }
        return all < 0;
    }

    public int cellBytes() {
        return Arrays.stream(columns).mapToInt(ColumnRing::cellBytes).sum();
    }

    /** Doubles its cells, or gives it its first, and has each row in both halves. If the budget refuses, it is as it was. */
    public void enlarge(int cells) {
        for (ColumnRing column : columns) {
            column.reserve(cells);
        }
        for (ColumnRing column : columns) {
            column.enlarge(cells);
        }
    }

    /** Copies a range of a batch's rising positions to the next cells, from one on, which do not wrap. */
    public void add(Batch batch, int[] positions, int from, int to, int cell) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].add(batch.column(i), positions, from, to, cell);
        }
    }

    /** Writes a cell as a row in state, in a place of {@link RowLayout#paddedBytes}. */
    public void store(int cell, long row) {
        layout.clearPresence(row);
        for (ColumnRing column : columns) {
            column.store(cell, row);
        }
    }

    /** Sets a range of a vector's positions to one column of the rows whose handles are at those indexes. */
    public void loadColumn(int column, long[] handles, boolean areAllCells, Vector vector, int from, int to) {
        columns[column].loadAll(handles, areAllCells, vector, from, to);
    }

    /** Likewise for all columns, which are a batch's first. */
    public void loadAll(long[] handles, boolean areAllCells, Batch batch, int from, int to) {
        for (int i = 0; i < columns.length; i++) {
            loadColumn(i, handles, areAllCells, batch.loadedColumn(i), from, to);
        }
    }
}
