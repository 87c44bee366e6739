package io.millrace.connectors.internal.sink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One file of a folder of parts. Its name says which results it has: from the one numbered {@code first}, to before {@code end}. */
public record Part(long first, long end) {
    private static final Pattern NAME = Pattern.compile("part-(\\d{15})-(\\d{15})\\.parquet");

    public Path in(Path folder) {
        return folder.resolve(String.format(Locale.ROOT, "part-%015d-%015d.parquet", first, end));
    }

    /** The parts of a folder, in the order of their results. */
    public static List<Part> list(Path folder) throws IOException {
        return names(folder).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> new Part(Long.parseLong(name.group(1)), Long.parseLong(name.group(2))))
                .toList();
    }

    /** A file in the folder that is no part, and that a reader of the folder would take for one. */
    public static Optional<String> strangerIn(Path folder) throws IOException {
        return names(folder).stream()
                .filter(name -> !name.startsWith(".")
                        && !name.startsWith("_")
                        && !NAME.matcher(name).matches())
                .findFirst();
    }

    private static List<String> names(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
