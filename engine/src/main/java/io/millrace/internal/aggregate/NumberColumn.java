package io.millrace.internal.aggregate;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.number.Digits;
import io.millrace.internal.number.Words;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.ColumnType;

/** An input column that arithmetic can be done on. */
record NumberColumn(Operand operand, boolean isFloat, int scale) {
    static NumberColumn of(StatePlan plan, String name) {
        RowLayout input = plan.input();
        ColumnType type = input.schema().column(name).type();
        return switch (type.family()) {
            case INT64, DECIMAL -> new NumberColumn(plan.operand(name), false, type.scale());
            case FLOAT64 -> new NumberColumn(plan.operand(name), true, 0);
            default ->
                throw new IllegalArgumentException("Column '" + name + "' is " + type
                        + ", not int64, decimal or float64. The columns are " + input.schema() + ".");
        };
    }

    int words() {
        return operand.bytes() / Long.BYTES;
    }

    /** The nearest double to the value. */
    double toDouble(Batch batch, int row, Workspace workspace) {
        long low = operand.getLong(batch, row);
        if (isFloat) {
            return Double.longBitsToDouble(low);
        }
        long high = operand.getHigh(batch, row);
        if (Words.fitsWord(high, low) && Digits.dividesAsDoubles(low, scale)) {
            return (double) low / Digits.powerOfTenAsDouble(scale);
        }
        return wideToDouble(high, low, workspace);
    }

    private double wideToDouble(long high, long low, Workspace workspace) {
        return workspace.left().set(high, low).ratio(workspace.right().set(1).scaleUp(scale));
    }
}
