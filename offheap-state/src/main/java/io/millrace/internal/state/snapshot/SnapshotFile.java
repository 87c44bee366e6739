package io.millrace.internal.state.snapshot;

import java.nio.file.Path;

/**
 * What a manifest records of a snapshot file: enough to tell that file from any other.
 *
 * @param checksum the CRC32C of the file's directory, which holds the checksums of all the rest
 */
public record SnapshotFile(Path path, long bytes, int checksum) {}
