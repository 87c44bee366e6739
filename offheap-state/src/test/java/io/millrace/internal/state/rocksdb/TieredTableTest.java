package io.millrace.internal.state.rocksdb;

import static io.millrace.internal.state.table.SlotTable.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LeakCheck.class)
class TieredTableTest {
    private static final SlotShape SHAPE = new SlotShape(8, 16, List.of(8));
    private static final int MANY = 150_000;

    @TempDir
    Path dir;

    private NativeBuffer scratch;
    private long key;

    private long hash(long value) {
        Memory.putLong(key, value);
        return KeyHash.of(key, Long.BYTES);
    }

    private void with(long cacheSlots, Consumer<TierUnderTest> test) {
        with(SHAPE, cacheSlots, test);
    }

    private void with(SlotShape shape, long cacheSlots, Consumer<TierUnderTest> test) {
        try (NativeBuffer buffer = new NativeBuffer(MemoryBudget.unlimited().account("key"), 16);
                TierUnderTest tier = new TierUnderTest(dir, shape, cacheSlots)) {
            scratch = buffer;
            key = buffer.address();
            test.accept(tier);
        }
    }

    @Test
    void aWatermarkVisitsTwoTablesThatAreFarLargerThanTheBudget() {
        with(Long.MAX_VALUE, tier -> {
            SlotTable timers = tier.table("timers");
            SlotTable values = tier.table("values");
            for (long i = 0; i < MANY; i++) {
                timers.schedule(timers.create(key, hash(i), 0, i), i * 7919 % MANY);
                Memory.putLong(values.create(key, hash(i), 0, i), i);
                tier.endRow();
            }
            long fired = 0;
            long mostBytes = 0;
            long previous = NONE;
            long previousKey = 0;
            for (long slot = timers.pollDue(MANY); slot != NONE; slot = timers.pollDue(MANY)) {
                assertEquals(fired++, timers.timerTime(slot));
                if (previous != NONE) {
                    assertEquals(previousKey, Memory.getLong(previous), "a slot held across a poll of the other table");
                }
                previousKey = Memory.getLong(timers.key(slot));
                previous = values.find(key, hash(previousKey), 0);
                timers.remove(slot);
                mostBytes = fired % 100 == 0 ? Math.max(mostBytes, tier.usedBytes()) : mostBytes;
            }
            assertThat(fired).isEqualTo(MANY);
            assertThat(timers.size()).isZero();
            assertThat(mostBytes).isLessThanOrEqualTo(RocksTier.LEAST_BUDGET_BYTES);
        });
    }

    @Test
    void blobsOfEverNewSizesStayWithinTheBudgetAndSpareOneOutsideAnySlot() {
        with(Long.MAX_VALUE, tier -> {
            SlotTable table = tier.table("blobs");
            long outside = scratch.address() + Long.BYTES;
            Memory.putLong(table.blobs().resize(outside, 8), 42);
            long slots = 0;
            for (int bytes = 100; bytes < 200_000; bytes *= 2) {
                for (int total = 0; total < 2 << 20; total += bytes) {
                    long slot = table.create(key, hash(slots), 0, slots);
                    Memory.putLong(table.blobs().resize(slot + 8, bytes), slots++);
                    tier.endRow();
                }
            }
            for (long i = 0; i < slots; i++) {
                assertEquals(i, Memory.getLong(table.blobs().address(table.peek(key, hash(i), 0) + 8)));
                tier.endRow();
            }
            assertThat(Memory.getLong(table.blobs().address(outside))).isEqualTo(42);
        });
    }

    @Test
    void aRecordThatJustFillsTheBufferIsNotReadPastItsEnd() {
        // With its timer and origin, such a value makes a record of 256 bytes.
        int valueBytes = 232;
        with(new SlotShape(Long.BYTES, valueBytes), 1, tier -> {
            SlotTable table = tier.table("t");
            for (long i = 1; i <= 3; i++) {
                Memory.putLong(table.create(key, hash(i), 0, i) + valueBytes - Long.BYTES, i);
                tier.endRow();
            }
            assertThat(Memory.getLong(table.peek(key, hash(1), 0) + valueBytes - Long.BYTES))
                    .isEqualTo(1);
        });
    }

    @Test
    void aSlotMadeAgainWithAnotherOriginLeavesNoTimerBehind() {
        with(1, tier -> {
            SlotTable table = tier.table("t");
            table.schedule(table.create(key, hash(1), 0, 1), 10);
            table.create(key, hash(2), 0, 2);
            tier.checkpoint();
            table.remove(table.find(key, hash(1), 0));
            table.schedule(table.create(key, hash(1), 0, 3), 10);
            tier.restart();

            table = tier.table("t");
            long slot = table.pollDue(10);
            assertThat(table.origin(slot)).isEqualTo(3);
            table.remove(slot);
            tier.restart();
            assertThat(tier.table("t").pollDue(Long.MAX_VALUE)).isEqualTo(NONE);
        });
    }

    @Test
    void sizeAndBoundsSurviveARestore() {
        with(2, tier -> {
            for (long i = 0; i < 20; i++) {
                tier.table("t").create(key, hash(i), i - 5, i);
                tier.endRow();
            }
            tier.restart();
            SlotTable table = tier.table("t");
            assertThat(List.of(table.size(), table.leastNamespace(), table.greatestNamespace()))
                    .containsExactly(20L, -5L, 14L);
        });
    }

    @Test
    void onlyTheTemporaryDirectoriesOfDeadProcessesAreRemoved() throws IOException {
        Path dead = Files.createDirectory(dir.resolve("millrace-rocksdb-0-1"));
        Files.createFile(dead.resolve("in-use"));
        Files.createFile(dead.resolve("librocksdbjni.so"));
        Path notOurs = Files.createDirectory(dir.resolve("millrace-rocksdb-notes"));
        try (WorkDirectory first = WorkDirectory.temporary(dir);
                WorkDirectory second = WorkDirectory.temporary(dir);
                Stream<Path> left = Files.list(dir)) {
            assertThat(left).containsExactlyInAnyOrder(first.path(), second.path(), notOurs);
        }
        assertThat(dir.toFile().list()).hasSize(1);
    }
}
