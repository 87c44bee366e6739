package io.millrace.internal.journal.repair;

import io.millrace.internal.journal.Disk;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The folder where repair keeps the files that it takes out of use, under names that no reader looks for. It never replaces a file
 * that it kept before.
 */
public final class SetAsideFolder {
    private static final String FOLDER = "set-aside";

    private SetAsideFolder() {}

    /** Where the files of a directory are kept. */
    public static Path folder(Path directory) {
        return directory.resolve(FOLDER);
    }

    /** Moves a file there durably, and returns its new path. */
    public static Path move(Path file, Disk disk) throws IOException {
        return move(file, file.resolveSibling(FOLDER), disk);
    }

    /** Likewise, for a file or directory beside which no folder may lie. */
    public static Path move(Path file, Path folder, Disk disk) throws IOException {
        Path kept = freePath(file, folder);
        disk.move(file, kept);
        forceNames(file, folder, disk);
        return kept;
    }

    /** Keeps a file that is about to be replaced, and leaves it in place meanwhile. */
    static Path keep(Path file, Disk disk) throws IOException {
        Path folder = file.resolveSibling(FOLDER);
        Path kept = freePath(file, folder);
        try {
            Files.createLink(kept, file);
        } catch (UnsupportedOperationException | FileSystemException noLinksHere) {
            Files.copy(file, kept);
        }
        disk.forceFile(kept);
        forceNames(file, folder, disk);
        return kept;
    }

    private static Path freePath(Path file, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (int copy = 1; ; copy++) {
            Path path = folder.resolve(file.getFileName() + "." + copy);
            if (Files.notExists(path)) {
                return path;
            }
        }
    }

    private static void forceNames(Path file, Path folder, Disk disk) throws IOException {
        disk.forceDirectory(folder);
        disk.forceDirectory(file.toAbsolutePath().resolveSibling("."));
    }
}
