package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.number.Digits;
import io.millrace.internal.number.FloatingDigits;
import io.millrace.internal.number.WideInt;
import io.millrace.internal.number.Words;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;

/**
 * An input column that arithmetic can be done on.
 *
 * @param scale at which its values are summed. For a decfloat it is the greatest that any value has.
 */
record NumberColumn(InputColumn operand, boolean isFloat, boolean isDecfloat, int scale) {
    /** A decfloat has up to 76 digits at that scale. */
    private static final int DECFLOAT_WORDS = 4;

    static NumberColumn of(StatePlan plan, String name) {
        RowLayout input = plan.input();
        ColumnType type = input.schema().column(name).type();
        int scale = type.isFloating() ? ColumnType.MAX_DIGITS : type.scale();
        return switch (type.family()) {
            case INT64, DECIMAL -> new NumberColumn(plan.operand(name), false, type.isFloating(), scale);
            case FLOAT64 -> new NumberColumn(plan.operand(name), true, false, 0);
            default ->
                throw new IllegalArgumentException("Column '" + name + "' is " + type
                        + ", not int64, decimal or float64. The columns are " + input.schema() + ".");
        };
    }

    /** The most words that a value has at the scale. */
    int words() {
        return isDecfloat ? DECFLOAT_WORDS : operand.bytes() / Long.BYTES;
    }

    /** The digits of an exact value, at the scale. */
    WideInt load(Batch batch, int row, WideInt into) {
        return load(operand.getHigh(batch, row), operand.getLong(batch, row), into);
    }

    /** Likewise from the value's words. */
    WideInt load(long high, long low, WideInt into) {
        return isDecfloat ? into.scaleUp(scale - FloatingDigits.unpack(high, low, into)) : into.set(high, low);
    }

    /** The nearest double to the value. */
    double toDouble(Batch batch, int row, Workspace workspace) {
        long low = operand.getLong(batch, row);
        if (isFloat) {
            return Double.longBitsToDouble(low);
        }
        long high = operand.getHigh(batch, row);
        if (!isDecfloat && Words.fitsWord(high, low) && Digits.dividesAsDoubles(low, scale)) {
            return (double) low / Digits.powerOfTenAsDouble(scale);
        }
        return wideToDouble(batch, row, workspace);
    }

    /** The nearest double to a value less another, whose low and high words are at an address. */
    double minus(long high, long low, long other, Workspace workspace) {
        long otherLow = Memory.getLong(other);
        long otherHigh = Memory.getLong(other + Long.BYTES);
        if (isFloat) {
            return Double.longBitsToDouble(low) - Double.longBitsToDouble(otherLow);
        }
        long gap = low - otherLow;
        // Two values of 38 digits are too close for a difference that has wrapped to fit a word.
        if (!isDecfloat
                && Words.fitsWord(high - otherHigh - Words.borrow(low, otherLow, gap), gap)
                && Digits.dividesAsDoubles(gap, scale)) {
            return (double) gap / Digits.powerOfTenAsDouble(scale);
        }
        return load(high, low, workspace.left())
                .add(load(otherHigh, otherLow, workspace.right()).negate())
                .ratio(workspace.right().set(1).scaleUp(scale));
    }

    private double wideToDouble(Batch batch, int row, Workspace workspace) {
        return load(batch, row, workspace.left()).ratio(workspace.right().set(1).scaleUp(scale));
    }
}
