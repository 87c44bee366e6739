package io.millrace.internal.batch;

import io.millrace.internal.number.Digits;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.Utf8;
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
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A flyweight through which user code fills one position of a batch at a time. It checks each value against its column.
 * One thread uses it.
 */
public final class RowFiller implements RowBuilder {

    private final RowLayout layout;
    private final Batch batch;
    private final Cell[] cells;
    private final Decimal decimal = new Decimal();
    private final ShortText shortText = new ShortText();
    private final byte[] text = new byte[ColumnType.MAX_TEXT_BYTES];

    /** What {@link #filled} is once every column is set. With 64 columns or more, it is what {@code filled} never is. */
    private final long allFilled;

    /** A bit for each of the first 63 columns that has been set. */
    private long filled;

    private int position;
    private boolean keepsIds;

    /** The dictionary of the ids that it has copied. */
    private @Nullable TextDictionary dictionary;

    /** What it takes to set one column. */
    private static final class Cell {
        final Vector vector;
        final long[] words;
        final TextPool pool;

        /** The column's bit in {@code filled}, or 0 if it has none. */
        final long bit;

        /**
         * The most bytes of text, or the greatest digits of a narrow decimal. For a wide one it is -1, which every value is beyond: so one
         * test finds both the values to refuse and those that need an upper word.
         */
        final long limit;

        /** The most bytes of a {@link ShortText} that it takes. */
        final long shortLimit;

        /** Whether it has been set, for a column without a bit. */
        boolean isSet;

        /** The last column that it was copied from with no need of a check. */
        @Nullable
        Column copiedAsItIs;

        // Where text over 16 bytes was last set, and the pool's top before that. Set again, it takes the same room.
        int textPosition = -1;
        int textTop;

        Cell(Vector vector, int index) {
            this.vector = vector;
            words = vector.words();
            pool = vector.pool();
            if (vector.isText()) {
                // Each position has a place of its own for short text.
                pool.keepPlaces(words.length);
            }
            bit = index < Long.SIZE - 1 ? 1L << index : 0;
            int precision = vector.type().precision();
            limit = vector.isText() ? precision : vector.isWide() ? -1 : Digits.powerOfTen(precision) - 1;
            shortLimit = Math.min(limit, ShortText.MOST_BYTES);
        }
    }

    /** Fills a batch of its own, from position 0. */
    public RowFiller(RowLayout layout, int capacity) {
        this.layout = layout;
        batch = new Batch(layout.schema(), capacity, new Timeline());
        cells = IntStream.range(0, batch.columnCount())
                .mapToObj(i -> new Cell(batch.column(i), i))
                .toArray(Cell[]::new);
        allFilled = cells.length < Long.SIZE ? (1L << cells.length) - 1 : -1;
    }

    public Batch batch() {
        return batch;
    }

    /** Makes it copy text ids as ids. The caller must then call {@link #settleIds} after each filling. */
    public void keepIds() {
        keepsIds = true;
    }

    /** Leaves each text column of some positions either all ids or all references. */
    public void settleIds(int[] positions, int count) {
        TextDictionary ids = dictionary;
        for (int column = 0; ids != null && column < cells.length; column++) {
            if (cells[column].vector.isText()) {
                settleIds(cells[column], ids, positions, count);
            }
        }
    }

    private static void settleIds(Cell cell, TextDictionary ids, int[] positions, int count) {
        long[] words = cell.words;
        boolean allIds = true;
        for (int i = 0; i < count; i++) {
            allIds &= words[positions[i]] <= 0;
        }
        for (int i = 0; i < count; i++) {
            long word = words[positions[i]];
            if (word < 0) {
                words[positions[i]] = allIds ? ~word : cell.pool.add(ids.pool(), ids.reference((int) ~word));
            }
        }
        cell.vector.useIds(allIds ? ids : null);
    }

    /** Empties the batch, and begins a row of nulls at position 0. */
    public void clear() {
        batch.clearColumns();
        for (Cell cell : cells) {
            cell.textPosition = -1;
        }
        begin(0);
    }

    /** Begins a row of nulls at a position that is no lower than the last. */
    public void begin(int at) {
        position = at;
        filled = 0;
        for (int i = Long.SIZE - 1; i < cells.length; i++) {
            cells[i].isSet = false;
        }
    }

    /** If every column has been set, it begins the next position, and says so. That is the usual row, and needs nothing else. */
    public boolean moveOnIfComplete() {
        if (filled != allFilled) {
            return false;
        }
        position++;
        filled = 0;
        return true;
    }

    /** The position of the current row. */
    public int position() {
        return position;
    }

    /** Makes the batch show the row as it is now, with nulls in the columns that have not been set. */
    public void end() {
        if (filled != allFilled) {
            setNulls();
        }
    }

    private void setNulls() {
        for (Cell cell : cells) {
            if (!isSet(cell)) {
                cell.vector.setNull(position);
            }
        }
    }

    /** Goes on with the row that was last ended, at this position. */
    public void reopen(int at) {
        begin(at);
        for (Cell cell : cells) {
            if (cell.vector.isNull(at)) {
                cell.vector.unsetNull(at);
            } else {
                markSet(cell);
            }
        }
    }

    /** Empties the batch, and goes on with the current row at position 0. */
    public void moveToFront() {
        for (Cell cell : cells) {
            long word = cell.words[position];
            boolean kept = isSet(cell);
            int length = kept && cell.vector.isText() && word >= 0 ? cell.pool.read(word, text, 0) : -1;
            cell.vector.clear();
            cell.textPosition = -1;
            if (length >= 0) {
                cell.words[0] = roomForText(cell, 0).add(text, 0, length);
            } else if (kept) {
                cell.vector.setDecimal(0, cell.vector.high(position), word);
            }
        }
        position = 0;
    }

    /** Whether a column of the current row has a value. */
    public boolean isSet(int column) {
        return isSet(cells[column]);
    }

    /** Whether no column of the current row has a value. */
    public boolean isEmpty() {
        for (Cell cell : cells) {
            if (isSet(cell)) {
                return false;
            }
        }
        return true;
    }

    private boolean isSet(Cell cell) {
        return (filled & cell.bit) != 0 || cell.isSet;
    }

    @Override
    public Schema schema() {
        return layout.schema();
    }

    private Cell cell(Column column) {
        return cells[layout.indexOf(column)];
    }

    @Override
    public RowFiller set(TimestampColumn column, long epochNanos) {
        return put(cell(column), epochNanos);
    }

    @Override
    public RowFiller set(Int64Column column, long value) {
        return put(cell(column), value);
    }

    @Override
    public RowFiller set(Float64Column column, double value) {
        return put(cell(column), Double.doubleToLongBits(value));
    }

    @Override
    public RowFiller set(BoolColumn column, boolean value) {
        return put(cell(column), value ? 1 : 0);
    }

    @Override
    public RowFiller set(DecimalColumn column, long unscaled) {
        Cell cell = cell(column);
        if (unscaled > cell.limit || unscaled < -cell.limit) {
            if (!cell.vector.isWide()) {
                throw ColumnErrors.decimal(column, unscaled);
            }
            if (column.type().isFloating()) {
                throw new IllegalArgumentException("Column '" + column.name()
                        + "' is a decfloat, which has no fixed scale. Set it from a Decimal.");
            }
            cell.vector.highs()[position] = unscaled >> 63;
        }
        return put(cell, unscaled);
    }

    @Override
    public RowFiller set(DecimalColumn column, Decimal value) {
        Cell cell = cell(column);
        if (!cell.vector.trySetDecimal(position, decimal.set(value))) {
            throw ColumnErrors.decimal(column, value.toBigDecimal());
        }
        return markSet(cell);
    }

    @Override
    public RowFiller set(DecimalColumn column, BigDecimal value) {
        try {
            decimal.set(value.stripTrailingZeros());
        } catch (ArithmeticException e) {
            throw ColumnErrors.decimal(column, value);
        }
        return set(column, decimal);
    }

    @Override
    public RowFiller set(TextColumn column, CharSequence value) {
        Cell cell = cell(column);
        int length = value.length();
        return length <= cell.limit && shortText.read(value, length)
                ? put(cell, cell.pool.put(position, shortText.first, shortText.second, length))
                : setAnyText(column, cell, value);
    }

    private RowFiller setAnyText(TextColumn column, Cell cell, CharSequence value) {
        int length = Utf8.encodedLength(value);
        if (length == Utf8.INVALID || length > cell.limit) {
            throw ColumnErrors.text(column, value.toString(), length);
        }
        Utf8.encode(value, text, 0);
        return put(cell, roomForText(cell, position).add(text, 0, length));
    }

    @Override
    public RowFiller set(TextColumn column, byte[] utf8, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, utf8.length);
        Cell cell = cell(column);
        long bytes = length;
        if (bytes > 0 && bytes <= cell.shortLimit) {
            long first = ShortText.first(utf8, offset, bytes);
            long second = ShortText.second(utf8, offset, bytes);
            if (ShortText.isAscii(first, second, bytes)) {
                return put(cell, cell.pool.put(position, first, second, length));
            }
        }
        return setAnyText(column, cell, utf8, offset, length);
    }

    private RowFiller setAnyText(TextColumn column, Cell cell, byte[] utf8, int offset, int length) {
        boolean valid = Utf8.isValid(utf8, offset, length);
        if (!valid || length > cell.limit) {
            throw ColumnErrors.text(
                    column, new String(utf8, offset, length, StandardCharsets.UTF_8), valid ? length : Utf8.INVALID);
        }
        return put(cell, roomForText(cell, position).add(utf8, offset, length));
    }

    /**
     * Sets text by its id, which the caller knows to fit. The word is the id's complement, so that it can stand among
     * references; only the journal's encoder and {@link #settleIds} read such a vector.
     */
    public void setId(TextColumn column, int id) {
        put(cell(column), ~id);
    }

    private static TextPool roomForText(Cell cell, int at) {
        if (cell.textPosition == at) {
            cell.pool.rewind(cell.textTop);
        } else {
            cell.textPosition = at;
            cell.textTop = cell.pool.top();
        }
        return cell.pool;
    }

    @Override
    public RowFiller setNull(Column column) {
        Cell cell = cell(column);
        filled &= ~cell.bit;
        cell.isSet = false;
        return this;
    }

    @Override
    public RowFiller copy(Column column, Row from, Column fromColumn) {
        Cell cell = cell(column);
        if (fromColumn.equals(cell.copiedAsItIs) && from instanceof BatchRow row) {
            Vector vector = row.vector(fromColumn);
            return vector.isNull(row.position()) ? setNull(column) : copyUnchecked(cell, vector, row.position());
        }
        return copyChecked(column, from, fromColumn);
    }

    private RowFiller copyChecked(Column column, Row from, Column fromColumn) {
        if (column.type().family() != fromColumn.type().family()) {
            throw new IllegalArgumentException("Column '" + column.name() + "' is " + column.type()
                    + ", so it cannot take '" + fromColumn.name() + "', which is " + fromColumn.type() + ".");
        }
        if (from.isNull(fromColumn)) {
            return setNull(column);
        }
        if (from instanceof BatchRow row && holdsAll(column.type(), fromColumn.type())) {
            cell(column).copiedAsItIs = fromColumn;
            return copyUnchecked(cell(column), row.vector(fromColumn), row.position());
        }
        return switch (column.type().family()) {
            case TIMESTAMP -> set((TimestampColumn) column, from.get((TimestampColumn) fromColumn));
            case INT64 -> set((Int64Column) column, from.get((Int64Column) fromColumn));
            case FLOAT64 -> set((Float64Column) column, from.get((Float64Column) fromColumn));
            case BOOL -> set((BoolColumn) column, from.get((BoolColumn) fromColumn));
            case DECIMAL -> set((DecimalColumn) column, from.get((DecimalColumn) fromColumn, decimal));
            case TEXT -> set((TextColumn) column, text, 0, from.get((TextColumn) fromColumn, text, 0));
        };
    }

    /** Whether every value of one type fits another of its family, as it is. */
    private static boolean holdsAll(ColumnType type, ColumnType other) {
        return type.precision() >= other.precision() && type.scale() == other.scale();
    }

    private RowFiller copyUnchecked(Cell cell, Vector from, int fromPosition) {
        if (from.isText()) {
            TextDictionary ids = from.dictionary();
            if (ids != null && keepsIds) {
                if (dictionary == null) {
                    dictionary = ids;
                }
                if (ids.equals(dictionary)) {
                    return put(cell, ~from.words()[fromPosition]);
                }
            }
            return put(cell, roomForText(cell, position).add(from.pool(), from.reference(fromPosition)));
        }
        cell.vector.setDecimal(position, from.high(fromPosition), from.words()[fromPosition]);
        return markSet(cell);
    }

    private RowFiller put(Cell cell, long word) {
        cell.words[position] = word;
        return markSet(cell);
    }

    private RowFiller markSet(Cell cell) {
        filled |= cell.bit;
        if (cell.bit == 0) {
            cell.isSet = true;
        }
        return this;
    }
}
