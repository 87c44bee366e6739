package io.millrace.internal.batch;

import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows of one flow, as a {@link Vector} for each column, with a {@link Timeline}. Rows have <em>positions</em> from 0,
 * and the <em>selection</em> lists those still in play, in rising order; a vector may hold anything at the others.
 *
 * <p>A batch belongs to the operator that gives it. Whoever takes it may only read it, and only until that call returns.
 */
public final class Batch {
    /** The most positions in a batch. */
    public static final int MAX_ROWS = RowBatch.MAX_COUNT;

    private static final int MAX_BYTES = 2 << 20;
    private static final int[] ALL = IntStream.range(0, MAX_ROWS).toArray();

    private final Vector[] columns;
    private Timeline timeline;
    private int[] selection = ALL;
    private int count;

    /** A batch with vectors of its own. */
    public Batch(Schema schema, int capacity, Timeline timeline) {
        this.columns = schema.columns().stream()
                .map(column -> new Vector(column.type(), capacity))
                .toArray(Vector[]::new);
        this.timeline = timeline;
    }

    /** How many rows of a width a batch may have, so that the widest text cannot make it take much memory. */
    public static int capacityFor(int rowBytes) {
        return Math.min(MAX_ROWS, MAX_BYTES / rowBytes);
    }

    /** A batch that is to share the vectors of others. */
    public static Batch view(Schema schema) {
        return new Batch(schema, 0, new Timeline());
    }

    /** Whether a range of rising positions, which is not empty, has no gaps. */
    public static boolean areAdjacent(int[] positions, int from, int to) {
        return positions[to - 1] - positions[from] == to - 1 - from;
    }

    public int columnCount() {
        return columns.length;
    }

    /** A column's values, which are decoded now if they have not been. */
    public Vector column(int index) {
        return columns[index].loaded();
    }

    /** A column that {@link #column} has been asked for since the batch was given, or that is being filled. */
    public Vector loadedColumn(int index) {
        return columns[index];
    }

    public Timeline timeline() {
        return timeline;
    }

    /** The selected positions, of which the first {@link #count} mean something. */
    public int[] selection() {
        return selection;
    }

    /** How many rows are selected. */
    public int count() {
        return count;
    }

    /** Whether the selection is known to be the positions from 0 up to {@link #count}. */
    public boolean isDense() {
        return selection == ALL;
    }

    /** Selects the first positions. */
    public void selectFirst(int rows) {
        select(ALL, rows);
    }

    /** Selects the first positions of an array, which it keeps. */
    public void select(int[] positions, int rows) {
        // Here and below: storing a reference costs a GC write barrier, and these seldom change.
        if (selection != positions) {
            selection = positions;
        }
        count = rows;
    }

    @SuppressWarnings("ReferenceEquality")
    public void useTimeline(Timeline other) {
        if (timeline != other) {
            timeline = other;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    public void useColumn(int index, Vector vector) {
        if (columns[index] != vector) {
            columns[index] = vector;
        }
    }

    /** Shares another batch's column, without decoding it. */
    public void shareColumn(int index, Batch from, int fromIndex) {
        useColumn(index, from.columns[fromIndex]);
    }

    /** Shares all columns of a batch of the same schema. */
    public void shareColumns(Batch from) {
        for (int i = 0; i < columns.length; i++) {
            shareColumn(i, from, i);
        }
    }

    /** Shares its selection and timeline too. */
    public void share(Batch from) {
        shareColumns(from);
        select(from.selection, from.count);
        useTimeline(from.timeline);
    }

    /** Whether every selected row is of the kind {@code RESULT}. */
    public boolean hasOnlyResults() {
        return timeline.hasOnlyResults(selection, count);
    }

    /** Begins a new filling of its own vectors. */
    public void clearColumns() {
        for (Vector column : columns) {
            column.clear();
        }
    }

    /** Copies all columns of a row of another batch to its first columns. */
    public void copyRow(int position, Batch from, int fromPosition) {
        for (int i = 0; i < from.columns.length; i++) {
            columns[i].copy(position, from.column(i), fromPosition);
        }
    }

    /** Sets a range of positions, each from a position of one of several batches of its schema. Both arrays are by its own positions. */
    public void interleave(@Nullable Batch[] batches, int[] which, int[] positions, int from, int to) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].interleave(batches, i, which, positions, from, to);
        }
    }

    /** Copies the rows of a range of another batch's selection to the positions from one on. */
    public void copyRows(int position, Batch from, int first, int end) {
        for (int i = 0; first < end && i < from.columns.length; i++) {
            columns[i].gather(position, from.column(i), from.selection(), first, end);
        }
    }
}
