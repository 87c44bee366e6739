package io.millrace.internal.backup;

import static java.util.Objects.requireNonNull;

import io.millrace.error.MillraceException;
import io.millrace.extension.BackupStore;
import io.millrace.internal.journal.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps objects as files. Each is written once from start to end and then renamed, which even a mount of HDFS allows. */
record FolderStore(Path root) implements BackupStore {
    static final String DRAFT_SUFFIX = ".partial";

    @Override
    public void put(String name, byte[] content) throws IOException {
        Path file = root.resolve(name);
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
            Disk.REAL.forceDirectory(root);
            Disk.REAL.forceDirectory(requireNonNull(root.getParent()));
        }
        replace(file, content);
    }

    /** Writes a file durably, and whole or not at all. */
    static void replace(Path file, byte[] content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + DRAFT_SUFFIX);
        try (FileChannel out = Disk.REAL.create(draft)) {
            for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
                out.write(rest);
            }
            out.force(true);
        }
        Disk.REAL.move(draft, file);
        Disk.REAL.forceDirectory(requireNonNull(file.toAbsolutePath().getParent()));
    }

    @Override
    public Optional<byte[]> get(String name) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(root.resolve(name)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public Map<String, Long> list(String folder) throws IOException {
        if (Files.isRegularFile(root)) {
            throw new MillraceException("it is a file. Name a folder");
        }
        Map<String, Long> lengths = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(root.resolve(folder))) {
            files.forEach(file ->
                    lengths.put(folder + "/" + file.getFileName(), file.toFile().length()));
        } catch (NoSuchFileException e) {
            return Map.of();
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return lengths;
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(root.resolve(name));
    }
}
