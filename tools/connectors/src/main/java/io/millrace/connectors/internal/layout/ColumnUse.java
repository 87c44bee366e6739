package io.millrace.connectors.internal.layout;

import io.millrace.connectors.internal.records.NullMarkers;
import io.millrace.row.ColumnType.Family;

/**
 * How a column will be used. A file and a feed of the same rows must give a query the same answers, so its types must not
 * depend on which values come first: whole numbers are decimals, and NaN is a missing value.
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

    static ColumnUse of(Family family) {
        return switch (family) {
            case INT64, DECIMAL -> NUMBER;
            case FLOAT64 -> LIKELY_NUMBER;
            case TIMESTAMP -> TIME;
            case BOOL -> TRUTH;
            case TEXT -> TEXT;
        };
    }

    /**
     * Whether a cell such as {@code n/a} is ignored when the type is inferred. It is not if a query compares the column with text.
     */
    public boolean passesOver(byte[] bytes, int from, int to) {
        return switch (this) {
            case BY_PROGRAM -> NullMarkers.isOne(bytes, from, to);
            case TEXT -> false;
            default -> NullMarkers.isOneOrNan(bytes, from, to);
        };
    }
}
