package io.millrace.benchmarks.against;

import io.millrace.benchmarks.rig.Checksum;
import io.millrace.extension.Sink;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.ByteBuffer;
import java.util.stream.Stream;

/** Reads every time, text, decimal and integer of each result into a checksum, in which the results' order counts too. */
final class RowChecksum implements Sink<Row> {
    private final Checksum checksum = new Checksum();
    private final TimestampColumn[] times;
    private final TextColumn[] texts;
    private final DecimalColumn[] decimals;
    private final Int64Column[] integers;
    private final Decimal decimal = new Decimal();
    private final byte[] letters = new byte[ColumnType.MAX_TEXT_BYTES];
    private final ByteBuffer words = ByteBuffer.wrap(letters);
    private long results;

    RowChecksum(Schema schema) {
        times = columns(schema, TimestampColumn.class).toArray(TimestampColumn[]::new);
        texts = columns(schema, TextColumn.class).toArray(TextColumn[]::new);
        decimals = columns(schema, DecimalColumn.class).toArray(DecimalColumn[]::new);
        integers = columns(schema, Int64Column.class).toArray(Int64Column[]::new);
    }

    private static <C extends Column> Stream<C> columns(Schema schema, Class<C> type) {
        return schema.columns().stream().filter(type::isInstance).map(type::cast);
    }

    @Override
    public void accept(Row row) {
        checksum.field(results++);
        for (TimestampColumn column : times) {
            checksum.field(row.get(column));
        }
        for (TextColumn column : texts) {
            addLetters(row.get(column, letters, 0));
        }
        for (DecimalColumn column : decimals) {
            row.get(column, decimal);
            checksum.field(decimal.high()).field(decimal.low());
        }
        for (Int64Column column : integers) {
            checksum.field(row.get(column));
        }
        checksum.endResult();
    }

    /** Takes eight bytes at a time, and leaves out what an earlier text has left beyond the end. */
    private void addLetters(int length) {
        for (int at = 0; at < length; at += Long.BYTES) {
            int beyond = Math.max(0, at + Long.BYTES - length);
            checksum.field(words.getLong(at) >>> (beyond * Byte.SIZE));
        }
    }

    long value() {
        return checksum.value();
    }
}
