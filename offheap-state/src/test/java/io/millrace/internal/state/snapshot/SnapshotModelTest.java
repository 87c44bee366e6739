package io.millrace.internal.state.snapshot;

import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.ShardedTable;
import io.millrace.internal.state.ShardedTable.Name;
import io.millrace.internal.state.table.SlotShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LeakCheck.class)
class SnapshotModelTest {
    private static final int ROUNDS = 30;
    private static final int TIMES = 10_000;

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyHistoryOfSnapshotsCompactionsAndWorkersRestoresEverySlotAndTimer(int seed, @TempDir Path dir)
            throws IOException {
        Random random = new Random(seed);
        try (SnapshotStore store = new SnapshotStore(dir, 1 + random.nextInt(3))) {
            ShardedTable blobs = store.add("blobs", new SlotShape(8, 32, List.of(24, 8)));
            ShardedTable plain = store.add("plain", new SlotShape(24, 8 * random.nextInt(40)));
            ShardedTable keyless = store.add("keyless", new SlotShape(0, 8, List.of(0)));
            for (int round = 0; round < ROUNDS; round++) {
                boolean fill = round == 0;
                change(blobs, 500, 3, fill, random);
                change(plain, 700, 2, fill, random);
                change(keyless, 1, 200, fill, random);
                store.save(random.nextInt(25) == 0);
                switch (random.nextInt(8)) {
                    case 0 -> store.compact(random.nextInt(store.chain.size()), store.chain.size());
                    case 1 -> {
                        int from = random.nextInt(store.chain.size());
                        store.compact(from, from + 1 + random.nextInt(store.chain.size() - from));
                    }
                    case 2, 3 -> store.dropUnneeded();
                    case 4 -> store.tidy();
                    default -> {}
                }
                if (random.nextInt(3) == 0) {
                    store.restore(1 + random.nextInt(5));
                }
            }
            store.dropUnneeded();
            store.restore(1 + random.nextInt(5));
            List.of(blobs, plain, keyless).forEach(table -> table.fire(Long.MAX_VALUE));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void aSnapshotHoldsTheStateAtItsFreezeWhateverChangesWhileItIsCopied(int seed, @TempDir Path dir)
            throws IOException {
        Random random = new Random(seed);
        try (SnapshotStore store = new SnapshotStore(dir, 1 + seed % 2)) {
            // Each fills several blocks, so that their records come mixed.
            ShardedTable blobs = store.add("blobs", new SlotShape(8, 32, List.of(24, 8)));
            ShardedTable wide = store.add("wide", new SlotShape(400, 8));
            ShardedTable small = store.add("small", new SlotShape(8, 8));
            List<ShardedTable> tables = List.of(blobs, wide, small);
            int[] keys = {500, 900, 20};
            for (int round = 0; round < 8; round++) {
                for (int i = 0; i < tables.size(); i++) {
                    change(tables.get(i), keys[i], 2, round == 0, random);
                }
                List<ShardedTable> expected =
                        tables.stream().map(ShardedTable::expected).toList();
                List<SnapshotCopy> copies = store.freeze(random.nextInt(6) == 0, bytes -> {}, random.nextInt(3) << 20);
                for (int turns = random.nextInt(8); turns > 0; turns--) {
                    int i = random.nextInt(tables.size());
                    change(tables.get(i), keys[i] + 10 * round, 2, false, random);
                    SnapshotCopy copy = copies.get(random.nextInt(copies.size()));
                    for (int steps = random.nextInt(12); steps > 0; steps--) {
                        copy.copySome();
                    }
                    if (random.nextBoolean()) {
                        copy.writeSome();
                    }
                }
                store.finish(copies);
                store.tidy();
                assertRestores(store.chain, expected);
                tables.forEach(ShardedTable::check);
            }
        }
    }

    private static void assertRestores(List<SnapshotFile> chain, List<ShardedTable> expected) {
        Snapshots.load(chain, expected.stream().collect(Collectors.toMap(table -> table.name, ShardedTable::parts)));
        for (ShardedTable table : expected) {
            table.check();
            table.fire(Long.MAX_VALUE);
            table.close();
        }
    }

    /** Changes nothing, a little, or so much that some workers write whole sections and others deltas. */
    private static void change(ShardedTable table, int keys, int namespaces, boolean fill, Random random) {
        int names = keys * namespaces;
        int[] sizes = {0, 3, names / 30, names / 10, names / 10, names / 2};
        int operations = fill ? 3 * names : sizes[random.nextInt(sizes.length)];
        for (int i = 0; i < operations; i++) {
            Name name = new Name(random.nextInt(keys), random.nextInt(namespaces) - 1L);
            switch (random.nextInt(10)) {
                case 0, 1 -> table.remove(name);
                case 2 -> {
                    table.remove(name);
                    table.put(name, 0, random);
                }
                case 3, 4, 5 -> table.schedule(name, random.nextInt(TIMES) - 100L);
                case 6 -> table.cancel(name);
                default -> table.put(name, random.nextInt(2000) == 0 ? 600_000 : 40, random);
            }
        }
        for (int i = 0; keys > 1 && i < Math.min(4, operations); i++) {
            int from = random.nextInt(keys);
            int to = Math.min(keys, from + random.nextInt(100));
            if (random.nextBoolean()) {
                table.removeAll(from, to);
            }
            table.createAll(from + random.nextInt(10), to, random.nextInt(TIMES));
            table.removeAll(to - random.nextInt(20), to);
        }
        table.fire(random.nextInt(TIMES / 10));
    }
}
