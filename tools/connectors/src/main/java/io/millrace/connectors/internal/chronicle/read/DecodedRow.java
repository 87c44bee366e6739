package io.millrace.connectors.internal.chronicle.read;

import io.millrace.connectors.input.DocumentDecoder;
import io.millrace.connectors.internal.chronicle.QueueCursor;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Cuts documents with a program's decoder, for which it is the row. A value that does not fit its column is found later, as in any input. */
final class DecodedRow implements DocumentCutter, RowBuilder {
    private final Schema schema;
    private final DocumentDecoder decoder;
    private final CellTexts cells;
    private final Decimal decimal = new Decimal();
    private final byte[] spelling = new byte[ColumnType.MAX_TEXT_BYTES];
    private ByteBuffer view = ByteBuffer.allocate(0);

    DecodedRow(QueueSource.Decoding decoding) {
        schema = decoding.columns();
        decoder = decoding.decoder();
        cells = new CellTexts(schema.columns().size());
    }

    @Override
    public CellTexts cells() {
        return cells;
    }

    @Override
    public boolean cut(QueueCursor document) {
        if (view.array() != document.bytes()) {
            view = ByteBuffer.wrap(document.bytes());
        }
        cells.clear();
        try {
            return decoder.decode(view.clear().limit(document.length()).order(ByteOrder.LITTLE_ENDIAN), this);
        } catch (RuntimeException e) {
            throw new UnreadableDocumentException("cannot be decoded: " + e);
        }
    }

    @Override
    public Schema schema() {
        return schema;
    }

    private RowBuilder assign(Column column) {
        cells.assign(schema.column(column).index());
        return this;
    }

    @Override
    public RowBuilder set(TimestampColumn column, long epochNanos) {
        cells.addLong(epochNanos);
        return assign(column);
    }

    @Override
    public RowBuilder set(Int64Column column, long value) {
        cells.addLong(value);
        return assign(column);
    }

    @Override
    public RowBuilder set(Float64Column column, double value) {
        cells.addDouble(value);
        return assign(column);
    }

    @Override
    public RowBuilder set(BoolColumn column, boolean value) {
        cells.addText(Boolean.toString(value));
        return assign(column);
    }

    @Override
    public RowBuilder set(DecimalColumn column, long unscaled) {
        if (column.type().isFloating()) {
            throw new IllegalArgumentException(column + " has no unscaled form. Set it from a Decimal.");
        }
        return set(column, decimal.set(unscaled, column.type().scale()));
    }

    @Override
    public RowBuilder set(DecimalColumn column, Decimal value) {
        cells.text.add(spelling, 0, value.format(spelling, 0));
        return assign(column);
    }

    @Override
    public RowBuilder set(DecimalColumn column, BigDecimal value) {
        return set(column, decimal.set(value));
    }

    @Override
    public RowBuilder set(TextColumn column, CharSequence text) {
        cells.markText();
        cells.addText(text);
        return assign(column);
    }

    @Override
    public RowBuilder set(TextColumn column, byte[] utf8, int offset, int length) {
        cells.markText();
        cells.text.add(utf8, offset, offset + length);
        return assign(column);
    }

    @Override
    public RowBuilder setNull(Column column) {
        return assign(column);
    }

    @Override
    public RowBuilder copy(Column column, Row from, Column fromColumn) {
        if (column.type().family() != fromColumn.type().family()) {
            throw new IllegalArgumentException(column + " cannot take the values of " + fromColumn + ".");
        }
        if (from.isNull(fromColumn)) {
            return setNull(column);
        }
        return switch (column.type().family()) {
            case TIMESTAMP -> set((TimestampColumn) column, from.get((TimestampColumn) fromColumn));
            case INT64 -> set((Int64Column) column, from.get((Int64Column) fromColumn));
            case FLOAT64 -> set((Float64Column) column, from.get((Float64Column) fromColumn));
            case BOOL -> set((BoolColumn) column, from.get((BoolColumn) fromColumn));
            case DECIMAL -> set((DecimalColumn) column, from.get((DecimalColumn) fromColumn, decimal));
            case TEXT -> set((TextColumn) column, spelling, 0, from.get((TextColumn) fromColumn, spelling, 0));
        };
    }
}
