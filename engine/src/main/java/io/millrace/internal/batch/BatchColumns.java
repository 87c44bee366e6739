package io.millrace.internal.batch;

import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowView;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.Objects;

/** A flyweight that shows the selected rows of a batch to user code, a column at a time. One thread uses it. */
public final class BatchColumns implements RowBatch {
    private final RowLayout layout;
    private final BatchRow oneRow;
    private Batch batch;

    // The range of the selection that it shows, which is empty once it is released.
    private int from;
    private int to;

    public BatchColumns(RowLayout layout) {
        this.layout = layout;
        oneRow = new BatchRow(layout);
        batch = Batch.view(layout.schema());
    }

    /** Shows a batch's selection from an index on, which must leave a row. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    public BatchColumns wrap(Batch rows, int first) {
        if (batch != rows) {
            batch = rows;
        }
        oneRow.turnTo(rows);
        from = first;
        to = rows.count();
        return this;
    }

    /** Ends the view, so that code that kept it gets an exception rather than other rows. */
    public void release() {
        to = from;
        oneRow.release();
    }

    @Override
    public Schema schema() {
        return layout.schema();
    }

    @Override
    public int count() {
        if (from == to) {
            throw new IllegalStateException(
                    "A batch is good only during the call that it is passed to. Copy out what you keep.");
        }
        return to - from;
    }

    @Override
    public Row row(int index) {
        return oneRow.moveTo(position(Objects.checkIndex(index, count())));
    }

    private int position(int index) {
        return batch.selection()[from + index];
    }

    /** The vector of a user's handle, whose values are to go to an array of a length. */
    private Vector vector(Column column, int length) {
        if (length < count()) {
            throw new IndexOutOfBoundsException("The array for column '" + column.name() + "' has room for " + length
                    + " of the batch's " + count() + " rows. Give it the length RowBatch.MAX_COUNT.");
        }
        return batch.column(layout.indexOf(column));
    }

    @Override
    public void isNull(Column column, boolean[] into) {
        vector(column, into.length).readNulls(batch.selection(), from, to, into);
    }

    @Override
    public void get(TimestampColumn column, long[] into) {
        copyWords(vector(column, into.length), into);
    }

    @Override
    public void get(Int64Column column, long[] into) {
        copyWords(vector(column, into.length), into);
    }

    private void copyWords(Vector vector, long[] into) {
        Vector.gather(vector.words(), batch.selection(), from, to, into, -from);
    }

    @Override
    public void get(Float64Column column, double[] into) {
        long[] words = vector(column, into.length).words();
        for (int i = 0; i < to - from; i++) {
            into[i] = Double.longBitsToDouble(words[position(i)]);
        }
    }

    @Override
    public void get(BoolColumn column, boolean[] into) {
        long[] words = vector(column, into.length).words();
        for (int i = 0; i < to - from; i++) {
            into[i] = words[position(i)] != 0;
        }
    }

    @Override
    public void get(TextColumn column, byte[] into, int[] ends) {
        if (!vector(column, ends.length).readTexts(batch.selection(), from, to, into, ends)) {
            throw new IndexOutOfBoundsException(
                    "The texts of column '" + column.name() + "' do not fit " + into.length + " bytes. Give the array "
                            + column.type().precision() + " bytes for each of RowBatch.MAX_COUNT rows.");
        }
    }

    @Override
    public void unscaled(DecimalColumn column, long[] into) {
        Vector vector = vector(column, into.length);
        int wide = vector.firstBeyondOneWord(batch.selection(), from, to);
        if (wide < to) {
            throw RowView.beyondOneWord(row(wide - from), column);
        }
        copyWords(vector, into);
    }
}
