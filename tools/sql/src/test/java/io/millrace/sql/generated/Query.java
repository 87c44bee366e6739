package io.millrace.sql.generated;

import java.util.List;

/**
 * A generated query.
 *
 * @param time the result that is its event time, or null
 * @param isOrdered whether it fixes the order of its results
 */
record Query(String sql, List<Term> columns, Term time, boolean isOrdered) {
    /** Its results, as a table with this text. */
    From as(String table) {
        return new From(table, columns, time, columns);
    }
}
