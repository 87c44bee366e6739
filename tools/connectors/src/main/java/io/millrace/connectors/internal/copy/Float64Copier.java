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
        if (parser.significantDigits() > mostDigits || !parser.isInRangeOfDouble()) {
            return unreadable(record, "has too many digits for a float64, or lies outside its range");
        }
        row.set(column, parser.toDouble());
        return null;
    }
}
