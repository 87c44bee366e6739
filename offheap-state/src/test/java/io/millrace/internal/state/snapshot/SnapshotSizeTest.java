package io.millrace.internal.state.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.ShardedTable;
import io.millrace.internal.state.ShardedTable.Name;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeMemory;
import io.millrace.internal.state.memory.Page;
import io.millrace.internal.state.table.SlotShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LeakCheck.class)
class SnapshotSizeTest {
    private static final SlotShape SHAPE = new SlotShape(16, 64, List.of(8));
    private static final int KEYS = 5000;

    private final Random random = new Random(1);

    @TempDir
    Path dir;

    @Test
    void changingOneKeyInAHundredWritesUnderATwentiethOfTheWhole() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 2)) {
            ShardedTable table = filled(store);
            long wholeBytes = store.save(false);
            table.putAll(0, KEYS / 100, random);
            assertThat(store.save(false)).isLessThan(wholeBytes / 20);

            store.restore(3);
            table.putAll(0, KEYS / 100, random);
            assertThat(store.save(false)).as("after a load").isLessThan(wholeBytes / 20);
            store.restore(1);
        }
    }

    @Test
    void slotsThatComeAndGoBetweenSnapshotsLeaveNothingInMemoryOrOnDisk() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = filled(store);
            store.save(false);
            long idleBytes = store.save(false);
            churn(table, KEYS, 2 * KEYS);
            long usedBytes = usedBytes();
            churn(table, 2 * KEYS, 20 * KEYS);

            assertThat(usedBytes()).isEqualTo(usedBytes);
            assertThat(store.save(false)).isEqualTo(idleBytes);
            assertThat(Snapshots.needed(store.chain)).containsExactly(store.chain.get(0));
        }
    }

    @Test
    void aTableThatIsNeverSavedKeepsNoTombstones() {
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = filled(store);
            long usedBytes = usedBytes();
            table.removeAll(0, KEYS / 3);
            assertThat(usedBytes()).isEqualTo(usedBytes);
        }
    }

    @Test
    void removalsUnderAFullBudgetSucceedAndMakeTheNextSnapshotWhole() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 1)) {
            ShardedTable table = filled(store);
            store.save(false);
            MemoryBudget budget = new MemoryBudget(8 << 20);
            store.restore(1, budget);
            Page rest = budget.account("rest").allocate(budget.limitBytes() - budget.usedBytes());
            table.removeAll(0, 10);
            rest.close();
            store.save(false);

            assertThat(Snapshots.needed(store.chain)).containsExactly(store.chain.get(1));
            store.restore(2);
        }
    }

    @Test
    void stateThatMostlyChangesNeverNeedsCompaction() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 2)) {
            ShardedTable table = filled(store);
            for (int round = 0; round < 4; round++) {
                table.putAll(0, KEYS * 6 / 10, random);
                store.save(false);
                assertThat(store.tidy()).isEqualTo(-1);
                assertThat(store.chain).hasSize(2);
            }
        }
    }

    @Test
    void smallDeltasAreMergedWithoutTheirBaseAndKeepTheirTombstones() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 2)) {
            ShardedTable table = filled(store);
            store.save(false);
            List<SnapshotFile> base = List.copyOf(store.chain);
            List<Integer> advice = new ArrayList<>();
            for (int round = 0; round < 40; round++) {
                table.removeAll(10 * round, 10 * round + 10);
                table.putAll(1000, 1020, random);
                store.save(false);
                advice.add(store.tidy());
                assertThat(store.chain).hasSizeLessThanOrEqualTo(2 * SnapshotChain.MAX_GENERATIONS);
            }
            assertThat(advice).containsOnly(-1, base.size());
            assertThat(store.chain).startsWith(base.toArray(SnapshotFile[]::new));
            store.restore(3);
        }
    }

    @Test
    void aChainStaysWithinTwiceTheStateAsThatChangesAndShrinks() throws IOException {
        try (SnapshotStore store = new SnapshotStore(dir, 2)) {
            ShardedTable table = filled(store);
            ShardedTable busy = store.add("busy", SHAPE);
            long bytesPerKey = store.save(false) / KEYS + 1;
            int busyKeys = KEYS / 10;
            for (int live = KEYS * 9 / 10; live > KEYS / 10; live = live * 9 / 10) {
                table.removeAll(live, KEYS);
                table.putAll(0, live / 4, random);
                busy.putAll(0, busyKeys, random);
                store.save(false);
                store.tidy();
                assertThat(Snapshots.compactFrom(store.chain)).isEqualTo(-1);
                assertThat(store.chainBytes())
                        .isLessThan(2L * (live + busyKeys) * bytesPerKey + 2 * SnapshotChain.SLACK_BYTES);
            }
            store.restore(1);
        }
    }

    private ShardedTable filled(SnapshotStore store) {
        ShardedTable table = store.add("bars", SHAPE);
        table.putAll(0, KEYS, random);
        return table;
    }

    private void churn(ShardedTable table, int from, int to) {
        for (int key = from; key < to; key++) {
            table.put(new Name(key, 0), 0, random);
            table.remove(new Name(key, 0));
        }
    }

    private static long usedBytes() {
        return NativeMemory.outstanding().getOrDefault("bars", 0L);
    }
}
