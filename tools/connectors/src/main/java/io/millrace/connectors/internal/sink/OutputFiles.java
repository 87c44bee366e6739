package io.millrace.connectors.internal.sink;

import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.spelling.Format;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a job's output files as a set, before any of them is emptied. */
public final class OutputFiles {
    private static final int MAX_LINKS = 40;
    private static final LocalDate ANY_DAY = LocalDate.of(2000, 1, 1);

    private OutputFiles() {}

    /**
     * Makes sure that writing the outputs destroys nothing else. Links are followed. Devices and pipes, such as {@code
     * /dev/null}, may be shared.
     *
     * @param inputs files and directories that the job reads
     * @throws IllegalArgumentException if an output is an input, lies within one, or is another output
     */
    public static void requireDistinct(List<Path> outputs, List<Path> inputs) throws IOException {
        Map<Object, Path> read = new HashMap<>();
        for (Path input : inputs) {
            read.putIfAbsent(identity(input), input);
        }
        Map<Object, Path> written = new HashMap<>();
        List<Path> files = filesOf(outputs, inputs);
        for (Path output : files) {
            Path input = read.get(identity(output));
            if (input != null) {
                throw destroys(output, input);
            }
            if (written.put(identity(output), output) != null) {
                throw new IllegalArgumentException(
                        "Two outputs would both go to " + output + ". Give each a file of its own.");
            }
        }
        for (Path output : files) {
            Path input = enclosing(output, read);
            if (input != null) {
                throw new IllegalArgumentException(
                        output + " lies within " + input + ", which must stay as it is. Name a file outside it.");
            }
            Path other = enclosing(output, written);
            if (other != null) {
                throw new IllegalArgumentException(
                        output + " lies within the output " + other + ". Name a file outside it.");
            }
        }
        for (Path input : inputs) {
            Path output = enclosing(input, written);
            if (output != null) {
                throw destroys(output, input);
            }
        }
    }

    private static IllegalArgumentException destroys(Path output, Path input) {
        return new IllegalArgumentException(
                "Writing " + output + " would destroy the input " + input + ". Name another file.");
    }

    /** The outputs without devices and pipes. A pattern stands for its files on each day on which it could meet another path. */
    private static List<Path> filesOf(List<Path> outputs, List<Path> inputs) throws IOException {
        Set<LocalDate> days = new TreeSet<>(Set.of(ANY_DAY));
        if (outputs.stream().anyMatch(DatePattern::isPattern)) {
            for (Path path : Stream.concat(outputs.stream(), inputs.stream()).toList()) {
                DatePattern.daysIn(resolve(path)).forEach(days::add);
                if (DatePattern.isPattern(path)) {
                    days.addAll(new DatePattern(path).existingDays());
                }
            }
        }
        List<Path> files = new ArrayList<>();
        for (Path output : outputs) {
            if (DatePattern.isPattern(output)) {
                days.forEach(day -> files.add(new DatePattern(output).on(day)));
            } else if (!Files.exists(output) || Files.isRegularFile(output) || isForParts(output)) {
                files.add(output);
            }
        }
        return files;
    }

    /** What two paths have in common if they lead to the same file, which need not exist yet. */
    private static Object identity(Path path) throws IOException {
        Object key = Files.exists(path)
                ? Files.readAttributes(path, BasicFileAttributes.class).fileKey()
                : null;
        return key == null ? resolve(path) : key;
    }

    /** Which of some paths, by their identities, is a folder above this one. */
    private static @Nullable Path enclosing(Path path, Map<Object, Path> others) throws IOException {
        for (Path folder = resolve(path).getParent(); folder != null; folder = folder.getParent()) {
            Path other = others.get(identity(folder));
            if (other != null) {
                return other;
            }
        }
        return null;
    }

    private static boolean isForParts(Path output) throws IOException {
        return Files.isDirectory(output)
                && (OutputNames.formatOf(output.toString()).equals(Optional.of(Format.PARQUET))
                        || !Part.list(output).isEmpty());
    }

    /** Whether a file or a folder of parts is there and not empty, or for a pattern that of any day. */
    public static boolean holdsAnything(Path output) throws IOException {
        if (DatePattern.isPattern(output)) {
            return !new DatePattern(output).existingDays().isEmpty();
        }
        return Files.isDirectory(output)
                ? !Part.list(output).isEmpty()
                : Files.isRegularFile(output) && Files.size(output) > 0;
    }

    /** Refuses a folder in which parts would be mixed with other files. */
    public static void requireOnlyParts(Path folder) throws IOException {
        Optional<String> stranger = Part.strangerIn(folder);
        if (stranger.isPresent()) {
            String words =
                    "Cannot write {}: it is a folder, and holds {}, which Millrace did not write. Name another output.";
            throw new OutputException(Message.of(words, folder, stranger.get()), null);
        }
    }

    /** Makes sure that each output can be opened, without creating or changing any. */
    public static void requireWritable(List<Path> outputs) throws IOException {
        for (Path output : outputs) {
            if (isForParts(output)) {
                requireOnlyParts(output);
                continue;
            }
            IOException obstacle = obstacle(output);
            if (obstacle != null) {
                throw OutputException.opening(output, obstacle);
            }
        }
    }

    private static @Nullable IOException obstacle(Path output) throws IOException {
        if (Files.isDirectory(output)) {
            return new IOException("it is a directory");
        }
        if (Files.exists(output)) {
            return Files.isWritable(output) ? null : new AccessDeniedException(output.toString());
        }
        Path directory = resolve(output).getParent();
        // A pattern's folders are made as they are needed.
        while (DatePattern.isPattern(output) && directory != null && !Files.exists(directory)) {
            directory = directory.getParent();
        }
        if (directory == null || !Files.isDirectory(directory)) {
            return new NoSuchFileException(output.toString());
        }
        return Files.isWritable(directory) ? null : new AccessDeniedException(output.toString());
    }

    /** The real path of a file that need not exist yet. */
    public static Path resolve(Path path) throws IOException {
        Path target = path.toAbsolutePath();
        if (Files.isRegularFile(target) || Files.isDirectory(target)) {
            try {
                return target.toRealPath();
            } catch (AccessDeniedException | NoSuchFileException e) {
                // What the shell opened as stdin or stdout may be deleted, or in a directory that this user cannot
                // enter.
                return target;
            }
        }
        for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(target); links++) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        Path parent = target.getParent();
        return parent == null || Files.isSymbolicLink(target)
                ? target
                : resolve(parent).resolve(target.getFileName()).normalize();
    }
}
