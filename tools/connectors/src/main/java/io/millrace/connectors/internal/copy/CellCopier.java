package io.millrace.connectors.internal.copy;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.layout.types.ValueWidths;
import io.millrace.connectors.internal.records.CellBlock;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.NullMarkers;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/** Copies one cell of each record into its column of the row. It allocates only where the cell is unreadable. */
abstract class CellCopier {
    /**
     * Whether the column's type was inferred, so that a value of another kind means that it should be text, and not that the row
     * is bad.
     */
    final boolean inferred;

    /** Whether no query reads the column. A value that does not fit is then left null, and the row is kept. */
    final boolean isUnread;

    /** Whether it is a price, a size or the like, which a cancel may lack. */
    final boolean isMeasure;

    /** Whether a cell such as {@code n/a} is null. */
    final boolean takesMarkers;

    final int cell;

    private final int index;
    private final Layout layout;
    private final ColumnRequest wanted;
    private final ColumnType type;

    private final boolean required;
    private final boolean sampled;

    private final boolean takesNanAsMarker;

    CellCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        this.layout = layout;
        this.wanted = wanted;
        index = types.schema().column(wanted.name()).index();
        type = types.schema().column(wanted.name()).type();
        cell = layout.cell(wanted);
        required = wanted.isRequired();
        sampled = types.sampled().contains(wanted.name());
        inferred = types.inferred().contains(wanted.name());
        isUnread = types.unread().contains(wanted.name());
        isMeasure = wanted.role() != null && wanted.role() != Role.SYMBOL;
        // Rows whose id is given as missing must not replace each other.
        takesMarkers = type.family() != Family.TEXT || layout.isId(wanted);
        // After a sample, NaN may show that the column is one of doubles.
        takesNanAsMarker = takesMarkers
                && type.family() != Family.FLOAT64
                && !(inferred && sampled && type.family() != Family.TEXT);
    }

    /** The copier for a column that the input has. */
    static CellCopier of(Layout layout, ColumnRequest wanted, SourceTypes types) {
        return switch (types.schema().column(wanted.name()).type().family()) {
            case TEXT -> new TextCopier(layout, wanted, types);
            case DECIMAL -> new DecimalCopier(layout, wanted, types);
            case INT64 -> new Int64Copier(layout, wanted, types);
            case FLOAT64 -> new Float64Copier(layout, wanted, types);
            case BOOL -> new BoolCopier(layout, wanted, types);
            case TIMESTAMP -> new TimestampCopier(layout, wanted, types);
        };
    }

    /** Copies the cell, or returns why it cannot. */
    final @Nullable Message copy(Records record, RowBuilder row) {
        TypedCell typed = CellValues.typed(record, cell);
        if (typed != null && copyValue(record, typed, row)) {
            return null;
        }
        int from = record.start(cell);
        int to = record.end(cell);
        if (from == to && (required || takesMarkers || !record.isEmptyText(cell))) {
            return required ? Message.of("the {} is empty", wanted.name()) : null;
        }
        if (isMarker(record.bytes(), from, to)) {
            return required ? cause(record, "stands for no value, and a row needs its {}", wanted.name()) : null;
        }
        return copy(record, from, to, row);
    }

    private boolean isMarker(byte[] bytes, int from, int to) {
        return takesNanAsMarker
                ? NullMarkers.isOneOrNan(bytes, from, to)
                : takesMarkers && NullMarkers.isOne(bytes, from, to);
    }

    /** Copies the cell of each record in a block. It gives the same as {@link #copy}, or else marks the record as odd. */
    final void copyAll(CellBlock cells, RowBlock rows) {
        BlockColumn into = rows.column(index);
        int count = cells.count();
        ColumnType given = type.family() == Family.TEXT ? null : cells.valueType(cell);
        into.clear();
        if (given == null) {
            into.bytes = cells.texts(cell, into.starts, into.ends);
            parseAll(into, count, rows);
        } else if (cells.values(cell, into.words)) {
            convertAll(given, into.words, count, rows);
        } else {
            convertEach(cells, given, into, rows);
        }
        into.finish(count);
    }

    private void parseAll(BlockColumn into, int count, RowBlock rows) {
        byte[] bytes = into.bytes;
        for (int row = 0; (row = parseSimple(into, row, count)) < count; row++) {
            int from = into.starts[row];
            int to = into.ends[row];
            if (from == to || isMarker(bytes, from, to)) {
                setMissing(into, row, rows);
            } else if (!parse(bytes, from, to, into.words, row)) {
                rows.setOdd(row);
            }
        }
    }

    /** Parses a block's cells up to the first that is not of the simplest kind, in a loop of its own, and returns the index of that. */
    int parseSimple(BlockColumn into, int from, int count) {
        return from;
    }

    private void setMissing(BlockColumn into, int row, RowBlock rows) {
        if (required) {
            rows.setOdd(row);
        } else {
            into.setNull(row);
        }
    }

    /** Turns values of the input's type into those of the column, in place. */
    void convertAll(ColumnType given, long[] words, int count, RowBlock rows) {
        for (int row = 0; row < count; row++) {
            if (!convert(given, words, row)) {
                rows.setOdd(row);
            }
        }
    }

    /** For values with nulls among them, and for a reader that gives only one at a time. */
    private void convertEach(CellBlock cells, ColumnType given, BlockColumn into, RowBlock rows) {
        for (int row = 0; row < cells.count(); row++) {
            TypedCell value = rows.outcomes[row] == RowBlock.ROW ? CellValues.typed(cells.record(row), cell) : null;
            if (value == null) {
                setMissing(into, row, rows);
            } else {
                into.words[row] = value.value();
                if (!value.isWord() || !convert(given, into.words, row)) {
                    rows.setOdd(row);
                }
            }
        }
    }

    /** Puts the value of a text into a block's words, and returns false if it is not plainly one that fits. */
    abstract boolean parse(byte[] bytes, int from, int to, long[] words, int row);

    /** Turns a word of the input's type into one of the column's, and returns false if it is not plainly one that fits. */
    boolean convert(ColumnType given, long[] words, int row) {
        return given.family() == type.family();
    }

    /** Takes over what another copier of the same column has learnt of its spelling. */
    void learnFrom(CellCopier other) {}

    /** A number that grows whenever it learns more of the spelling. */
    int learnt() {
        return 0;
    }

    /** Copies a value that needs no parsing. If it returns false, the cell is read as text, which also tells why it does not fit. */
    boolean copyValue(Records record, TypedCell value, RowBuilder row) {
        return false;
    }

    abstract @Nullable Message copy(Records record, int from, int to, RowBuilder row);

    /** What the input calls the column. */
    final String column() {
        return layout.column(wanted);
    }

    /** A reject's cause, which starts by quoting the cell. */
    final Message cause(Records record, String template, Object... arguments) {
        return Message.of("{} ", Excerpt.of(record.cell(cell))).then(template, arguments);
    }

    /** The cause for a value of another kind. For an inferred column, it advises text. */
    final Message unreadable(Records record, String template, Object... arguments) {
        int length = record.end(cell) - record.start(cell);
        return inferred && length <= ColumnType.MAX_TEXT_BYTES
                ? misfit(record, ValueWidths.text(2 * length))
                : cause(record, template, arguments);
    }

    /**
     * The cause for a value that needs a wider type. If the type came from a sample, it throws, so that the run starts over.
     */
    final Message misfit(Records record, ColumnType wider) {
        Message cause = cause(record, "does not fit {}", type);
        if (sampled) {
            throw new WiderRowException(
                    "{} has a wider row than its first ones: on line {}, {}.",
                    layout.inputName(),
                    record.line(),
                    cause);
        }
        return Message.of(
                "{}. {} would take it{}",
                cause,
                ReadOption.TYPE.to("'" + wanted.name() + "=" + wider + "'"),
                wider.widens(type) ? "" : " in a new run");
    }
}
