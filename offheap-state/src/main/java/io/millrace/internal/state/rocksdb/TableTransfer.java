package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.table.KeyHash;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes one checkpoint of RocksDB from some tables of each of two. Those of the first are not copied, and the two share their files. */
public final class TableTransfer {
    private TableTransfer() {}

    /**
     * Some of a checkpoint's tables.
     *
     * @param working where its database is to be opened, as in {@link RocksTier.Setup}
     * @param names the name that each table is to have, or nothing if it is left out
     */
    public record Tables(List<SnapshotFile> files, Path working, Function<String, Optional<String>> names) {
        private RocksTier open(long budgetBytes) {
            return RocksTier.open(new RocksTier.Setup(working, budgetBytes, Long.MAX_VALUE), files);
        }
    }

    /** Returns the checkpoint's files, which are not forced. The prefix is as for {@link RocksTier#cut}. */
    public static List<SnapshotFile> combine(Tables kept, Tables added, long budgetBytes, Path prefix)
            throws IOException {
        try (RocksTier target = kept.open(budgetBytes / 2)) {
            int lastNumber = retain(target.database(), kept.names);
            if (!added.files.isEmpty()) {
                try (RocksTier source = added.open(budgetBytes / 2)) {
                    copy(source.database(), added.names, target.database(), lastNumber);
                }
            }
            RocksTier.Cut cut = target.cut(prefix, /* whole= */ false);
            return Stream.concat(cut.shared().stream(), cut.added().stream()).toList();
        }
    }

    /** Renames or deletes each table, and returns the greatest number that any had. */
    private static int retain(RocksDatabase database, Function<String, Optional<String>> names) {
        Map<String, TableSummary> summaries = database.summaries();
        database.deletePrefixes(0, 1);
        summaries.forEach((name, summary) -> names.apply(name)
                .ifPresentOrElse(
                        now -> database.put(TableSummary.key(now), summary.encode()),
                        () -> database.deletePrefixes(2 * summary.number, 2 * summary.number + 2)));
        return summaries.values().stream()
                .mapToInt(summary -> summary.number)
                .max()
                .orElse(0);
    }

    /** A table's slots and timers have the prefixes that {@link TierFormat} makes of its number. */
    private static void copy(
            RocksDatabase source, Function<String, Optional<String>> names, RocksDatabase target, int lastNumber) {
        source.summaries()
                .forEach((name, summary) -> names.apply(name).ifPresent(now -> {
                    TableSummary copy = new TableSummary(lastNumber + summary.number, summary.shape);
                    copy.add(summary, KeyHash.groupsOf(0, 1));
                    target.put(TableSummary.key(now), copy.encode());
                    source.copyPrefix(2 * summary.number, target, 2 * copy.number);
                    source.copyPrefix(2 * summary.number + 1, target, 2 * copy.number + 1);
                }));
    }
}
