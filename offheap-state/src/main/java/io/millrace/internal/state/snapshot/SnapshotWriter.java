package io.millrace.internal.state.snapshot;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes one snapshot file, a section at a time, for a {@link SnapshotCopy} or a merge. One thread at a time uses it. */
public final class SnapshotWriter implements AutoCloseable {

    private final Path path;
    private final MappedOutput out;
    private final List<Section> sections = new ArrayList<>();
    private boolean ready = true;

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

        ready = true;
    }
}
