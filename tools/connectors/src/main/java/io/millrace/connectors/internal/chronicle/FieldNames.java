package io.millrace.connectors.internal.chronicle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** The names of fields, which Chronicle writes in Latin-1. */
public final class FieldNames {
    /** The last field of a result of a provisional end. It is a column of an input only if it is asked for. */
    public static final String PROVISIONAL = "_provisional";

    private FieldNames() {}

    /** The bytes of a column's name. One that Latin-1 cannot spell is in UTF-8. */
    public static byte[] bytesOf(String column) {
        return column.getBytes(column.chars().allMatch(letter -> letter <= 0xFF) ? ISO_8859_1 : UTF_8);
    }
}
