package io.millrace.internal.operator.correction;

import java.util.List;

/**
 * Says which earlier row a row replaces.
 *
 * @param columns those in which the two are equal
 */
public record RowIdentity(Match match, List<String> columns) {
    /** What else it takes. */
    public enum Match {
        /** The last column is not null. */
        ID,
        /** Nothing, so null is a value like any other. */
        COLUMNS,
        /** The rows are of one event time, as the versions of a window's result are. */
        COLUMNS_AND_TIME,
        /** No row replaces another. */
        NEVER
    }
}
