package io.millrace.internal.state.snapshot;

import java.nio.IntBuffer;
import java.util.List;

/**
 * The table of contents of a snapshot file.
 *
 * @param bodyBytes the length of the header and all records
 * @param blockChecksums the CRC32C of each block of the body
 */
record SnapshotDirectory(List<Section> sections, long bodyBytes, IntBuffer blockChecksums) {}
