package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.NativeBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.CloseHelper;

/**
 * The files of a {@link SnapshotCopy}. A section must be in one piece, while the blocks of several tables come in any order. So each
 * table that fills a block has a file of its own, and the smaller ones follow in the first. One thread at a time uses it.
 */
final class CopyFiles implements AutoCloseable {
    private final SnapshotCopy.Files files;
    private final Map<TableCopy, Open> large = new LinkedHashMap<>();
    private final List<SnapshotWriter> writers = new ArrayList<>();

    private record Open(SnapshotWriter writer, MappedOutput out, long offset) {
        static Open sectionOf(SnapshotWriter writer) {
            MappedOutput out = writer.beginSection();
            return new Open(writer, out, out.position());
        }

        void end(TableCopy table) throws IOException {
            writer.endSection(table.endSection(out, offset));
        }
    }

    CopyFiles(SnapshotCopy.Files files) {
        this.files = files;
    }

    void append(TableCopy table, NativeBuffer block) throws IOException {
        Open open = large.get(table);
        if (open == null) {
            open = Open.sectionOf(create());
            large.put(table, open);
        }
        open.out().putWords(block.address(), block.capacity());
    }

    /** Adds what is left of each table, and completes the files. */
    List<SnapshotFile> finish(List<TableCopy> tables) throws IOException {
        for (Map.Entry<TableCopy, Open> entry : large.entrySet()) {
            entry.getValue().end(entry.getKey());
        }
        for (TableCopy table : tables) {
            if (!large.containsKey(table)) {
                Open.sectionOf(writers.isEmpty() ? create() : writers.get(0)).end(table);
            }
        }
        List<SnapshotFile> finished = new ArrayList<>();
        for (SnapshotWriter writer : writers) {
            finished.add(writer.finish());
        }
        return finished;
    }

    private SnapshotWriter create() throws IOException {
        SnapshotWriter writer = files.create(writers.size());
        writers.add(writer);
        return writer;
    }

    /** Closes the files, finished or not. */
    @Override
    public void close() {
        CloseHelper.quietCloseAll(writers);
    }
}
