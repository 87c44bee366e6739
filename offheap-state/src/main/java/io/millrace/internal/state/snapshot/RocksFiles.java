package io.millrace.internal.state.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.CRC32C;

/**
 * Names, copies and verifies RocksDB's files in a checkpoint, where each is called {@code NUMBER-NAME.rocksdb}: the number of the
 * checkpoint that first held it, and RocksDB's own name for it. The checksum is the CRC32C of the whole file. Nothing here needs
 * RocksDB's jar.
 */
public final class RocksFiles {
    public static final String SUFFIX = ".rocksdb";

    private static final int BLOCK_BYTES = 64 << 10;

    private RocksFiles() {}

    public static boolean isOne(SnapshotFile file) {
        return file.path().getFileName().toString().endsWith(SUFFIX);
    }

    /** Copies a file into another directory under its own name, and throws if it is damaged. */
    public static SnapshotFile copy(SnapshotFile file, Path directory) throws IOException {
        verify(file);
        Path copy = Files.copy(
                file.path(), directory.resolve(file.path().getFileName()), StandardCopyOption.REPLACE_EXISTING);
        return new SnapshotFile(copy, file.bytes(), file.checksum());
    }

    public static String nameInDatabase(SnapshotFile file) {
        String name = file.path().getFileName().toString();
        return name.substring(name.indexOf('-') + 1, name.length() - SUFFIX.length());
    }

    /** Only these never change, and so can be shared. */
    public static boolean isSorted(String nameInDatabase) {
        return nameInDatabase.endsWith(".sst");
    }

    public static void linkOrCopy(Path from, Path to) throws IOException {
        try {
            Files.createLink(to, from);
        } catch (FileSystemException | UnsupportedOperationException noLinksHere) {
            Files.copy(from, to);
        }
    }

    public static SnapshotFile describe(Path path) throws IOException {
        CRC32C crc = new CRC32C();
        long bytes = 0;
        byte[] block = new byte[BLOCK_BYTES];
        try (InputStream in = Files.newInputStream(path)) {
            for (int read; (read = in.read(block)) >= 0; bytes += read) {
                crc.update(block, 0, read);
            }
        }
        return new SnapshotFile(path, bytes, (int) crc.getValue());
    }

    public static void verify(SnapshotFile file) {
        SnapshotFile found;
        try {
            found = describe(file.path());
        } catch (IOException e) {
            throw SnapshotException.unreadable(file.path(), e);
        }
        if (found.bytes() != file.bytes()) {
            throw new SnapshotException(
                    file.path(),
                    "is damaged, or is another file: it has " + found.bytes() + " bytes, not " + file.bytes());
        }
        if (found.checksum() != file.checksum()) {
            throw new SnapshotException(file.path(), "is damaged: it fails its checksum");
        }
    }
}
