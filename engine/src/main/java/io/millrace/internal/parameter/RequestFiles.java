package io.millrace.internal.parameter;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * The files of one request to set parameters, in the folder {@code requests} of a run's directory.
 *
 * <p>The sender writes {@code ID.request}. The job renames that to {@code ID.taken}, journals the change, writes {@code ID.reply} and deletes
 * {@code ID.taken}. A sender that gives up deletes {@code ID.request}. Either that or the rename succeeds, so both sides know whether the request counts.
 * Each file is Java properties in UTF-8, and is renamed into place. None outlasts the next start of the job, so they have no version.
 */
record RequestFiles(Path folder, String id) {
    static final String FOLDER = "requests";
    static final String REQUEST = ".request";

    // A reply has one of these: the number of the journal entry, what is wrong with the request, or why the job could
    // not take it.
    static final String SEQUENCE = "sequence";
    static final String MISTAKE = "mistake";
    static final String FAILURE = "failure";

    Path request() {
        return folder.resolve(id + REQUEST);
    }

    Path taken() {
        return folder.resolve(id + ".taken");
    }

    Path reply() {
        return folder.resolve(id + ".reply");
    }

    void write(Path file, Map<String, String> entries) throws IOException {
        Properties properties = new Properties();
        entries.forEach(properties::setProperty);
        Path partial = folder.resolve(id + ".partial");
        try {
            try (Writer out = Files.newBufferedWriter(partial)) {
                properties.store(out, null);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    static Map<String, String> read(Path file) throws IOException {
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(file)) {
            properties.load(in);
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }
}
