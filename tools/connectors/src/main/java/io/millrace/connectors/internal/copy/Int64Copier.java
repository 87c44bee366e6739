package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Int64Column;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/** Copies whole numbers. */
final class Int64Copier extends NumberCopier {
    private static final ColumnType WHOLE = ColumnType.decimal(ColumnType.MAX_NARROW_DIGITS + 1, 0);

    private final Int64Column column;

    Int64Copier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        column = types.schema().int64(wanted.name());
    }

    @Override
    @Nullable
    Message store(Records record, RowBuilder row) {
        if (!parser.isLong()) {
            return tooWide(record, WHOLE);
        }
        row.set(column, parser.toLong());
        return null;
    }

    @Override
    boolean store(long[] words, int row) {
        boolean fits = parser.isLong();
        words[row] = fits ? parser.toLong() : 0;
        return fits;
    }

    @Override
    boolean convert(ColumnType given, long[] words, int row) {
        return (given.family() == Family.INT64 && parser.isPlain()) || super.convert(given, words, row);
    }
}
