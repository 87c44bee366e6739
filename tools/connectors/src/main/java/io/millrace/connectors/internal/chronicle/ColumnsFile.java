package io.millrace.connectors.internal.chronicle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.internal.journal.Disk;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * The columns that a job writes to a queue, kept in its folder. Documents name their fields, but cannot say that an integer is a time or
 * how wide a decimal may be. Tailers need none of this.
 *
 * <pre>
 * millrace-columns VERSION CRC32C-of-the-rest
 * TYPE NAME        for each column, with the name URL-encoded
 * </pre>
 */
public final class ColumnsFile {
    private static final String NAME = "millrace.columns";

    private ColumnsFile() {}

    /** Empty if no job has written to the queue. */
    public static Optional<Schema> read(Path queue) throws IOException {
        Path file = queue.resolve(NAME);
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        String[] parts = new String(Files.readAllBytes(file), UTF_8).split("\n", 2);
        if (parts.length < 2 || !parts[0].equals(heading(parts[1]))) {
            throw new IOException(file
                    + " is damaged, or of a newer Millrace. Delete it to have the columns found from the documents");
        }
        Schema.Builder columns = Schema.builder();
        parts[1].lines()
                .map(line -> line.split(" ", 2))
                .forEach(column -> columns.column(URLDecoder.decode(column[1], UTF_8), ColumnType.parse(column[0])));
        return Optional.of(columns.build());
    }

    /** Replaces the file in one step, unless it says the same. */
    public static void write(Path queue, Schema columns, Disk disk) throws IOException {
        String lines = columns.columns().stream()
                .map(column -> column.type() + " " + URLEncoder.encode(column.name(), UTF_8) + "\n")
                .collect(Collectors.joining());
        byte[] content = (heading(lines) + "\n" + lines).getBytes(UTF_8);
        Path file = queue.resolve(NAME);
        if (Files.notExists(file) || !Arrays.equals(content, Files.readAllBytes(file))) {
            Path draft = queue.resolve(NAME + ".tmp");
            disk.write(draft, content);
            disk.forceFile(draft);
            disk.move(draft, file);
        }
    }

    private static String heading(String lines) {
        CRC32C checksum = new CRC32C();
        checksum.update(lines.getBytes(UTF_8));
        return "millrace-columns 1 " + Long.toHexString(checksum.getValue());
    }
}
