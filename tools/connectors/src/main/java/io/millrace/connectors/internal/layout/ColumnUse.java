package io.millrace.connectors.internal.layout;

import io.millrace.connectors.internal.records.NullMarkers;
import io.millrace.row.ColumnType;

/**
 * What is known of how a column will be used. For a query its type must not depend on which values happen to come first, since a file and a
 * feed of the same rows are to give the same answers. So whole numbers are decimals, and NaN is a missing value.
 */
public enum ColumnUse {
    /** It is read by a program, and its values alone decide. */
    BY_PROGRAM,
    /** It is read by a query that does not show as what. */
    ANY,
    /** It is a number unless its values show otherwise. */
    LIKELY_NUMBER,
    NUMBER,
    TIME,
    TRUTH,
    TEXT;

    static ColumnUse of(ColumnType.Family family) {
        return switch (family) {
            case INT64, DECIMAL -> NUMBER;
            case FLOAT64 -> LIKELY_NUMBER;
            case TIMESTAMP -> TIME;
            case BOOL -> TRUTH;
            case TEXT -> TEXT;
        };
    }

    /** Whether a cell that is not empty has no say in the type. A query that compares the column with words wants those kept. */
    public boolean passesOver(byte[] bytes, int from, int to) {
        return switch (this) {
            case BY_PROGRAM -> NullMarkers.isOne(bytes, from, to);
            case TEXT -> false;
            default -> NullMarkers.isOneOrNan(bytes, from, to);
        };
    }
}
