package io.millrace.connectors.internal.parse;

/** What one number shows of the decimal mark of its column. */
public enum MarkEvidence {
    /** It is no number, or the same number with either mark. */
    NONE,

    /** It is a number only with a decimal point, as {@code 12.5} and {@code 1,234,567} are. */
    POINT,

    /** It is a number only with a decimal comma. */
    COMMA,

    /** Like {@code 1.234}. */
    POINT_OR_THOUSANDS,

    /** Like {@code 1,234}. */
    COMMA_OR_THOUSANDS
}
