package io.millrace.connectors.internal.sink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A path in which each {@code {date}} stands for a day, spelled as in 2025-01-06. */
public record DatePattern(Path path) {
    private static final String DATE = "{date}";
    private static final Pattern SPELLED = Pattern.compile("(?=(\\d{4}-\\d\\d-\\d\\d))");

    public static boolean isPattern(Path path) {
        return path.toString().contains(DATE);
    }

    public Path on(LocalDate day) {
        return path.getFileSystem().getPath(path.toString().replace(DATE, day.toString()));
    }

    /** The days whose files exist, in order. */
    public SortedSet<LocalDate> existingDays() throws IOException {
        Path folder = path.toAbsolutePath();
        while (isPattern(folder)) {
            folder = Objects.requireNonNull(folder.getParent());
        }
        if (!Files.isDirectory(folder)) {
            return new TreeSet<>();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.flatMap(entry -> daysIn(entry.getFileName()))
                    .filter(day -> Files.exists(on(day)))
                    .collect(Collectors.toCollection(TreeSet::new));
        }
    }

    /** The days that a path spells. */
    static Stream<LocalDate> daysIn(Path path) {
        return SPELLED.matcher(path.toString()).results().flatMap(match -> {
            try {
                return Stream.of(LocalDate.parse(match.group(1)));
            } catch (DateTimeParseException notADay) {
                return Stream.empty();
            }
        });
    }
}
