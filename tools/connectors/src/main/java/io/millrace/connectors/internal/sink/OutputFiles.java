package io.millrace.connectors.internal.sink;

import io.millrace.connectors.output.OutputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a job's output files as a set, before any of them is emptied. */
public final class OutputFiles {
    private static final int MAX_LINKS = 40;

    private OutputFiles() {}

    /**
     * Makes sure that writing the outputs destroys nothing else. Links are followed. Devices and pipes, such as {@code
     * /dev/null}, may be shared.
     *
     * @param inputs files and directories that the job reads
     * @throws IllegalArgumentException if an output is an input, lies within one, or is another output
     */
    public static void requireDistinct(List<Path> outputs, List<Path> inputs) throws IOException {
        for (int i = 0; i < outputs.size(); i++) {
            Path output = outputs.get(i);
            if (Files.exists(output) && !Files.isRegularFile(output)) {
                continue;
            }
            for (Path input : inputs) {
                if (isSame(output, input)) {
                    throw new IllegalArgumentException(
                            "Writing " + output + " would destroy the input " + input + ". Name another file.");
                }
                if (resolve(output).startsWith(resolve(input))) {
                    throw new IllegalArgumentException(
                            output + " lies within " + input + ", which must stay as it is. Name a file outside it.");
                }
            }
            for (Path other : outputs.subList(0, i)) {
                if (isSame(output, other)) {
                    throw new IllegalArgumentException(
                            "Two outputs would both go to " + output + ". Give each a file of its own.");
                }
            }
        }
    }

    /** Makes sure that each output can be opened, without creating or changing any. */
    public static void requireWritable(List<Path> outputs) throws IOException {
        for (Path output : outputs) {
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
        if (directory == null || !Files.isDirectory(directory)) {
            return new NoSuchFileException(output.toString());
        }
        return Files.isWritable(directory) ? null : new AccessDeniedException(output.toString());
    }

    private static boolean isSame(Path one, Path other) throws IOException {
        return (Files.exists(one) && Files.exists(other))
                ? Files.isSameFile(one, other)
                : resolve(one).equals(resolve(other));
    }

    /** The real path of a file that need not exist yet. */
    private static Path resolve(Path path) throws IOException {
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
