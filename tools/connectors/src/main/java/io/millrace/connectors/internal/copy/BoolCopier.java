package io.millrace.connectors.internal.copy;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.diagnostic.Message;
import io.millrace.row.BoolColumn;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Copies true or false. If the user gave the column this type, short spellings such as {@code y} and {@code 0} are taken too.
 */
final class BoolCopier extends CellCopier {
    private static final String[] YES = {"true", "t", "1", "yes", "y"};
    private static final String[] NO = {"false", "f", "0", "no", "n"};

    private final BoolColumn column;

    BoolCopier(Layout layout, ColumnRequest wanted, SourceTypes types) {
        super(layout, wanted, types);
        column = types.schema().bool(wanted.name());
    }

    @Override
    boolean copyValue(Records record, TypedCell value, RowBuilder row) {
        boolean fits = value.holds(Family.BOOL);
        if (fits) {
            row.set(column, value.value() != 0);
        }
        return fits;
    }

    @Override
    @Nullable
    Message copy(Records record, int from, int to, RowBuilder row) {
        for (int i = 0; i < (inferred ? 1 : YES.length); i++) {
            boolean yes = CellSpellings.is(YES[i], record.bytes(), from, to);
            if (yes || CellSpellings.is(NO[i], record.bytes(), from, to)) {
                row.set(column, yes);
                return null;
            }
        }
        return unreadable(record, "is none of true, false, t, f, 1, 0, yes, no, y and n");
    }
}
