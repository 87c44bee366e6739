package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One worker's tables on RocksDB, which can be checkpointed, and restored from that. */
public final class TierUnderTest implements AutoCloseable {
    private final Path directory;
    private final RocksTier.Setup setup;
    private final SlotShape shape;
    private final Map<String, SlotTable> tables = new HashMap<>();
    private RocksTier tier;
    private CacheGroup caches = new CacheGroup();
    private int checkpoints;

    public TierUnderTest(Path directory, SlotShape shape, long cacheSlots) {
        this.directory = directory;
        this.shape = shape;
        setup = new RocksTier.Setup(directory.resolve("live"), RocksTier.LEAST_BUDGET_BYTES, cacheSlots);
        tier = RocksTier.open(setup, List.of());
    }

    public SlotTable table(String name) {
        return tables.computeIfAbsent(
                name, absent -> tier.table(name, shape, 0, 1, tier.budget().account(name), caches));
    }

    public void endRow() {
        caches.settle();
    }

    long usedBytes() {
        return tier.usedBytes();
    }

    public List<SnapshotFile> checkpoint() {
        caches.save();
        try {
            RocksTier.Cut cut = tier.cut(directory.resolve(Integer.toString(++checkpoints)), false);
            return Stream.concat(cut.shared().stream(), cut.added().stream()).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void restart() {
        List<SnapshotFile> files = checkpoint();
        close();
        caches = new CacheGroup();
        tier = RocksTier.open(setup, files);
    }

    @Override
    public void close() {
        tables.values().forEach(SlotTable::close);
        tables.clear();
        tier.close();
    }
}
