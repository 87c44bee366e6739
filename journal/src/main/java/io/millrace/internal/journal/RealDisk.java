package io.millrace.internal.journal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** {@link Disk#REAL}. */
public final class RealDisk implements Disk {
    public static final Set<StandardOpenOption> TO_READ = Set.of(StandardOpenOption.READ);
    private static final Set<StandardOpenOption> TO_WRITE = Set.of(StandardOpenOption.WRITE);

    @Override
    public void forceFile(Path file) throws IOException {
        force(file, TO_WRITE);
    }

    @Override
    public void forceDirectory(Path directory) throws IOException {
        force(directory, TO_READ);
    }

    @Override
    public long usableBytes(Path directory) throws IOException {
        // One system call, where Files.getFileStore would parse the mount table; but it gives 0 for any error.
        long usableBytes = directory.toFile().getUsableSpace();
        if (usableBytes == 0 && !Files.exists(directory)) {
            throw new NoSuchFileException(directory.toString());
        }
        return usableBytes;
    }

    @Override
    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void move(Path from, Path to) throws IOException {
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

    @Override
    public FileChannel create(Path file) throws IOException {
        return FileChannel.open(
                file,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
    }

    @Override
    public void write(Path file, byte[] content) throws IOException {
        Files.write(file, content);
    }
}
