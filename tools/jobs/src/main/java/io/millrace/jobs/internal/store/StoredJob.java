package io.millrace.jobs.internal.store;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.query.SourceShape;
import io.millrace.jobs.internal.text.SpecReader;
import io.millrace.jobs.internal.text.SpecWriter;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * A job and the columns that its sources were found to have, as stored beside the journal. The file is Java properties in UTF-8, sorted:
 *
 * <pre>
 * millrace-job=2            the magic, and the version
 * crc32c=...                of all the other names and values
 * job.KEY=VALUE             each of the {@link StoredSettings} of the job; several values are KEY.1, KEY.2 and so on
 * source.NAME.KEY=VALUE     likewise for each source, and for each query and output
 * shape.NAME.column.N=NAME=TYPE   each column of a source
 * shape.NAME.time=NAME      the column of its event time, if it has one
 * shape.NAME.endless=true   if its rows may never end
 * shape.NAME.gained.N=NAME     each column that an upgrade has added
 * job.amended=true          if a change since the first start may make a replay differ from what was written
 * </pre>
 */
public record StoredJob(JobDefinition job, Map<String, SourceShape> shapes, boolean amended) {
    static final Setting COLUMN = new Setting("column");
    static final Setting ENDLESS = new Setting("endless");
    private static final Setting GAINED = new Setting("gained");
    static final Setting AMENDED = new Setting("amended");

    private static final String MAGIC = "millrace-job";
    private static final int VERSION = 2;
    private static final String CHECKSUM = "crc32c";

    public SourceShape shape(String source) {
        return requireNonNull(shapes.get(source));
    }

    String text() throws IOException {
        Map<StoredSettings.Section, SettingTexts> sections = StoredSettings.of(job);
        sections.merge(
                StoredSettings.JOB,
                SettingTexts.NONE.with(AMENDED, amended ? Boolean.TRUE : null),
                SettingTexts::overriddenBy);
        shapes.forEach((source, shape) -> sections.put(
                new StoredSettings.Section("shape", source),
                SettingTexts.NONE
                        .with(COLUMN, SpecWriter.of(shape.schema()))
                        .with(ReadOption.TIME, shape.timeColumn())
                        .with(ENDLESS, shape.endless())
                        .with(GAINED, shape.gained())));
        Map<String, String> entries = new TreeMap<>(Map.of(MAGIC, Integer.toString(VERSION)));
        sections.forEach((section, texts) -> texts.byKey().forEach((key, values) -> {
            for (int i = 0; i < values.size(); i++) {
                entries.put(prefix(section) + key + (values.size() == 1 ? "" : "." + (i + 1)), values.get(i));
            }
        }));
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

    private static String prefix(StoredSettings.Section section) {
        return section.kind() + "." + (section.name().isEmpty() ? "" : section.name() + ".");
    }

    static StoredJob read(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        int version;
        try {
            Properties properties = new Properties();
            properties.load(new StringReader(text));
            NavigableMap<String, String> entries = new TreeMap<>();
            properties.stringPropertyNames().forEach(name -> entries.put(name, properties.getProperty(name)));
            version = Integer.parseInt(requireNonNull(entries.get(MAGIC), "it is no job file"));
            if (version <= VERSION) {
                if (!Objects.equals(entries.remove(CHECKSUM), checksum(entries))) {
                    throw new IllegalArgumentException("it has changed since it was written");
                }
                return of(version == 1 ? new Version1(entries)::section : section -> section(entries, prefix(section)));
            }
        } catch (RuntimeException e) {
            throw new MillraceException(
                    Message.of(
                            "Cannot use {}: {}. The journal still holds the rows: give its directory as the input of a new run.",
                            file,
                            e),
                    e);
        }
        throw new MillraceException(file + " is a job of version " + version
                + ", and this Millrace reads up to version " + VERSION + ". Use a newer Millrace.");
    }

    private static SettingTexts section(NavigableMap<String, String> entries, String prefix) {
        Map<String, List<String>> byKey = new HashMap<>();
        entries.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
                // So that KEY.10 follows KEY.9.
                .sorted(Comparator.comparingInt(entry -> entry.getKey().length()))
                .forEach(entry -> byKey.computeIfAbsent(
                                entry.getKey().substring(prefix.length()).split("\\.", -1)[0], key -> new ArrayList<>())
                        .add(entry.getValue()));
        return new SettingTexts(byKey);
    }

    private static StoredJob of(Function<StoredSettings.Section, SettingTexts> sections) {
        JobDefinition job = StoredSettings.read(sections);
        Map<String, SourceShape> shapes = new LinkedHashMap<>();
        for (String source : job.sources().keySet()) {
            SettingTexts shape = sections.apply(new StoredSettings.Section("shape", source));
            shapes.put(
                    source,
                    new SourceShape(
                            SpecReader.schema(shape.all(COLUMN)),
                            shape.text(ReadOption.TIME),
                            shape.isOn(ENDLESS),
                            shape.all(GAINED)));
        }
        return new StoredJob(job, shapes, sections.apply(StoredSettings.JOB).isOn(AMENDED));
    }

    private static String checksum(Map<String, String> sortedEntries) {
        CRC32C crc = new CRC32C();
        sortedEntries.forEach(
                (name, value) -> crc.update((name + '\0' + value + '\0').getBytes(StandardCharsets.UTF_8)));
        return Long.toHexString(crc.getValue());
    }
}
