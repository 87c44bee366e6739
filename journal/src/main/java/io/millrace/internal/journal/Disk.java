package io.millrace.internal.journal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** The file operations that durability depends on. A test overrides them to fail one, or to fake a full disk. Any thread may call it. */
public interface Disk {
    /** The file system itself. */
    Disk REAL = new Disk() {};

    // Opening a channel with these sets, and not with an array of options, allocates less.
    Set<StandardOpenOption> TO_READ = Set.of(READ);
    Set<StandardOpenOption> TO_WRITE = Set.of(WRITE);

    /** Creates or empties a file, and opens it for reading and writing. */
    default FileChannel create(Path file) throws IOException {
        return FileChannel.open(file, CREATE, TRUNCATE_EXISTING, READ, WRITE);
    }

    /** Creates or replaces a small file, without forcing it. */
    default void write(Path file, byte[] content) throws IOException {
        Files.write(file, content);
    }

    /** Forces a file's content to the device, including what was written through a mapping. */
    default void forceFile(Path file) throws IOException {
        force(file, TO_WRITE);
    }

    /** Forces a directory's list of names to the device. */
    default void forceDirectory(Path directory) throws IOException {
        force(directory, TO_READ);
    }

    /** The space that this process may still use on the file system that holds a directory. */
    default long usableBytes(Path directory) throws IOException {
        // One system call, where Files.getFileStore would parse the mount table; but it gives 0 for any error.
        long usableBytes = directory.toFile().getUsableSpace();
        if (usableBytes == 0 && !Files.exists(directory)) {
            throw new NoSuchFileException(directory.toString());
        }
        return usableBytes;
    }

    /** Deletes a file, if it exists. */
    default void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    /** Renames a file atomically, replacing any that has the new name. */
    default void move(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void force(Path path, Set<StandardOpenOption> mode) throws IOException {
        boolean interrupted = Interrupts.suspend();
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        } finally {
            Interrupts.resume(interrupted);
        }
    }
}
