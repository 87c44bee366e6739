package io.millrace.connectors.spelling;

import java.util.Locale;

/** What stands before the decimals of a number. The other of the two may stand between its thousands. */
public enum DecimalMark {
    /** As in {@code 1,234.5}. */
    POINT,

    /** As in {@code 1.234,5}. */
    COMMA;

    /** Its name in lower case, as a user writes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
