package io.millrace.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.state.snapshot.RocksFiles;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.snapshot.SnapshotWriter;
import io.millrace.internal.state.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes snapshots and manifests through a {@link Disk}, and fails rather than use the reserved free space. Any thread may use it. */
public record SnapshotDisk(Disk disk, long reserveBytes) {
    SnapshotWriter create(Path file) throws IOException {
        return new SnapshotWriter(file, disk.create(file), bytes -> requireSpace(file, bytes));
    }

    /** Merges a chain of snapshots, or its newer part, into one forced file. */
    SnapshotFile merge(List<SnapshotFile> chain, boolean fromBeginning, Path file) throws IOException {
        try (SnapshotWriter out = create(file)) {
            SnapshotFile merged = Snapshots.compact(chain, fromBeginning, out);
            disk.forceFile(file);
            return merged;
        }
    }

    /** Copies files of RocksDB into a directory, and forces the copies. */
    List<SnapshotFile> copy(List<SnapshotFile> files, Path directory) throws IOException {
        List<SnapshotFile> copies = new ArrayList<>();
        for (SnapshotFile file : files) {
            requireSpace(directory, file.bytes());
            SnapshotFile copy = RocksFiles.copy(file, directory);
            disk.forceFile(copy.path());
            copies.add(copy);
        }
        return copies;
    }

    /** Writes a forced manifest. */
    void write(Manifest manifest, Path file) throws IOException {
        disk.write(file, ManifestFormat.encode(manifest));
        disk.forceFile(file);
    }

    /** Renames a file or directory atomically, forcing the parent directory before and after. */
    void rename(Path partial, Path name) throws IOException {
        Path parent = parentOf(name);
        disk.forceDirectory(parent);
        disk.move(partial, name);
        disk.forceDirectory(parent);
    }

    /** Sees to it that a directory exists, and that its name is durable. */
    public void createDirectory(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        disk.forceDirectory(parentOf(directory));
    }

    static Path parentOf(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }

    void requireSpace(Path file, long bytes) throws IOException {
        long usable = disk.usableBytes(parentOf(file));
        if (usable - bytes < reserveBytes) {
            throw new IOException("the disk is nearly full: " + (usable >> 20) + " MiB are free, and "
                    + (reserveBytes >> 20) + " MiB are left in reserve");
        }
    }
}
