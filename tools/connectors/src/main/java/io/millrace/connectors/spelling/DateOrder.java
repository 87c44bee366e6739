package io.millrace.connectors.spelling;

import java.util.Locale;

/** The order of the parts of a date such as {@code 01/02/2024} or {@code 01/02/24}, which does not show it. */
public enum DateOrder {
    /** Day, month, year. */
    DMY,

    /** Month, day, year. */
    MDY,

    /** Year, month, day. Only a year of two digits leaves this in doubt. */
    YMD;

    /** Its name in lower case, as a user writes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
