package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * A job and the schemas that its sources were found to have, as stored beside the journal. The file is Java properties
 * in UTF-8, sorted:
 *
 * <pre>
 * millrace-job=1            the magic, and the version
 * crc32c=...                of all the other names and values
 * job.NAME=VALUE            each of {@link Job#settings}
 * column.N=NAME TYPE        each column of the trades, from 1
 * column.SOURCE.N=NAME TYPE each column of another source
 * time.SOURCE=NAME          the column of its event time, unless that is "time"; empty if it has none
 * endless.SOURCE=true       if its rows may never end
 * amended=true              if a change since the first start may make a replay differ from what was written
 * </pre>
 */
record StoredJob(Job job, Map<String, Shape> shapes, boolean amended) {
    private static final String MAGIC = "millrace-job";
    private static final int VERSION = 1;
    private static final String CHECKSUM = "crc32c";
    private static final String JOB = "job.";
    private static final String COLUMN = "column.";
    private static final String TIME = "time.";
    private static final String USUAL_TIME = "time";
    private static final String AMENDED = "amended";
    private static final String ENDLESS = "endless.";

    String text() throws IOException {
        Map<String, String> entries = new TreeMap<>();
        entries.put(MAGIC, Integer.toString(VERSION));
        job.settings().forEach((name, value) -> entries.put(JOB + name, value));
        shapes.forEach((source, shape) -> {
            shape.schema()
                    .columns()
                    .forEach(column ->
                            entries.put(COLUMN + Job.numbered(source, column.index() + 1), column.toString()));
            if (!USUAL_TIME.equals(shape.timeColumn())) {
                entries.put(TIME + source, Objects.requireNonNullElse(shape.timeColumn(), ""));
            }
            if (shape.endless()) {
                entries.put(ENDLESS + source, "true");
            }
        });
        if (amended) {
            entries.put(AMENDED, "true");
        }
        entries.put(CHECKSUM, checksum(entries));
        Properties properties = new Properties();
        entries.forEach(properties::setProperty);
        StringWriter text = new StringWriter();
        properties.store(text, null);
        return text.toString()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(Collectors.joining("\n", "", "\n"));
    }

    static StoredJob read(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        try {
            Properties properties = new Properties();
            properties.load(new StringReader(text));
            Map<String, String> entries = new TreeMap<>();
            properties.stringPropertyNames().forEach(name -> entries.put(name, properties.getProperty(name)));
            int version = Integer.parseInt(requireNonNull(entries.get(MAGIC), "it is no job file"));
            if (version > VERSION) {
                throw CommandException.failure(file + " is a job of version " + version
                        + ", and this Millrace reads up to version " + VERSION + ". Use a newer Millrace.");
            }
            if (!Objects.equals(entries.remove(CHECKSUM), checksum(entries))) {
                throw new IllegalArgumentException("it has changed since it was written");
            }
            return of(entries);
        } catch (CommandException e) {
            throw e;
        } catch (RuntimeException e) {
            throw CommandException.failure(
                    "Cannot use " + file + ": " + e.getMessage()
                            + ". The journal still holds the rows: give its directory as the input of a new run.",
                    e);
        }
    }

    private static StoredJob of(Map<String, String> entries) {
        Job job = Job.of(Scope.under(JOB, entries));
        Map<String, Shape> shapes = new LinkedHashMap<>();
        for (String source : job.sources().keySet()) {
            String time = entries.getOrDefault(TIME + source, USUAL_TIME);
            shapes.put(
                    source,
                    new Shape(
                            schema(entries, source),
                            time.isEmpty() ? null : time,
                            entries.containsKey(ENDLESS + source)));
        }
        return new StoredJob(job, shapes, entries.containsKey(AMENDED));
    }

    private static Schema schema(Map<String, String> entries, String source) {
        Schema.Builder schema = Schema.builder();
        for (int number = 1; entries.containsKey(COLUMN + Job.numbered(source, number)); number++) {
            String column = requireNonNull(entries.get(COLUMN + Job.numbered(source, number)));
            int space = column.lastIndexOf(' ');
            schema.column(column.substring(0, space), ColumnType.parse(column.substring(space + 1)));
        }
        return schema.build();
    }

    private static String checksum(Map<String, String> sortedEntries) {
        CRC32C crc = new CRC32C();
        sortedEntries.forEach(
                (name, value) -> crc.update((name + '\0' + value + '\0').getBytes(StandardCharsets.UTF_8)));
        return Long.toHexString(crc.getValue());
    }
}
