package io.millrace.internal.state.snapshot;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.millrace.internal.state.ShardedTable;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps a chain of snapshots of some tables, as an engine would. */
final class SnapshotStore implements AutoCloseable {
    final List<SnapshotFile> chain = new ArrayList<>();

    private final Path dir;
    private final List<ShardedTable> tables = new ArrayList<>();
    private int workers;
    private int files;

    SnapshotStore(Path dir, int workers) {
        this.dir = dir;
        this.workers = workers;
    }

    ShardedTable add(String name, SlotShape shape) {
        ShardedTable table = new ShardedTable(name, shape, workers);
        tables.add(table);
        return table;
    }

    synchronized SnapshotWriter newWriter(SnapshotWriter.Space space) throws IOException {
        Path path = dir.resolve(files++ + ".snapshot");
        return new SnapshotWriter(path, FileChannel.open(path, CREATE_NEW, READ, WRITE), space);
    }

    /** Adds the files of each worker, and returns their size. */
    long save(boolean whole) throws IOException {
        return finish(freeze(whole, bytes -> {}, 0));
    }

    /** Begins a copy on each worker, with so many bytes of spare blocks. */
    List<SnapshotCopy> freeze(boolean whole, SnapshotWriter.Space space, long spareBytes) {
        List<SnapshotCopy> copies = new ArrayList<>();
        for (int worker = 0; worker < workers; worker++) {
            SnapshotCopy copy = new SnapshotCopy(
                    number -> newWriter(space), new MemoryBudget(spareBytes).account("blocks"), () -> true);
            for (ShardedTable table : tables) {
                copy.freeze(table.name, table.parts().get(worker), worker, workers, whole);
            }
            copies.add(copy);
        }
        return copies;
    }

    long finish(List<SnapshotCopy> copies) throws IOException {
        long bytes = 0;
        for (SnapshotCopy copy : copies) {
            while (!copy.isCopied()) {
                if (!copy.copySome()) {
                    copy.writeSome();
                }
            }
            for (SnapshotFile file : copy.finish()) {
                chain.add(file);
                bytes += file.bytes();
            }
        }
        return bytes;
    }

    /** Loads the chain into new tables, and checks them against their maps. */
    void restore(int newWorkers) {
        restore(newWorkers, MemoryBudget.unlimited());
    }

    void restore(int newWorkers, MemoryBudget budget) {
        workers = newWorkers;
        Map<String, List<SlotTable>> byName = new HashMap<>();
        for (ShardedTable table : tables) {
            table.reopen(workers, budget);
            byName.put(table.name, table.parts());
        }
        Snapshots.load(chain, byName);
        tables.forEach(ShardedTable::check);
    }

    void compact(int from, int to) throws IOException {
        List<SnapshotFile> merged = chain.subList(from, to);
        try (SnapshotWriter writer = newWriter(wanted -> {})) {
            SnapshotFile file = Snapshots.compact(merged, from == 0, writer);
            merged.clear();
            merged.add(file);
        }
    }

    void dropUnneeded() throws IOException {
        List<SnapshotFile> needed = Snapshots.needed(chain);
        for (SnapshotFile file : chain) {
            if (!needed.contains(file)) {
                Files.delete(file.path());
            }
        }
        chain.retainAll(needed);
    }

    /** Drops and compacts as advised, and returns the advice. */
    int tidy() throws IOException {
        dropUnneeded();
        int from = Snapshots.compactFrom(chain);
        if (from >= 0) {
            compact(from, chain.size());
        }
        return from;
    }

    long chainBytes() {
        return chain.stream().mapToLong(SnapshotFile::bytes).sum();
    }

    @Override
    public void close() {
        tables.forEach(ShardedTable::close);
    }
}
