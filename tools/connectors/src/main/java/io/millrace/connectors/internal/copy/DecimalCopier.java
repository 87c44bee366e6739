package io.millrace.connectors.internal.copy;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.parse.AsciiDigits;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.RowBuilder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies exact decimals. */
final class DecimalCopier extends NumberCopier {
    private static final ColumnType[] OF_SCALE = IntStream.rangeClosed(0, ColumnType.MAX_DIGITS)
            .mapToObj(scale -> ColumnType.decimal(ColumnType.MAX_DIGITS, scale))
            .toArray(ColumnType[]::new);

    private final DecimalColumn column;
    private final Decimal wide = new Decimal();
    private final int narrowPrecision;
    private final int scale;
    private final boolean isFloating;

    /** A block leaves the numbers below this to be read alone: negative sizes, which a check looks for. */
    private final long least;

    DecimalCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        column = types.schema().decimal(wanted.name());
        narrowPrecision = Math.min(column.type().precision(), ColumnType.MAX_NARROW_DIGITS);
        scale = column.type().scale();
        isFloating = column.type().isFloating();
        least = wanted.role() == Role.SIZE && !layout.isGiven(ReadOption.SIZE_IS) ? 0 : DecimalParser.DOES_NOT_FIT + 1;
    }

    @Override
    boolean store(long[] words, int row) {
        long unscaled = parser.unscaled(narrowPrecision, scale);
        words[row] = unscaled;
        return unscaled >= least && !isFloating;
    }

    @Override
    int parseSimple(BlockColumn into, int from, int count) {
        return takesAnyNumber() && !isFloating
                ? parser.readShort(into.bytes, into.starts, into.ends, from, count, column.type(), into.words)
                : from;
    }

    @Override
    void convertAll(ColumnType given, long[] words, int count, RowBlock rows) {
        int zeros = scale - given.scale();
        boolean isUsual = parser.isPlain() && !isFloating && scale <= narrowPrecision;
        if (isUsual && given.family() == Family.FLOAT64) {
            scaleDoubles(given, words, count, rows);
        } else if (isUsual && zeros >= 0 && (given.family() == Family.DECIMAL || given.family() == Family.INT64)) {
            addZeros(zeros, words, count, rows);
        } else {
            super.convertAll(given, words, count, rows);
        }
    }

    private void addZeros(int zeros, long[] words, int count, RowBlock rows) {
        long factor = AsciiDigits.powerOfTen(zeros);
        long most = AsciiDigits.powerOfTen(narrowPrecision - zeros) - 1;
        long floor = Math.max(least, -most);
        for (int row = 0; row < count; row++) {
            long digits = words[row];
            words[row] = digits * factor;
            if (digits < floor || digits > most) {
                rows.setOdd(row);
            }
        }
    }

    private void scaleDoubles(ColumnType given, long[] words, int count, RowBlock rows) {
        double factor = (double) AsciiDigits.powerOfTen(scale);
        long most = AsciiDigits.powerOfTen(narrowPrecision) - 1;
        long floor = Math.max(least, -most);
        for (int row = 0; row < count; row++) {
            long digits = DecimalParser.unscaled(Double.longBitsToDouble(words[row]), factor);
            if (digits >= floor && digits <= most) {
                words[row] = digits;
            } else if (!convert(given, words, row)) {
                rows.setOdd(row);
            }
        }
    }

    @Override
    @Nullable
    Message store(Records record, RowBuilder row) {
        if (isFloating) {
            return copyFloating(record, row);
        }
        long unscaled = parser.unscaled(narrowPrecision, scale);
        if (unscaled == DecimalParser.DOES_NOT_FIT) {
            return copyWide(record, row);
        }
        row.set(column, unscaled);
        return null;
    }

    private @Nullable Message copyFloating(Records record, RowBuilder row) {
        int decimals = parser.decimals();
        if (parser.significantDigits() > column.type().precision()
                || parser.integerDigits() + decimals > ColumnType.MAX_DIGITS
                || !parser.fit(OF_SCALE[decimals], wide)) {
            return cause(
                    record,
                    "needs more than the {} digits that a decfloat can have",
                    column.type().precision());
        }
        row.set(column, wide);
        return null;
    }

    private @Nullable Message copyWide(Records record, RowBuilder row) {
        if (!parser.fit(column.type(), wide)) {
            return tooWide(record, column.type());
        }
        row.set(column, wide);
        return null;
    }
}
