package io.millrace.connectors.internal.folder;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.Pattern;

/**
 * A column that a folder such as {@code symbol=AAPL} gives to the files in it, as Hive, Spark, pyarrow and DuckDB write them.
 *
 * @param value empty for a null
 * @param isWhole whether all of the input's folders of this name hold whole numbers
 */
public record PartitionColumn(String name, String value, boolean isWhole) {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d{0,17}|");

    /** The columns of each of an input's files. */
    public static List<List<PartitionColumn>> of(List<Path> files) {
        List<Map<String, String>> values =
                files.stream().map(PartitionColumn::valuesOf).toList();
        Map<String, Boolean> areWhole = new HashMap<>();
        values.forEach(ofFile -> ofFile.forEach(
                (name, value) -> areWhole.merge(name, WHOLE.matcher(value).matches(), Boolean::logicalAnd)));
        return values.stream()
                .map(ofFile -> ofFile.entrySet().stream()
                        .map(column -> new PartitionColumn(
                                column.getKey(), column.getValue(), areWhole.getOrDefault(column.getKey(), false)))
                        .toList())
                .toList();
    }

    private static Map<String, String> valuesOf(Path file) {
        Map<String, String> values = new LinkedHashMap<>();
        for (Path folder : file.toAbsolutePath().normalize().resolveSibling("")) {
            String name = folder.toString();
            int equals = name.indexOf('=');
            if (equals > 0) {
                String value = name.substring(equals + 1);
                values.put(decode(name.substring(0, equals)), value.equals(NULL) ? "" : decode(value));
            }
        }
        return values;
    }

    /** A plus stays as it is, and so does a name in which a percent sign escapes nothing. */
    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    /** Those of some columns that a file does not have itself. */
    static List<PartitionColumn> beyond(List<PartitionColumn> columns, List<String> own) {
        return columns.stream()
                .filter(column -> own.stream().noneMatch(column.name::equalsIgnoreCase))
                .toList();
    }

    byte[] utf8() {
        return value.getBytes(StandardCharsets.UTF_8);
    }
}
