package io.millrace.connectors.internal.chronicle.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.internal.output.RowFormatter;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.Arrays;
import java.util.Locale;

/** Encodes a row, and perhaps its kind, without allocating. A time is nanoseconds, and a decimal is text, as Chronicle writes a {@code BigDecimal}. */
final class RowEncoder implements DocumentEncoder<Row> {
    private static final String KIND = "kind";
    private static final byte[][] KINDS = Arrays.stream(Kind.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT).getBytes(UTF_8))
            .toArray(byte[][]::new);

    private final Schema written;
    private final Column[] columns;
    private final byte[][] fields;
    private final Decimal decimal = new Decimal();
    private final byte[] text = new byte[ColumnType.MAX_TEXT_BYTES];

    RowEncoder(Schema schema, boolean withKind) {
        RowFormatter.requireRoomForKind(schema, withKind);
        written = withKind
                ? Schema.builder().keepAll(schema).text(KIND, Long.BYTES).build()
                : schema;
        columns = schema.columns().toArray(Column[]::new);
        fields = written.columns().stream()
                .map(column -> DocumentBuffer.field(column.name()))
                .toArray(byte[][]::new);
    }

    @Override
    public Schema columns() {
        return written;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // KINDS is made from the same enum.
    public void encode(Row row, DocumentBuffer into) {
        for (int i = 0; i < columns.length; i++) {
            into.put(fields[i]);
            if (row.isNull(columns[i])) {
                into.putNull();
            } else {
                putValue(row, columns[i], into);
            }
        }
        if (fields.length > columns.length) {
            byte[] kind = KINDS[row.kind().ordinal()];
            into.put(fields[columns.length]).putText(kind, kind.length);
        }
    }

    private void putValue(Row row, Column column, DocumentBuffer into) {
        switch (column.type().family()) {
            case TIMESTAMP -> into.putLong(row.get((TimestampColumn) column));
            case INT64 -> into.putLong(row.get((Int64Column) column));
            case FLOAT64 -> into.putDouble(row.get((Float64Column) column));
            case BOOL -> into.putBool(row.get((BoolColumn) column));
            case DECIMAL ->
                into.putText(text, row.get((DecimalColumn) column, decimal).format(text, 0));
            case TEXT -> into.putText(text, row.get((TextColumn) column, text, 0));
        }
    }
}
