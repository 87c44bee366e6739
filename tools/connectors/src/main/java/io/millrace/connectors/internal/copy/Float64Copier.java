package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Float64Column;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/** Copies doubles, each the nearest to the number in its cell. */
final class Float64Copier extends NumberCopier {
    private static final int PRINTED_DIGITS = 17;

    private final Float64Column column;
    private final int mostDigits;

    Float64Copier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        column = types.schema().float64(wanted.name());
        // Digits may be lost only if the user asked for doubles.
        mostDigits = inferred ? PRINTED_DIGITS : ColumnType.MAX_DIGITS;
    }

    @Override
    boolean copyValue(Records record, TypedCell value, RowBuilder row) {
        boolean fits = value.holds(Family.FLOAT64) && parser.isPlain();
        if (fits) {
            row.set(column, Double.longBitsToDouble(value.value()));
        }
        return fits;
    }

    @Override
    @Nullable
    Message copy(Records record, int from, int to, RowBuilder row) {
        double value = CellSpellings.notFinite(record.bytes(), from, to);
        if (value == 0) {
            return super.copy(record, from, to, row);
        }
        row.set(column, value);
        return null;
    }

    @Override
    @Nullable
    Message store(Records record, RowBuilder row) {
        if (!fits()) {
            return unreadable(record, "has too many digits for a float64, or lies outside its range");
        }
        row.set(column, parser.toDouble());
        return null;
    }

    private boolean fits() {
        return parser.significantDigits() <= mostDigits && parser.isInRangeOfDouble();
    }

    @Override
    boolean store(long[] words, int row) {
        boolean fits = fits();
        words[row] = fits ? Double.doubleToLongBits(parser.toDouble()) : 0;
        return fits;
    }

    @Override
    boolean parse(byte[] bytes, int from, int to, long[] words, int row) {
        double value = CellSpellings.notFinite(bytes, from, to);
        words[row] = Double.doubleToLongBits(value);
        return value != 0 || super.parse(bytes, from, to, words, row);
    }

    @Override
    boolean convert(ColumnType given, long[] words, int row) {
        return given.family() == Family.FLOAT64 ? parser.isPlain() : super.convert(given, words, row);
    }
}
