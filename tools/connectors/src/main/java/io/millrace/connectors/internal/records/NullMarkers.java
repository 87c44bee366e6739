package io.millrace.connectors.internal.records;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;

/** The words with which programs and people write that a cell has no value. In a column of text they are text. */
public final class NullMarkers {
    private static final String[] MARKERS = {
        "n/a", "#n/a", "na", "#na", "<na>", "n.a.", "null", "(null)", "none", "nil", "nat", "\\n", "-", "--"
    };

    private NullMarkers() {}

    /** Whether a cell that is not empty is one, in any case. It allocates nothing, and a number costs it one comparison. */
    public static boolean isOne(byte[] bytes, int from, int to) {
        if (isDigit(bytes[to - 1])) {
            return false;
        }
        for (String marker : MARKERS) {
            if (CellSpellings.is(marker, bytes, from, to)) {
                return true;
            }
        }
        return false;
    }

    /** Likewise for a column that cannot hold NaN, in which that too means a missing value. */
    public static boolean isOneOrNan(byte[] bytes, int from, int to) {
        return !isDigit(bytes[to - 1]) && (isOne(bytes, from, to) || CellSpellings.is("nan", bytes, from, to));
    }
}
