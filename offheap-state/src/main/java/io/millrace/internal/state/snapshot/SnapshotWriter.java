package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.table.ChangeTracker;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Writes one snapshot file, on the thread that owns the tables.
 *
 * <p>A table forgets its changes as it is written. If the file is then lost or left out of the chain, the table's next
 * snapshot must be asked for whole.
 */
public final class SnapshotWriter implements AutoCloseable {
    /** A table of up to this size is always written whole, which costs no more and keeps its chain short. */
    private static final long SMALL_TABLE_BYTES = 4096;

    private final Path path;
    private final MappedOutput out;
    private final List<Section> sections = new ArrayList<>();
    private boolean ready = true;
    private boolean allWhole = true;

    /** Is asked before the file grows. */
    @FunctionalInterface
    public interface Space {
        /** Throws if the disk should not take this many bytes more. */
        void require(long bytes) throws IOException;
    }

    /** Takes over a new, empty channel that is open to read and write, and closes it also if this fails. */
    public SnapshotWriter(Path path, FileChannel channel, Space space) throws IOException {
        this.path = path;
        out = new MappedOutput(channel, space);
        try {
            SnapshotFormat.writeHeader(out);
        } catch (IOException | RuntimeException e) {
            try (MappedOutput unfinished = out) {
                throw e;
            }
        }
    }

    /**
     * Adds one worker's part of a table: what changed since it was last saved or loaded, or else all of it.
     *
     * @param whole insists on all of it; the table also chooses that where a delta would save little
     */
    public void table(String name, SlotTable table, int worker, int workers, boolean whole) throws IOException {
        BitSet groups = KeyHash.groupsOf(worker, workers);
        OffHeapTable source = OffHeapTable.of(table);
        SnapshotFormat format = new SnapshotFormat(source.shape());
        ChangeTracker changes = source.changes();
        long liveBytes = format.wholeBytes(source);
        boolean all =
                whole || !changes.areKnown() || 2 * changes.count() >= source.size() || liveBytes <= SMALL_TABLE_BYTES;
        int keyBytes = source.shape().keyBytes();
        Blobs blobs = source.blobs();

        long offset = beginSection().position();
        changes.save(
                all,
                header -> {
                    if (workers > 1 && KeyHash.owner(KeyHash.of(SlotHeader.key(header), keyBytes), workers) != worker) {
                        throw new IllegalStateException("Worker " + worker + " of " + workers + " holds a key of '"
                                + name + "' that belongs to another, so its snapshot could not be restored");
                    }
                    format.writeSlot(out, header, blobs);
                },
                (key, namespace) -> format.writeTombstone(out, key, namespace));
        changes.begin(source.size());
        BitSet wholeGroups = all ? groups : new BitSet();
        endSection(new Section(name, source.shape(), groups, wholeGroups, offset, out.position() - offset, liveBytes));
    }

    /** Whether every table so far was written whole, so that no earlier snapshot of them still counts. */
    public boolean isWhole() {
        return allWhole;
    }

    /** Completes and closes the file. It does not force it to disk. */
    public SnapshotFile finish() throws IOException {
        beginSection();
        ByteBuffer directory = SnapshotFormat.encodeDirectory(sections, out.endBlocks());
        SnapshotFile file =
                new SnapshotFile(path, out.position() + directory.remaining(), SnapshotFormat.checksum(directory));
        out.endFile(directory);
        close();
        return file;
    }

    /** Closes the file, finished or not; a second call does nothing. */
    @Override
    public void close() throws IOException {
        ready = false;
        out.close();
    }

    MappedOutput beginSection() {
        if (!ready) {
            throw new IllegalStateException("The snapshot " + path + " was closed, or a write to it has failed");
        }
        ready = false;
        return out;
    }

    void endSection(Section section) {
        sections.add(section);
        allWhole &= section.wholeGroups().equals(section.groups());
        ready = true;
    }
}
