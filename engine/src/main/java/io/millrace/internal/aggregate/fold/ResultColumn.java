package io.millrace.internal.aggregate.fold;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.number.WideInt;
import io.millrace.row.ColumnType;

/** The column of a batch of results that an aggregate is written to. */
public record ResultColumn(String name, ColumnType type, int index) {
    public Vector in(Batch results) {
        return results.loadedColumn(index);
    }

    /** Every NaN is written with the same bits, whichever the processor made. */
    public void putDouble(Batch results, int row, double value) {
        in(results).set(row, Double.doubleToLongBits(value));
    }

    public void putDecimal(Batch results, int row, WideInt digits, String advice) {
        if (!digits.fitsDecimal()) {
            throw overflow(advice);
        }
        in(results).setDecimal(row, digits.high(), digits.low());
    }

    public OverflowException overflow(String advice) {
        return new OverflowException("The result '" + name + "' does not fit its type, " + type + ". " + advice);
    }
}
