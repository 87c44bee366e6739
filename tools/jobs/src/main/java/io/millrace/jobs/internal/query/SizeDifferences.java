package io.millrace.jobs.internal.query;

import io.millrace.Processor;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.RowMapper;
import io.millrace.extension.ValueState;
import io.millrace.jobs.spec.SettingException;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.time.Duration;

/**
 * Puts the size of each row in place of its symbol's running total. That of the first row is unknown. A total that falls below half has
 * started again, and is then all new. One that falls by less has been corrected, and the row's size is unknown too. One that is soon back
 * where it fell from was only stale or missing, and goes on from there.
 */
final class SizeDifferences implements KeyedFunction {
    private static final String STATE = "total";
    private static final long SOON_NANOS = Duration.ofMinutes(30).toNanos();

    private final Column size;
    private final Column kept;
    private final Column fellFrom;
    private final Int64Column fellAt;
    private final RowMapper copy;
    private final Decimal total = new Decimal();
    private final Decimal earlier = new Decimal();
    private final Decimal difference = new Decimal();

    private SizeDifferences(Column size, Schema state) {
        this.size = size;
        kept = state.column(STATE);
        fellFrom = state.column("fell_from");
        fellAt = state.int64("fell_at");
        copy = Copies.of(size.schema().columns(), size.schema().columns());
    }

    static Processor of(Schema schema, String column) {
        Column size = schema.column(column);
        if (!(size instanceof DecimalColumn || size instanceof Int64Column)) {
            throw new SettingException(
                    "{} needs exact numbers, and {} is {}. Give {}.",
                    ReadOption.SIZE_IS.to("running"),
                    column,
                    size.type(),
                    ReadOption.TYPE.to("'" + column + "=decimal(38,10)'"));
        }
        Schema state = Schema.builder()
                .column(STATE, size.type())
                .column("fell_from", size.type())
                .int64("fell_at")
                .build();
        return Processor.of(schema, new SizeDifferences(size, state)).value(STATE, state);
    }

    @Override
    public KeyedFunction forWorker() {
        return new SizeDifferences(size, kept.schema());
    }

    @Override
    public void onRow(Row row, KeyContext context) {
        RowBuilder result = context.newResult();
        copy.map(row, result);
        if (!row.isNull(size)) {
            ValueState state = context.value(STATE);
            Row before = state.get();
            result.setNull(size);
            RowBuilder after = state.newValue().copy(kept, row, size);
            if (before != null) {
                Decimal now = read(row, size, total);
                boolean hasFallen = !before.isNull(fellFrom) && context.time() - before.get(fellAt) < SOON_NANOS;
                boolean isBack = hasFallen && now.compareTo(read(before, fellFrom, earlier)) >= 0;
                int rise = now.compareTo(read(before, isBack ? fellFrom : kept, earlier));
                setSize(now, earlier, result);
                if (hasFallen && !isBack && rise <= 0) {
                    after.copy(fellFrom, before, fellFrom).set(fellAt, before.get(fellAt));
                } else if (rise < 0) {
                    after.copy(fellFrom, before, kept).set(fellAt, context.time());
                }
            }
            state.set(after);
        }
        context.emit(result);
    }

    private void setSize(Decimal now, Decimal before, RowBuilder result) {
        if (now.compareTo(before) >= 0) {
            write(difference.set(now).subtract(before), result);
        } else if (difference.set(before).subtract(now).compareTo(now) > 0) {
            write(now, result);
        }
    }

    private static Decimal read(Row row, Column column, Decimal into) {
        return column instanceof DecimalColumn decimal
                ? row.get(decimal, into)
                : into.set(row.get((Int64Column) column), 0);
    }

    private void write(Decimal value, RowBuilder result) {
        if (size instanceof DecimalColumn decimal) {
            result.set(decimal, value);
        } else {
            result.set((Int64Column) size, value.low());
        }
    }
}
