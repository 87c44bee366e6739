package io.millrace.internal.batch;

import io.millrace.extension.ColumnFunction;
import io.millrace.extension.RowMapper;
import io.millrace.internal.row.WrongColumnException;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.row.ValueBuilder;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills rows of one column with the values of a {@link ColumnFunction}. Each thread needs its own. */
public final class ColumnMapper implements RowMapper, ValueBuilder {
    private final Column column;
    private final ColumnFunction function;
    private @Nullable RowBuilder row;

    public ColumnMapper(Column column, ColumnFunction function) {
        this.column = column;
        this.function = function;
    }

    @Override
    public RowMapper forWorker() {
        return new ColumnMapper(column, function.forWorker());
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    public void map(Row in, RowBuilder out) {
        if (row != out) {
            row = out;
        }
        function.compute(in, this);
    }

    private RowBuilder row() {
        return Objects.requireNonNull(row);
    }

    @Override
    public void set(long value) {
        if (column instanceof Int64Column integer) {
            row().set(integer, value);
        } else if (column instanceof TimestampColumn timestamp) {
            row().set(timestamp, value);
        } else {
            row().set(as(Float64Column.class, "a long"), (double) value);
        }
    }

    @Override
    public void set(double value) {
        row().set(as(Float64Column.class, "a double"), value);
    }

    @Override
    public void set(boolean value) {
        row().set(as(BoolColumn.class, "a boolean"), value);
    }

    @Override
    public void set(Decimal value) {
        row().set(as(DecimalColumn.class, "a decimal"), value);
    }

    @Override
    public void set(BigDecimal value) {
        row().set(as(DecimalColumn.class, "a decimal"), value);
    }

    @Override
    public void set(CharSequence text) {
        row().set(as(TextColumn.class, "text"), text);
    }

    @Override
    public void setUnscaled(long unscaled) {
        row().set(as(DecimalColumn.class, "a decimal"), unscaled);
    }

    @Override
    public void copy(Row from, Column fromColumn) {
        row().copy(column, from, fromColumn);
    }

    private <C extends Column> C as(Class<C> handle, String given) {
        if (!handle.isInstance(column)) {
            throw new WrongColumnException("Column '" + column.name() + "' is " + column.type() + ", so it cannot take "
                    + given + ". "
                    + (column instanceof DecimalColumn
                            ? "Set a Decimal, or its digits with setUnscaled."
                            : "Set a value of that type, or declare another."));
        }
        return handle.cast(column);
    }
}
