package io.millrace.internal.operator.join;

import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Schema;

/** The columns of a right row that results have, which are all that an {@link OffsetJoin} keeps of it. */
final class RightValues {
    /** How many they are. They are the first of the layout. */
    final int count;

    final RowLayout layout;

    /** For each column of the layout, its index in a right row. */
    final int[] sources;

    private final RowLayout whole;
    private final long copy;

    RightValues(OperatorContext context, JoinOperation join) {
        whole = join.right().node().layout();
        count = join.rightColumns().length;
        // A layout needs a column, even if the key has them all.
        sources = count == 0 ? new int[1] : join.rightColumns();
        Schema.Builder schema = Schema.builder();
        for (int index : sources) {
            schema.keep(whole.schema().columns().get(index));
        }
        layout = new RowLayout(schema.build());
        copy = context.stage().buffer(layout.paddedBytes());
    }

    /** Makes a copy of a right row's values, which is valid until the next call. */
    long of(long row) {
        layout.clear(copy);
        for (int i = 0; i < sources.length; i++) {
            layout.field(i).copy(copy, whole.field(sources[i]), row);
        }
        return copy;
    }
}
