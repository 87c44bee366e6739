package io.millrace.cli;

import io.millrace.connectors.RowOutput;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How Kafka's clients are set up. It is no part of a job, so it is never stored, and may differ when one resumes. */
final class KafkaOptions {
    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "Properties for Kafka's clients, such as security settings. They are never shown or stored.")
    private @Nullable Path file;

    @Option(
            names = "--kafka-append",
            description = "Resume though the output topic lacks the results so far, or holds others, and write on.")
    private boolean appends;

    private @Nullable Map<String, String> properties;

    RowOutput output(String address, BiFunction<String, Map<String, String>, RowOutput> delivery) {
        try {
            RowOutput topic = delivery.apply(address, properties());
            return appends ? topic.appending() : topic;
        } catch (IllegalArgumentException e) {
            throw CommandException.usage(e);
        }
    }

    /** Refuses a file that cannot be read, even if no topic needs it. */
    void check() {
        properties();
    }

    /** The file is read once, so that it may be a pipe from a store of secrets. */
    Map<String, String> properties() {
        if (properties == null) {
            properties = file == null ? Map.of() : read(file);
        }
        return properties;
    }

    private static Map<String, String> read(Path file) {
        Properties found = new Properties();
        try (Reader text = Files.newBufferedReader(file)) {
            found.load(text);
        } catch (IOException | IllegalArgumentException e) {
            throw CommandException.failure("Cannot read the file of --kafka-config ("
                    + (Files.exists(file) ? "it is unreadable or malformed" : "there is no such file")
                    + "). Give the path of a readable file of Java properties in UTF-8.");
        }
        return found.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, found::getProperty));
    }
}
