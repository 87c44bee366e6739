package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.internal.output.Heading;
import io.millrace.connectors.output.RecordKey;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cells of the last row that make its key, and formats that row's key. A key of one column is that column's text, and a key of several is a
 * line of CSV, such as {@code AAPL,2024-01-02T09:30:00Z}.
 */
final class KeyFormatter {
    private final int[] shortKey;
    private final int[] wholeKey;
    private final boolean isUnique;
    private final boolean hasKey;
    private final boolean[] isKept;

    /** One char for each byte of UTF-8. */
    private final @Nullable String[] cells;

    /**
     * @param canUpdate whether a row may replace an earlier one, which it must then follow into the same partition
     * @throws IllegalArgumentException if the key names a column that there is no heading for
     */
    KeyFormatter(List<Heading> headings, @Nullable RecordKey given, boolean canUpdate) {
        List<String> names = headings.stream().map(Heading::name).toList();
        RecordKey key = given != null ? given : guess(names);
        List<String> window = key.window().stream().filter(names::contains).toList();
        shortKey = places(names, key.columns().isEmpty() ? window : key.columns());
        Set<String> whole = new LinkedHashSet<>(key.columns());
        whole.addAll(window);
        wholeKey = places(names, List.copyOf(whole));
        isUnique = key.isUnique();
        hasKey = shortKey.length > 0 || canUpdate;
        isKept = new boolean[names.size()];
        Arrays.stream(wholeKey).forEach(column -> isKept[column] = true);
        cells = new String[names.size()];
    }

    /** The key of rows of which only the names of the columns are known. */
    private static RecordKey guess(List<String> names) {
        List<String> ranked = List.of("window_start", "rank");
        return names.containsAll(ranked)
                ? new RecordKey(ranked, List.of(), false)
                : new RecordKey(Stream.of("symbol").filter(names::contains).toList(), List.of("window_start"), false);
    }

    private static int[] places(List<String> names, List<String> columns) {
        if (!names.containsAll(columns)) {
            throw new IllegalArgumentException("The key " + columns + " must be among the columns " + names + ".");
        }
        return columns.stream().mapToInt(names::indexOf).toArray();
    }

    /** The key that a row shares with the results of other windows, or null if rows have none. */
    byte @Nullable [] key() {
        return hasKey ? format(shortKey) : null;
    }

    /**
     * A key that no other result has, so that compaction removes only what an update has replaced. Where the columns cannot promise that,
     * it ends in the result's number and a checksum, which keeps it apart from another run's result of that number.
     */
    byte[] uniqueKey(long number, byte[] value) {
        if (isUnique) {
            return format(wholeKey);
        }
        CRC32C checksum = new CRC32C();
        checksum.update(value);
        String suffix = (wholeKey.length == 0 ? "" : ",") + number + "-" + Long.toHexString(checksum.getValue());
        return (line(wholeKey) + suffix).getBytes(StandardCharsets.ISO_8859_1);
    }

    private byte[] format(int[] columns) {
        String key = columns.length == 1 ? Objects.requireNonNullElse(cells[columns[0]], "") : line(columns);
        return key.getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Empty text is quoted too, to differ from null. */
    private String line(int[] columns) {
        StringJoiner line = new StringJoiner(",");
        for (int column : columns) {
            String cell = cells[column];
            if (cell == null) {
                line.add("");
            } else if (cell.isEmpty() || cell.contains(",") || cell.contains("\"")) {
                line.add('"' + cell.replace("\"", "\"\"") + '"');
            } else {
                line.add(cell);
            }
        }
        return line.toString();
    }

    void cell(int column, byte[] utf8, int length) {
        if (isKept[column]) {
            cells[column] = new String(utf8, 0, length, StandardCharsets.ISO_8859_1);
        }
    }

    void nullCell(int column) {
        cells[column] = null;
    }
}
