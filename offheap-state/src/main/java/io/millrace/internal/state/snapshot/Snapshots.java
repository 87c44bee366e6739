package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Loads, verifies and compacts <em>chains</em>: lists of snapshot files, oldest first, which may have been written on different
 * numbers of workers. Any thread may call it. Each method throws {@link SnapshotException} at a fault in what it reads.
 */
public final class Snapshots {
    private Snapshots() {}

    /**
     * Fills empty tables, which then count as unchanged, and checks every byte of the chain. No other thread may be
     * using the tables. After a failure they hold a part of the state, and are fit only to be closed.
     *
     * @param tables for each name, that table on each worker; one that the chain does not hold stays empty
     * @throws BudgetExceededException if the state does not fit
     */
    public static void load(List<SnapshotFile> oldestFirst, Map<String, List<SlotTable>> tables) {
        load(oldestFirst, tables, name -> false);
    }

    /** Like {@link #load(List, Map)}, for a chain with some tables that are no longer wanted. The next snapshot must then be whole. */
    public static void load(
            List<SnapshotFile> oldestFirst, Map<String, List<SlotTable>> tables, Predicate<String> dropped) {
        List<OffHeapTable> all = tables.values().stream()
                .flatMap(List::stream)
                .map(OffHeapTable::of)
                .toList();
        if (all.stream().anyMatch(table -> table.size() > 0)) {
            throw new IllegalArgumentException("A snapshot can be loaded only into empty tables");
        }
        SnapshotChain chain = new SnapshotChain(oldestFirst);
        List<TableLoader> loaders = new ArrayList<>();
        for (LayeredTable source : chain.tables()) {
            if (dropped.test(source.name)) {
                continue;
            }
            List<SlotTable> parts = tables.getOrDefault(source.name, List.of());
            if (parts.isEmpty()) {
                throw new SnapshotException(
                        source.newestFile, "holds the state of '" + source.name + "', which this job lacks");
            }
            loaders.add(new TableLoader(source, parts));
        }
        all.forEach(table -> table.changes().forget());
        MemoryAccount scratch = scratch();
        loaders.forEach(loader -> loader.load(scratch));
        chain.verifyRest();
        all.forEach(table -> table.changes().begin(table.size()));
    }

    /** Checks every byte of a file. */
    public static void verify(SnapshotFile file) {
        if (RocksFiles.isOne(file)) {
            RocksFiles.verify(file);
        } else {
            new SnapshotReader(file).verifyRest();
        }
    }

    /** The chain without the files that add nothing to it. Only directories are read. */
    public static List<SnapshotFile> needed(List<SnapshotFile> oldestFirst) {
        return new SnapshotChain(oldestFirst).needed();
    }

    /**
     * The index from which the chain should now be merged into one file, or -1. Following it keeps the needed files to
     * 16 for any key, and their size to about twice the state's. Only directories are read.
     */
    public static int compactFrom(List<SnapshotFile> oldestFirst) {
        return new SnapshotChain(oldestFirst).compactFrom();
    }

    /**
     * Merges consecutive files of a chain into one that can take their place, and finishes it. The native memory that
     * it takes, outside any budget, follows the number of keys in the deltas.
     *
     * @param fromBeginning says that nothing precedes these files, so that a delta without its base is a fault
     */
    public static SnapshotFile compact(List<SnapshotFile> oldestFirst, boolean fromBeginning, SnapshotWriter out)
            throws IOException {
        MemoryAccount scratch = scratch();
        for (LayeredTable table : new SnapshotChain(oldestFirst).tables()) {
            if (fromBeginning) {
                table.requireBase();
            }
            new TableMerger(table, scratch).writeTo(out);
        }
        return out.finish();
    }

    private static MemoryAccount scratch() {
        return MemoryBudget.unlimited().account("snapshots");
    }
}
