package io.millrace.internal.state.snapshot;

import java.nio.file.Path;

/**
 * Identifies a snapshot file in a checkpoint's manifest.
 *
 * @param checksum the CRC32C of the file's directory, which holds the checksums of all the rest
 */
public record SnapshotFile(Path path, long bytes, int checksum) {}
