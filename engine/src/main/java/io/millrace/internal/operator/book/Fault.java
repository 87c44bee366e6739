package io.millrace.internal.operator.book;

import java.util.Locale;

/** Why a message is set aside. It then leaves the book as it was. */
enum Fault {
    UNKNOWN_ACTION,
    UNKNOWN_SIDE,
    UNKNOWN_ID,
    UNKNOWN_LEVEL,
    BAD_PRICE,
    BAD_SIZE;

    String reason() {
        return name().toLowerCase(Locale.ROOT);
    }
}
