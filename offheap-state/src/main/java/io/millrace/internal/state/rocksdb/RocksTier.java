package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.snapshot.RocksFiles;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The RocksDB state backend: one database behind all the tables of an engine. Tables are made before any is used, and closed before
 * the tier is. One thread at a time takes checkpoints, beside those that use the tables.
 *
 * <p>Half of the budget is RocksDB's. The other half is native memory for the operators, and the tables' caches are
 * emptied at half of that: the rest is for what grows in steps, or cannot leave memory.
 */
public final class RocksTier implements AutoCloseable {
    /** Below this, RocksDB's fixed costs would pass its half. */
    public static final long LEAST_BUDGET_BYTES = 8 << 20;

    private final WorkDirectory directory;
    private final RocksDatabase database;
    private final MemoryBudget budget;

    /**
     * Advances with each checkpoint. Workers share the database and reach a barrier at different moments, so one that has
     * saved its tables must not write again until the checkpoint has been cut.
     */
    private final Phaser cuts = new Phaser(1);

    private final Map<String, TableSummary> summaries = new HashMap<>();
    private final Map<String, TableSummary> savedSummaries = new HashMap<>();

    /** The files of the last checkpoint that the next may share, by their names in the database. */
    private Map<String, SnapshotFile> shared = new HashMap<>();

    private int tables;
    private UnaryOperator<String> storedName = name -> name;
    private CacheLimits share;

    /**
     * Where and how a tier is kept.
     *
     * @param directory is emptied, used and removed; null for a temporary one. Restored files that lie beside it are
     *     linked, and others copied
     * @param cacheSlots a further bound on each table's cache
     */
    public record Setup(@Nullable Path directory, long budgetBytes, long cacheSlots) {}

    /**
     * The files of a checkpoint.
     *
     * @param shared those that the checkpoint before has too
     * @param added those that the checkpoint before did not have, which are yet to be forced
     */
    public record Cut(List<SnapshotFile> shared, List<SnapshotFile> added) {}

    private RocksTier(WorkDirectory directory, Setup setup, List<SnapshotFile> files) throws IOException {
        this.directory = directory;

        budget = new MemoryBudget(setup.budgetBytes() / 2);
        share = new CacheLimits(0, setup.cacheSlots());
        Path path = Files.createDirectory(directory.path().resolve("database"));
        for (SnapshotFile file : files) {
            Path beside = file.path().resolveSibling(directory.path().getFileName());
            restore(file, path, setup.directory() != null && directory.path().equals(beside));
        }
        database = new RocksDatabase(path, setup.budgetBytes() / 2);
    }

    /**
     * Opens a database with the state of a checkpoint's files, which may be none.
     *
     * @throws SnapshotException if one of them is damaged
     */
    public static RocksTier open(Setup setup, List<SnapshotFile> files) {
        RocksLibrary.load();
        Path chosen = setup.directory();
        try {
            WorkDirectory directory = chosen == null
                    ? WorkDirectory.temporary(WorkDirectory.systemTemporary())
                    : WorkDirectory.at(chosen);
            try {
                return new RocksTier(directory, setup, files);
            } catch (IOException | RuntimeException e) {
                directory.close();
                throw e;
            }
        } catch (IOException e) {
            throw TierException.in(chosen == null ? WorkDirectory.systemTemporary() : chosen, e);
        }
    }

    private void restore(SnapshotFile file, Path into, boolean link) throws IOException {
        RocksFiles.verify(file);
        String name = RocksFiles.nameInDatabase(file);
        try {
            if (link && RocksFiles.isSorted(name)) {
                RocksFiles.linkOrCopy(file.path(), into.resolve(name));
                shared.put(name, file);
            } else {
                Files.copy(file.path(), into.resolve(name));
            }
        } catch (NoSuchFileException e) {
            // A running engine has just removed the checkpoint that is being replayed from.
            throw new SnapshotException(file.path(), "is missing", e);
        }
    }

    /** The operators' part of the budget. */
    public MemoryBudget budget() {
        return budget;
    }

    /** What the caches, the operators and RocksDB take together. */
    public long usedBytes() {
        return budget.usedBytes() + database.usedBytes();
    }

    /**
     * Makes one worker's part of a table, with whatever the restored checkpoint holds of its keys.
     *
     * @throws SnapshotException if that checkpoint has the table in another shape
     */
    public SlotTable table(
            String name, SlotShape shape, int worker, int workers, MemoryAccount account, CacheGroup group) {
        if (tables == 0) {
            summaries.putAll(database.summaries());
        }
        // A restored checkpoint lacks a table that its operator gained in a later version.
        TableSummary whole =
                summaries.computeIfAbsent(storedName.apply(name), absent -> new TableSummary(unusedNumber(), shape));
        if (!whole.shape.equals(shape)) {
            throw new SnapshotException(
                    "RocksDB holds '" + name + "' as " + whole.shape + ", but this job has " + shape);
        }
        BitSet groups = KeyHash.groupsOf(worker, workers);
        TableSummary part = new TableSummary(whole.number, shape);
        part.add(whole, groups);
        TieredTable table = new TieredTable(this, name, part, groups, account, group);
        group.add(table);
        share = new CacheLimits(budget.limitBytes() / 2 / ++tables, share.slots());
        return table;
    }

    /** The next number that no table has, here or in the restored checkpoint. */
    private int unusedNumber() {
        return 1
                + summaries.values().stream()
                        .mapToInt(summary -> summary.number)
                        .max()
                        .orElse(0);
    }

    /**
     * Takes RocksDB's own checkpoint, once every table has been {@linkplain CacheGroup#save saved}, and lets them write
     * again. It does not force the files.
     *
     * @param prefix the start of each new file's path: a directory, and a name without a dash
     * @param whole says that no file of the checkpoint before may be shared
     */
    public Cut cut(Path prefix, boolean whole) throws IOException {
        if (cuts.isTerminated()) {
            throw new IllegalStateException("A checkpoint has been given up, so no other can follow");
        }
        Path taken = directory.path().resolve("checkpoint");
        try {
            synchronized (savedSummaries) {
                savedSummaries.forEach((name, summary) -> database.put(TableSummary.key(name), summary.encode()));
                savedSummaries.clear();
            }
            database.checkpoint(taken);
        } finally {
            cuts.arrive();
        }
        Cut cut = keep(taken, prefix, whole);
        WorkDirectory.delete(taken);
        return cut;
    }

    private Cut keep(Path taken, Path prefix, boolean whole) throws IOException {
        Cut cut = new Cut(new ArrayList<>(), new ArrayList<>());
        Map<String, SnapshotFile> nowShared = new HashMap<>();
        for (String name : neededNames(taken)) {
            SnapshotFile file = shared.get(name);
            if (file != null && whole) {
                // The database's file is the same one, so a new checksum must not vouch for its damage.
                RocksFiles.verify(new SnapshotFile(taken.resolve(name), file.bytes(), file.checksum()));
            }
            if (file == null || whole) {
                Path path = prefix.resolveSibling(prefix.getFileName() + "-" + name + RocksFiles.SUFFIX);
                Files.deleteIfExists(path);
                RocksFiles.linkOrCopy(taken.resolve(name), path);
                file = RocksFiles.describe(path);
                cut.added().add(file);
            } else {
                cut.shared().add(file);
            }
            if (RocksFiles.isSorted(name)) {
                nowShared.put(name, file);
            }
        }
        shared = nowShared;
        return cut;
    }

    /** The options are ours to give at each opening, and the log of writes is empty. */
    private static List<String> neededNames(Path taken) throws IOException {
        try (Stream<Path> files = Files.list(taken)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith("OPTIONS") && !name.endsWith(".log"))
                    .sorted()
                    .toList();
        }
    }

    /** Gives up a checkpoint that has failed, and all later ones, so that no table waits for them. */
    public void abandonCheckpoints() {
        cuts.forceTermination();
    }

    RocksDatabase database() {
        return database;
    }

    CacheLimits share() {
        return share;
    }

    RocksSession session(int mostKeyBytes) {
        return database.session(mostKeyBytes);
    }

    /**
     * Records the summary of one worker's part of a table, which has written all its changes, and returns the checkpoint that will
     * hold them.
     */
    int saved(String name, TableSummary part, BitSet groups) {
        synchronized (savedSummaries) {
            savedSummaries
                    .computeIfAbsent(name, absent -> new TableSummary(part.number, part.shape))
                    .add(part, groups);
        }
        return cuts.getPhase();
    }

    void awaitCut(int cut) {
        cuts.awaitAdvance(cut);
    }

    @Override
    public void close() {
        database.close();
        try {
            directory.close();
        } catch (IOException e) {
            throw TierException.in(directory.path(), e);
        }
    }

    /** Says what the restored checkpoint calls each table, before any is made. Later checkpoints have the new names. */
    public void restoreFrom(UnaryOperator<String> storedName) {
        this.storedName = storedName;
    }
}
