package io.millrace.sql.internal.plan.match;

import io.millrace.extension.MatchedRows;
import io.millrace.extension.RowCondition;
import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Dividing;
import io.millrace.row.Row;
import org.jspecify.annotations.Nullable;

/** The compiled condition of one variable. Each thread needs its own. */
record Definition(
        RowFilter filter, @Nullable WordCondition shortcut, MatchRow.Shape shape, int variable, MatchRow values)
        implements RowCondition, Dividing {
    Definition(RowFilter filter, @Nullable WordCondition shortcut, MatchRow.Shape shape, int variable) {
        this(filter, shortcut, shape, variable, new MatchRow(shape, variable));
    }

    @Override
    public boolean test(Row row, MatchedRows earlier) {
        values.wrap(earlier, row);
        long truth = shortcut == null ? WordCondition.UNDECIDED : shortcut.test(values);
        return truth == WordCondition.UNDECIDED ? filter.test(values) : truth != 0;
    }

    @Override
    public RowCondition forWorker() {
        return new Definition(filter.forWorker(), shortcut == null ? null : shortcut.forWorker(), shape, variable);
    }

    @Override
    public boolean divides() {
        return filter instanceof Dividing dividing && dividing.divides();
    }

    @Override
    public long takeZeroDivisions() {
        return ((Dividing) filter).takeZeroDivisions();
    }
}
