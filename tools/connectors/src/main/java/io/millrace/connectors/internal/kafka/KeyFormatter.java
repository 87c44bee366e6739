package io.millrace.connectors.internal.kafka;

import io.millrace.connectors.internal.output.Heading;
import io.millrace.connectors.output.RecordKey;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cells of the last row that make its key, and formats that row's key. A key of one column is that column's text, and a key of several is a
 * line of CSV, such as {@code AAPL,2024-01-02T09:30:00Z}.
 */
final class KeyFormatter {
    private static final byte[] EMPTY = {};

    private final int[] shortKey;
    private final int[] wholeKey;
    private final boolean isUnique;
    private final boolean hasKey;
    private final boolean[] isKept;
    private final List<byte @Nullable []> cells;

    /**
     * @param canUpdate whether a row may replace an earlier one, which it must then follow into the same partition
     * @throws IllegalArgumentException if the key names a column that there is no heading for
     */
    KeyFormatter(List<Heading> headings, @Nullable RecordKey given, boolean canUpdate) {

        List<String> names = headings.stream().map(Heading::name).toList();
        RecordKey key = given != null ? given : guess(names);
        List<String> window = key.window().stream().filter(names::contains).toList();
        shortKey = places(names, key.columns().isEmpty() ? window : key.columns());
        wholeKey = places(
                names,
                Stream.concat(key.columns().stream(), window.stream())
                        .distinct()
                        .toList());
        isUnique = key.isUnique();
        hasKey = shortKey.length > 0 || canUpdate;
        isKept = new boolean[names.size()];
        Arrays.stream(wholeKey).forEach(column -> isKept[column] = true);
        cells = new ArrayList<>(Collections.nCopies(names.size(), EMPTY));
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
        ByteArrayOutputStream key = line(wholeKey);
        String suffix = (wholeKey.length == 0 ? "" : ",") + number + "-" + Long.toHexString(checksum.getValue());
        key.writeBytes(suffix.getBytes(StandardCharsets.US_ASCII));
        return key.toByteArray();
    }

    private byte[] format(int[] columns) {
        if (columns.length != 1) {
            return line(columns).toByteArray();
        }
        byte[] cell = cells.get(columns[0]);
        return cell == null ? EMPTY : cell;
    }

    private ByteArrayOutputStream line(int[] columns) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int i = 0; i < columns.length; i++) {
            if (i > 0) {
                line.write(',');
            }
            byte[] cell = cells.get(columns[i]);
            if (cell != null) {
                line.writeBytes(quotedIfNeeded(cell));
            }
        }
        return line;
    }

    /** Empty text is quoted too, to differ from null. */
    private static byte[] quotedIfNeeded(byte[] cell) {
        // Each byte stands for itself in this charset.
        String text = new String(cell, StandardCharsets.ISO_8859_1);
        return text.isEmpty() || text.contains(",") || text.contains("\"")
                ? ('"' + text.replace("\"", "\"\"") + '"').getBytes(StandardCharsets.ISO_8859_1)
                : cell;
    }

    void cell(int column, byte[] utf8, int length) {
        if (isKept[column]) {
            cells.set(column, Arrays.copyOf(utf8, length));
        }
    }

    void nullCell(int column) {
        cells.set(column, null);
    }
}
