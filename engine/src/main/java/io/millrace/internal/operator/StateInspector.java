package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowView;
import io.millrace.row.Kind;
import io.millrace.row.Row;

/** Answers a query of what one stage's operator keeps for a key. It is called between entries, may allocate, and changes no result. */
public interface StateInspector {
    /** Reports the state of one key. {@code keyRow} is a batch of the node's first input, with the key's columns set at position 0. */
    void inspect(Batch keyRow, Findings findings);

    /** Collects the rows of state that were found. */
    interface Findings {
        /** Copies a row of some part of the state, such as "window". */
        void add(String part, Row row);

        /** Likewise, for a row in the stored layout. */
        default void add(String part, RowLayout layout, long row) {
            add(part, new RowView(layout).wrap(row, 0, Kind.RESULT));
        }
    }
}
