package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.DefaultDecimalMark;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.RecordView;
import io.millrace.connectors.internal.records.Records;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows some cells of a record as a row, for a condition to be judged by. A cell that cannot be read is null. Each is parsed only when it
 * is asked for, and nothing is allocated. One thread uses it.
 */
final class RecordRow implements Row {
    private final Schema schema;
    private final Value[] values;
    private final Decimal decimal = new Decimal();
    private Records record = RecordView.NONE;
    private int unreadableColumn;
    private boolean showsUnreadableAsNull;

    /**
     * Where a column comes from.
     *
     * @param cell or {@link Records#NO_CELL} for a constant
     * @param times reads the time of a record, if the column is a timestamp
     */
    record Value(int cell, MutableBytes constant, DecimalParser numbers, ToLongFunction<Records> times) {}

    RecordRow(Schema schema, List<Value> values) {
        this.schema = schema;
        this.values = values.toArray(Value[]::new);
    }

    RecordRow of(Records next) {
        if (record == RecordView.NONE) {
            DefaultDecimalMark defaultMark = DefaultDecimalMark.of(next);
            Stream.of(values).forEach(value -> defaultMark.applyTo(value.numbers()));
        }
        record = next;
        unreadableColumn = -1;
        showsUnreadableAsNull = true;
        return this;
    }

    /** The same record, in which a cell that cannot be read has some value and is not null. */
    RecordRow withoutFalseNulls() {
        showsUnreadableAsNull = false;
        return this;
    }

    /** A column that was asked for and has something in it that is not of its type, or null. */
    @Nullable
    Column unreadable() {
        return unreadableColumn < 0 ? null : schema.columns().get(unreadableColumn);
    }

    int cellOf(Column column) {
        return values[column.index()].cell();
    }

    @Override
    public boolean isNull(Column column) {
        Value value = values[column.index()];
        int cell = value.cell();
        if (column instanceof TextColumn ? CellValues.isEmpty(record, cell) : CellValues.isNull(record, cell)) {
            boolean isEmptyText = column instanceof TextColumn && cell != NO_CELL && record.isEmptyText(cell);
            return !isEmptyText && value.constant().size() == 0;
        }
        boolean readable = switch (column.type().family()) {
            case TEXT -> record.end(cell) - record.start(cell) <= column.type().precision();
            case BOOL -> CellSpellings.isTrueOrFalse(record.bytes(), record.start(cell), record.end(cell));
            case TIMESTAMP -> value.times().applyAsLong(record) != UNREADABLE;
            case DECIMAL ->
                CellValues.parse(record, cell, value.numbers())
                        && value.numbers().fit(column.type(), decimal);
            case INT64 ->
                CellValues.parse(record, cell, value.numbers())
                        && value.numbers().isLong();
            case FLOAT64 -> !Double.isNaN(CellValues.number(record, cell, value.numbers()));
        };
        unreadableColumn = readable ? unreadableColumn : column.index();
        return !readable && showsUnreadableAsNull;
    }

    @Override
    public long get(TimestampColumn column) {
        return isNull(column) ? 0 : values[column.index()].times().applyAsLong(record);
    }

    @Override
    public long get(Int64Column column) {
        return isNull(column) ? 0 : values[column.index()].numbers().toLong();
    }

    @Override
    public double get(Float64Column column) {
        return isNull(column) ? 0 : values[column.index()].numbers().toDouble();
    }

    @Override
    public boolean get(BoolColumn column) {
        return !isNull(column)
                && CellSpellings.is("true", record.bytes(), record.start(cellOf(column)), record.end(cellOf(column)));
    }

    @Override
    public @Nullable BigDecimal get(DecimalColumn column) {
        return isNull(column) ? null : decimal.toBigDecimal();
    }

    @Override
    public Decimal get(DecimalColumn column, Decimal into) {
        return isNull(column) ? into.set(0, column.type().scale()) : into.set(decimal);
    }

    @Override
    public long unscaled(DecimalColumn column) {
        return isNull(column) ? 0 : decimal.low();
    }

    @Override
    public @Nullable String get(TextColumn column) {
        Value value = values[column.index()];
        return isNull(column)
                ? null
                : value.cell() == NO_CELL ? value.constant().toString() : record.cell(value.cell());
    }

    @Override
    public int get(TextColumn column, byte[] into, int offset) {
        if (isNull(column)) {
            return 0;
        }
        Value value = values[column.index()];
        boolean constant = value.cell() == NO_CELL;
        int from = constant ? 0 : record.start(value.cell());
        int length = constant ? value.constant().size() : record.end(value.cell()) - from;
        System.arraycopy(constant ? value.constant().bytes() : record.bytes(), from, into, offset, length);
        return length;
    }

    @Override
    public boolean textEquals(TextColumn column, CharSequence text) {
        return text.toString().equals(get(column));
    }

    @Override
    public Schema schema() {
        return schema;
    }

    /** A record has no event time before it is taken. */
    @Override
    public long time() {
        return Long.MIN_VALUE;
    }

    @Override
    public Kind kind() {
        return Kind.RESULT;
    }

    @Override
    public String toString() {
        return "line " + record.line() + ", " + Excerpt.of(record.text());
    }
}
