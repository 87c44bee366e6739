package io.millrace.connectors.internal.output;

import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Formats the columns of a row, and perhaps its kind, without allocating. */
public final class RowFormatter implements CellFormatter<Row> {
    private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);

    private static final String KIND = "kind";
    private static final byte[][] KINDS = Arrays.stream(Kind.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT).getBytes(StandardCharsets.US_ASCII))
            .toArray(byte[][]::new);

    private final Column[] columns;
    private final boolean withKind;

    /** One for each column, because each remembers the offset of its last value. */
    private final TimeFormatter[] times;

    private final FloatFormatter floats = new FloatFormatter();
    private final Decimal decimal = new Decimal();
    private final byte[] cell = new byte[ColumnType.MAX_TEXT_BYTES];

    public RowFormatter(Schema schema, boolean withKind, ZoneId zone) {
        requireRoomForKind(schema, withKind);
        this.withKind = withKind;
        columns = schema.columns().toArray(Column[]::new);
        times = new TimeFormatter[columns.length];
        Arrays.setAll(times, column -> new TimeFormatter(zone));
    }

    /** Throws {@link IllegalArgumentException} if the kind is to be written, and a column has its name. */
    public static void requireRoomForKind(Schema schema, boolean withKind) {
        if (withKind && schema.has(KIND)) {
            throw new IllegalArgumentException(
                    "These rows have a column 'kind' of their own. Map them to other names first.");
        }
    }

    @Override
    public List<Heading> headings() {
        return Stream.concat(
                        Arrays.stream(columns).map(column -> new Heading(column.name(), content(column.type()))),
                        withKind ? Stream.of(new Heading(KIND, Heading.Content.TEXT)) : Stream.empty())
                .toList();
    }

    /** The same cells, for each row of a batch. */
    public CellFormatter<RowBatch> ofBatches() {
        return new CellFormatter<>() {
            @Override
            public List<Heading> headings() {
                return RowFormatter.this.headings();
            }

            @Override
            public void write(RowBatch batch, CellWriter writer) throws IOException {
                for (int i = 0; i < batch.count(); i++) {
                    RowFormatter.this.write(batch.row(i), writer);
                }
            }
        };
    }

    private static Heading.Content content(ColumnType type) {
        return switch (type.family()) {
            case TIMESTAMP -> Heading.Content.TIME;
            case INT64, FLOAT64, DECIMAL -> Heading.Content.NUMBER;
            case BOOL -> Heading.Content.BOOL;
            case TEXT -> Heading.Content.TEXT;
        };
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // KINDS is made from the same enum.
    public void write(Row row, CellWriter writer) throws IOException {
        for (int i = 0; i < columns.length; i++) {
            if (row.isNull(columns[i])) {
                writer.nullCell(i);
            } else {
                writer.cell(i, cell, format(row, i));
            }
        }
        if (withKind) {
            byte[] kind = KINDS[row.kind().ordinal()];
            writer.cell(columns.length, kind, kind.length);
        }
        writer.endRow();
    }

    private int format(Row row, int index) {
        Column column = columns[index];
        return switch (column.type().family()) {
            case TIMESTAMP -> times[index].write(row.get((TimestampColumn) column), cell);
            case INT64 -> format(row.get((Int64Column) column));
            case FLOAT64 -> floats.write(row.get((Float64Column) column), cell);
            case BOOL -> format(row.get((BoolColumn) column) ? TRUE : FALSE);
            case DECIMAL -> row.get((DecimalColumn) column, decimal).format(cell, 0);
            case TEXT -> row.get((TextColumn) column, cell, 0);
        };
    }

    private int format(long value) {
        return decimal.set(value >> 63, value, 0).format(cell, 0);
    }

    private int format(byte[] word) {
        System.arraycopy(word, 0, cell, 0, word.length);
        return word.length;
    }
}
