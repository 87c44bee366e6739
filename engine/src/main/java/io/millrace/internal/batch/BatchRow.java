package io.millrace.internal.batch;

import io.millrace.internal.row.AbstractRowView;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowValues;
import io.millrace.internal.row.RowView;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import org.jspecify.annotations.Nullable;

/** A flyweight that shows one position of a batch to user code. One thread uses it. */
public final class BatchRow extends AbstractRowView {
    private static final int RELEASED = -1;

    private final RowLayout layout;
    /** The vectors of the columns that have been asked for. They are decoded ahead, so that reading a value calls nothing. */
    private final @Nullable Vector[] vectors;

    private final int[] textColumns;
    private final int[] asked;
    private int askedCount;
    /** The schema of the last handle, which equals the layout's. */
    private Schema handles;

    private Batch batch;
    private int position = RELEASED;

    public BatchRow(RowLayout layout) {
        this.layout = layout;
        handles = layout.schema();
        batch = Batch.view(handles);
        vectors = new Vector[batch.columnCount()];
        asked = new int[vectors.length];
        textColumns = handles.columns().stream()
                .filter(TextColumn.class::isInstance)
                .mapToInt(Column::index)
                .toArray();
    }

    /**
     * Asks ahead for those columns of a batch that never wait to be decoded. While no reader has had to ask for a column, the JIT leaves
     * that call out of its loop, which can then keep values in registers. It is called before any row is shown.
     */
    public void askForReadyColumns(Batch rows) {
        for (int i = 0; i < vectors.length; i++) {
            if (!rows.loadedColumn(i).hasLoader()) {
                asked[askedCount++] = i;
            }
        }
    }

    /** Shows a position of any batch. */
    public BatchRow wrap(Batch rows, int at) {
        follow(rows);
        return moveTo(at);
    }

    /** Called before the selected positions of a batch are shown, and again whenever that has been filled anew. */
    public void turnTo(Batch rows) {
        // A batch of watermarks alone may have columns that were never decoded, of an entry that is gone.
        if (rows.count() > 0) {
            follow(rows);
            for (int column : textColumns) {
                Vector vector = vectors[column];
                if (vector != null) {
                    vector.prefetchTexts(rows.selection(), rows.count());
                }
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    private void follow(Batch rows) {
        if (batch != rows) {
            batch = rows;
        }
        for (int i = 0; i < askedCount; i++) {
            Vector vector = rows.column(asked[i]);
            if (vectors[asked[i]] != vector) {
                vectors[asked[i]] = vector;
            }
        }
    }

    /** Shows a position of the batch that it has turned to. */
    public BatchRow moveTo(int at) {
        position = at;
        return this;
    }

    /** Ends the view, so that code that kept it gets an exception rather than another row. */
    public void release() {
        position = RELEASED;
    }

    /** The vector of a user's handle. */
    @SuppressWarnings("ReferenceEquality") // Identity is the fast path, and equality follows.
    Vector vector(Column column) {
        Vector vector = position != RELEASED && column.schema() == handles ? vectors[column.index()] : null;
        return vector != null ? vector : findVector(column);
    }

    private Vector findVector(Column column) {
        if (position == RELEASED) {
            throw RowView.keptTooLong();
        }
        int index = layout.indexOf(column);
        Vector vector = vectors[index];
        if (vector == null) {
            vector = batch.column(index);
            vectors[index] = vector;
            asked[askedCount++] = index;
        }
        if (layout.isOwn(column)) {
            handles = column.schema();
        }
        return vector;
    }

    int position() {
        return position;
    }

    @Override
    public Schema schema() {
        return layout.schema();
    }

    @Override
    public long time() {
        return shownBatch().timeline().times()[position];
    }

    @Override
    public Kind kind() {
        return shownBatch().timeline().kind(position);
    }

    /** Writes the row as state has it, with a codec of its schema. */
    public void store(RowCodec codec, long address) {
        codec.store(shownBatch(), position, address);
    }

    private Batch shownBatch() {
        if (position == RELEASED) {
            throw RowView.keptTooLong();
        }
        return batch;
    }

    @Override
    public boolean isNull(Column column) {
        return vector(column).isNull(position);
    }

    @Override
    public long get(TimestampColumn column) {
        return vector(column).words()[position];
    }

    @Override
    public long get(Int64Column column) {
        return vector(column).words()[position];
    }

    @Override
    public double get(Float64Column column) {
        return Double.longBitsToDouble(vector(column).words()[position]);
    }

    @Override
    public boolean get(BoolColumn column) {
        return vector(column).words()[position] != 0;
    }

    @Override
    public Decimal get(DecimalColumn column, Decimal into) {
        return vector(column).getDecimal(position, into);
    }

    @Override
    public int get(TextColumn column, byte[] into, int offset) {
        Vector vector = vector(column);
        return vector.pool().read(vector.reference(position), into, offset);
    }

    @Override
    public long unscaled(DecimalColumn column) {
        Vector vector = vector(column);
        long low = vector.words()[position];
        if (vector.isWide() && vector.highs()[position] != low >> 63) {
            throw RowView.beyondOneWord(this, column);
        }
        return low;
    }

    @Override
    public String toString() {
        return position == RELEASED ? RowValues.NO_LONGER_IN_VIEW : RowValues.format(this);
    }
}
