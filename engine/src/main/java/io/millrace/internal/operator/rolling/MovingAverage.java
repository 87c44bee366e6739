package io.millrace.internal.operator.rolling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import java.util.List;

/**
 * The exponential moving average of one column.
 *
 * <pre>
 * head: | average | 1 once there has been a value |
 * </pre>
 */
final class MovingAverage extends StoredRollingState {
    private static final int BEGUN_OFFSET = Long.BYTES;

    private final int from;
    private final double alpha;
    private final Decimal decimal = new Decimal();

    MovingAverage(Setup setup, RollingColumn.Ema ema, String name) {
        super(setup, List.of(name), 2 * Long.BYTES, List.of());
        from = setup.input().schema().column(ema.column()).index();
        alpha = ema.alpha();
    }

    static void checkIsNumber(Column column) {
        if (!(column instanceof Int64Column || column instanceof DecimalColumn || column instanceof Float64Column)) {
            throw new IllegalArgumentException("Cannot compute ema(" + column.name() + "). The column is "
                    + column.type() + ", not int64, decimal or float64. The columns are " + column.schema() + ".");
        }
    }

    @Override
    void add(long head, Batch batch, int row, long time) {
        if (!batch.column(from).isNull(row)) {
            double value = value(batch.column(from), row);
            // A weight of zero must also forget an infinity, which multiplying by it would not.
            boolean fresh = Memory.getLong(head + BEGUN_OFFSET) == 0 || alpha == 1;
            Memory.putDouble(head, fresh ? value : alpha * value + (1 - alpha) * Memory.getDouble(head));
            Memory.putLong(head + BEGUN_OFFSET, 1);
        }
    }

    private double value(Vector vector, int row) {
        long word = vector.words()[row];
        ColumnType type = vector.type();
        return switch (type.family()) {
            case FLOAT64 -> Double.longBitsToDouble(word);
            case DECIMAL -> vector.getDecimal(row, decimal).toDouble();
            default -> (double) word;
        };
    }

    @Override
    void write(long head, Batch results, int row) {
        if (Memory.getLong(head + BEGUN_OFFSET) != 0) {
            results.column(columns[0]).set(row, Double.doubleToLongBits(Memory.getDouble(head)));
        } else {
            results.column(columns[0]).setNull(row);
        }
    }
}
