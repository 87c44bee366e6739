package io.millrace.internal.aggregate.fold;

import io.millrace.extension.AggregateResult;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;

/** Holds a user's result in a row of one column on the heap, which checks it as any row would. One thread uses it. */
final class ResultValue implements AggregateResult {

    private final Column column;

    private final RowFiller filler;

    ResultValue(ResultColumn target) {
        RowLayout layout = new RowLayout(
                Schema.builder().column(target.name(), target.type()).build());
        column = layout.schema().column(target.name());
        filler = new RowFiller(layout, 1);
    }

    void clear() {
        filler.clear();
    }

    void copyTo(Vector results, int row) {
        filler.end();
        results.copy(row, filler.batch().column(0), 0);
    }

    @Override
    public void set(long value) {
        if (column instanceof TimestampColumn timestamp) {
            filler.set(timestamp, value);
        } else {
            filler.set(columnFor(Int64Column.class, "a long"), value);
        }
    }

    @Override
    public void set(double value) {
        filler.set(columnFor(Float64Column.class, "a double"), value);
    }

    @Override
    public void set(boolean value) {
        filler.set(columnFor(BoolColumn.class, "a boolean"), value);
    }

    @Override
    public void set(Decimal value) {
        filler.set(columnFor(DecimalColumn.class, "a Decimal"), value);
    }

    @Override
    public void set(CharSequence value) {
        filler.set(columnFor(TextColumn.class, "text"), value);
    }

    private <C extends Column> C columnFor(Class<C> handle, String given) {
        if (!handle.isInstance(column)) {
            throw new IllegalArgumentException("The result '" + column.name() + "' is " + column.type()
                    + ", and cannot take " + given + ". Set a value of the type that resultType() declares.");
        }
        return handle.cast(column);
    }
}
