package io.millrace.jobs.internal.yaml;

import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.Locale;

/** Reads columns that are declared with SQL types. */
public final class DeclaredTypes {
    private static final int DEFAULT_TEXT_BYTES = 64;

    private DeclaredTypes() {}

    /** The schema of keys that each name a column and give its type. */
    public static Schema of(YamlKey columns) {
        Schema.Builder schema = Schema.builder();
        for (YamlKey column : columns.children()) {
            ColumnType type = typeOf(column);
            try {
                schema.column(column.key(), type);
            } catch (IllegalArgumentException e) {
                throw column.refuse(String.valueOf(e.getMessage()));
            }
        }
        return schema.build();
    }

    /** The type that a key has as its value. */
    public static ColumnType typeOf(YamlKey column) {
        String spelled = column.text().strip();
        if (spelled.contains("(") && !spelled.contains(")")) {
            throw column.refuse("The type " + spelled + " is cut short. Between { and }, put it in quotes.");
        }
        try {
            return ColumnType.parse(spelled.toLowerCase(Locale.ROOT)
                    .replaceFirst("^(int|integer|smallint|tinyint)$", "bigint")
                    .replaceFirst("^(float|real|double precision)$", "double")
                    .replaceFirst("^(varchar|string|text)$", "varchar(" + DEFAULT_TEXT_BYTES + ")")
                    .replaceFirst("^char\\b", "varchar")
                    .replaceFirst("^numeric\\b", "decimal")
                    .replaceFirst("^timestamp\\s*\\(\\d\\)$", "timestamp"));
        } catch (IllegalArgumentException e) {
            throw column.refuse(spelled + " is no type. Use TIMESTAMP, BIGINT, DOUBLE, BOOLEAN, DECIMAL(p,s) of up to "
                    + ColumnType.MAX_DIGITS + " digits, or VARCHAR(n) of up to " + ColumnType.MAX_TEXT_BYTES
                    + " bytes.");
        }
    }
}
