package io.millrace.sql.internal.expression;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a batch of one row, with just the columns that some expressions read. One thread uses it. */
final class SingleRow {
    private final Column[] columns;
    private final Decimal decimal = new Decimal();
    private final byte[] text;
    private @Nullable Batch batch;

    SingleRow(List<Column> columns) {
        this.columns = columns.toArray(Column[]::new);
        Stream<Column> texts = columns.stream().filter(TextColumn.class::isInstance);
        int longest = texts.mapToInt(column -> column.type().precision()).max().orElse(0);
        this.text = new byte[longest];
    }

    /** The batch, which is good until the next call. */
    Batch load(Row row) {
        if (batch == null) {
            batch = new Batch(columns.length == 0 ? row.schema() : columns[0].schema(), 1, new Timeline());
            batch.selectFirst(1);
        }
        for (Column column : columns) {
            Vector vector = batch.loadedColumn(column.index());
            vector.clear();
            // A null reads as zero or as nothing, so only then need the row be asked whether it is one.
            if (read(row, column, vector) == 0 && row.isNull(column)) {
                vector.setNull(0);
            }
        }
        return batch;
    }

    /** Copies a value, and returns zero if that is zero or empty. */
    private long read(Row row, Column column, Vector into) {
        if (column instanceof TextColumn textColumn) {
            int length = row.get(textColumn, text, 0);
            into.setText(0, text, 0, length);
            return length;
        }
        if (into.isWide()) {
            row.get((DecimalColumn) column, decimal);
            into.setDecimal(0, decimal.high(), decimal.low());
            return decimal.signum();
        }
        long word = word(row, column);
        into.set(0, word);
        return word;
    }

    private static long word(Row row, Column column) {
        if (column instanceof DecimalColumn narrow) {
            return row.unscaled(narrow);
        }
        if (column instanceof TimestampColumn time) {
            return row.get(time);
        }
        if (column instanceof Int64Column integer) {
            return row.get(integer);
        }
        if (column instanceof Float64Column real) {
            return Double.doubleToLongBits(row.get(real));
        }
        return row.get((BoolColumn) column) ? 1 : 0;
    }
}
