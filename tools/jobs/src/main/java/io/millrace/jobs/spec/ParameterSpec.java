package io.millrace.jobs.spec;

import io.millrace.Pipeline;
import io.millrace.row.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A value that a job's SQL reads as {@code :name}, and that can be changed while the job runs.
 *
 * @param name letters, digits and underscores
 * @param type the type of its values
 * @param defaultValue the text of the value that it has until it is set
 */
public record ParameterSpec(String name, ColumnType type, String defaultValue) {
    private static final ColumnType USUAL_DECIMAL = ColumnType.decimal(18, 8);
    private static final ColumnType USUAL_TEXT = ColumnType.text(64);

    /** Checks the name, and that the type holds the default. */
    public ParameterSpec {
        try {
            Pipeline.create().parameters().declare(name, type, defaultValue);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    /**
     * Takes the type from how the default is written: {@code true} is a bool, {@code 100} an int64, {@code 0.5} a decimal(18,8), {@code 1e-3} a
     * float64, {@code 2026-01-05T09:30:00Z} a timestamp, and anything else a text(64). So editing a default seldom changes the type.
     */
    public static ParameterSpec of(String name, String defaultValue) {
        return new ParameterSpec(name, typeOf(defaultValue), defaultValue);
    }

    /** One that is a text(64), whatever its default looks like. */
    public static ParameterSpec ofText(String name, String defaultValue) {
        return new ParameterSpec(name, USUAL_TEXT, defaultValue);
    }

    private static ColumnType typeOf(String text) {
        if (text.matches("(?i)true|false")) {
            return ColumnType.BOOL;
        } else if (text.matches("[-+]?(0|[1-9]\\d*)")) {
            return ColumnType.INT64;
        } else if (text.matches("[-+]?(\\d+\\.\\d*|\\.\\d+)")) {
            return USUAL_DECIMAL;
        } else if (text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)[eE][-+]?\\d+")) {
            return ColumnType.FLOAT64;
        }
        return text.matches("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:.*") ? ColumnType.TIMESTAMP : USUAL_TEXT;
    }

    /**
     * Reads texts such as {@code min_size=500}, in their order.
     *
     * @throws SettingException if one has no {@code =}, or a name is given twice
     */
    public static Map<String, String> assignments(List<String> texts) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String text : texts) {
            String[] halves = text.split("=", 2);
            if (halves.length < 2 || halves[0].isEmpty()) {
                throw new SettingException(
                        "'{}' is not NAME=VALUE. Write it without spaces, as in min_size=500.", text);
            } else if (values.keySet().stream().anyMatch(halves[0]::equalsIgnoreCase)) {
                throw new SettingException("The parameter '{}' is given twice. Give it once.", halves[0]);
            }
            values.put(halves[0], halves[1]);
        }
        return values;
    }
}
