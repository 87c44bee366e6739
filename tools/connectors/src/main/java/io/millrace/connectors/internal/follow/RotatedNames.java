package io.millrace.connectors.internal.follow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows what logrotate and logging libraries call the older files of {@code feed.csv}: {@code feed.csv.1}, {@code feed-2025-01-06.csv.gz} and the like. */
final class RotatedNames {
    private static final Pattern COMPRESSION = Pattern.compile("\\.(gz|zst)$");

    private RotatedNames() {}

    static boolean isRotationOf(String name, String other) {
        int dot = name.indexOf('.', 1);
        String stem = dot < 0 ? name : name.substring(0, dot);
        String ending = name.substring(stem.length());
        String added = "[._-](?:\\d[\\dT._:-]*|old|bak)";
        return !other.equals(name)
                && other.startsWith(stem)
                && COMPRESSION
                        .matcher(other)
                        .replaceFirst("")
                        .matches(Pattern.quote(name) + "(?:" + added + ")?|" + Pattern.quote(stem) + added
                                + Pattern.quote(ending));
    }

    /** Whether two names differ only in their numbers and their compression. */
    static boolean areAlike(String one, String other) {
        return shapeOf(one).equals(shapeOf(other));
    }

    private static String shapeOf(String name) {
        return COMPRESSION.matcher(name).replaceFirst("").replaceAll("\\d+", "0");
    }

    /** The files beside one that may be its older selves, oldest first. */
    static List<Path> beside(Path file) throws IOException {
        String name = String.valueOf(file.getFileName());
        try (Stream<Path> all = Files.list(file.toAbsolutePath().resolveSibling(""))) {
            return all.map(other -> String.valueOf(other.getFileName()))
                    .filter(other -> isRotationOf(name, other))
                    .map(file::resolveSibling)
                    .sorted(Comparator.comparingLong(other -> other.toFile().lastModified()))
                    .toList();
        } catch (NoSuchFileException gone) {
            return List.of();
        }
    }
}
