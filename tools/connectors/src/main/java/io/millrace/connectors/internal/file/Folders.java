package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.sink.OutputFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Changes to folders that survive a loss of power. */
final class Folders {
    private Folders() {}

    static void create(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            create(parentOf(folder));
            Files.createDirectories(folder);
            force(parentOf(folder));
        }
    }

    /** Renames a file in one step, replacing any that has the name. */
    static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        force(parentOf(to));
    }

    static void force(Path fileOrFolder) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }

    static Path parentOf(Path path) {
        return Objects.requireNonNull(path.toAbsolutePath().getParent());
    }

    /** Where an output grows until it is whole: beside it, under a name that pandas, polars and DuckDB pass over. */
    static Path hiddenBeside(Path output) throws IOException {
        Path real = OutputFiles.resolve(output);
        return real.resolveSibling("." + real.getFileName() + ".tmp");
    }
}
