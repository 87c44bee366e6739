package io.millrace.differential;

import io.millrace.extension.AggregateFunction;
import io.millrace.extension.AggregateResult;
import io.millrace.extension.AggregateState;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Row;

/** A custom aggregate whose result shows which rows it was given, and in which order they were added and merged. */
record OrderedChecksum(Column column) implements AggregateFunction {
    private static final long BASE = 1_000_003;
    private static final int HASH = 0;

    /** Holds the base to the power of the number of rows, less 1, so that zeroes mean no rows. */
    private static final int POWER = Long.BYTES;

    @Override
    public String name() {
        return "checksum";
    }

    @Override
    public int stateBytes() {
        return 2 * Long.BYTES;
    }

    @Override
    public ColumnType resultType() {
        return ColumnType.INT64;
    }

    @Override
    public void add(AggregateState state, Row row) {
        append(state, Cells.hash(row, column) + row.time(), BASE);
    }

    @Override
    public void merge(AggregateState state, AggregateState other) {
        append(state, other.getLong(HASH), other.getLong(POWER) + 1);
    }

    private static void append(AggregateState state, long hash, long power) {
        state.putLong(HASH, state.getLong(HASH) * power + hash);
        state.putLong(POWER, (state.getLong(POWER) + 1) * power - 1);
    }

    @Override
    public void write(AggregateState state, AggregateResult result) {
        if (state.getLong(POWER) != 0) {
            result.set(Dice.mix(state.getLong(HASH)) >> 44);
        }
    }
}
