package io.millrace.internal.row;

import io.millrace.internal.state.memory.Memory;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;

/** A flyweight that shows a row in native memory to user code. One thread uses it. */
public final class RowView extends AbstractRowView {
    private final RowLayout layout;
    private long address;

    private long time;
    private Kind kind = Kind.RESULT;

    public RowView(RowLayout layout) {
        this.layout = layout;
    }

    public RowView wrap(long address, long time, Kind kind) {
        this.address = address;
        this.time = time;
        // Storing a reference costs a GC write barrier, and the kind seldom changes.
        if (this.kind != kind) {
            this.kind = kind;
        }
        return this;
    }

    /** Ends the view, so that code that kept it gets an exception rather than freed memory. */
    public void release() {
        address = 0;
    }

    private long address() {
        if (address == 0) {
            throw keptTooLong();
        }
        return address;
    }

    public static IllegalStateException keptTooLong() {
        return new IllegalStateException(
                "A Row is good only during the call that it was passed to. Copy out the values that you keep.");
    }

    public static ArithmeticException beyondOneWord(Row row, DecimalColumn column) {
        return new ArithmeticException("Column '" + column.name() + "' holds " + row.get(column)
                + (column.type().isFloating()
                        ? " as a decfloat, which has no fixed scale."
                        : ", whose digits need more than 64 bits.")
                + " Read it into a Decimal.");
    }

    @Override
    public Schema schema() {
        return layout.schema();
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public boolean isNull(Column column) {
        return !layout.field(column).isPresent(address());
    }

    @Override
    public long get(TimestampColumn column) {
        return layout.field(column).getLong(address());
    }

    @Override
    public long get(Int64Column column) {
        return layout.field(column).getLong(address());
    }

    @Override
    public double get(Float64Column column) {
        return Double.longBitsToDouble(layout.field(column).getLong(address()));
    }

    @Override
    public boolean get(BoolColumn column) {
        return layout.field(column).getLong(address()) != 0;
    }

    @Override
    public Decimal get(DecimalColumn column, Decimal into) {
        RowField field = layout.field(column);
        long row = address();
        return DecimalWords.read(column.type(), field.getHigh(row), field.getLong(row), into);
    }

    @Override
    public int get(TextColumn column, byte[] into, int offset) {
        RowField field = layout.field(column);
        long start = address() + field.offset();
        int length = Utf8.paddedLength(start, field.bytes());
        for (int i = 0; i < length; i++) {
            into[offset + i] = Memory.getByte(start + i);
        }
        return length;
    }

    @Override
    public long unscaled(DecimalColumn column) {
        RowField field = layout.field(column);
        long low = field.getLong(address());
        if (field.getHigh(address) != low >> 63) {
            throw beyondOneWord(this, column);
        }
        return low;
    }

    @Override
    public String toString() {
        return address == 0 ? RowValues.NO_LONGER_IN_VIEW : RowValues.format(this);
    }
}
