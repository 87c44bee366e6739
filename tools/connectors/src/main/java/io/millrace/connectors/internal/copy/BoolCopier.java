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

    private static final int NEITHER = -1;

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
        int truth = truth(record.bytes(), from, to);
        if (truth == NEITHER) {
            return unreadable(record, "is none of true, false, t, f, 1, 0, yes, no, y and n");
        }
        row.set(column, truth == 1);
        return null;
    }

    @Override
    boolean parse(byte[] bytes, int from, int to, long[] words, int row) {
        words[row] = truth(bytes, from, to);
        return words[row] != NEITHER;
    }

    /** 1 for true, 0 for false, or {@link #NEITHER}. */
    private int truth(byte[] bytes, int from, int to) {
        for (int i = 0; i < (inferred ? 1 : YES.length); i++) {
            boolean yes = CellSpellings.is(YES[i], bytes, from, to);
            if (yes || CellSpellings.is(NO[i], bytes, from, to)) {
                return yes ? 1 : 0;
            }
        }
        return NEITHER;
    }
}
