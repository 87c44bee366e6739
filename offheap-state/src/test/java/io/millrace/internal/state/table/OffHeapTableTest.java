package io.millrace.internal.state.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.ModelledTable;
import io.millrace.internal.state.ModelledTable.Name;
import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LeakCheck.class)
class OffHeapTableTest {
    private static final SlotShape SHAPE = new SlotShape(8, 16, List.of(8));

    private final MemoryAccount account = MemoryBudget.unlimited().account("table");
    private final NativeBuffer scratch =
            new NativeBuffer(MemoryBudget.unlimited().account("scratch"), 64);

    @AfterEach
    void free() {
        scratch.close();
    }

    @Test
    void aSmallTableTakesAFewKibibytes() {
        try (SlotTable table = new OffHeapTable(SHAPE, account)) {
            for (int key = 0; key < 10; key++) {
                table.schedule(create(table, key), 1);
            }
            assertThat(account.usedBytes()).isLessThan(4096);
        }
    }

    /** The tests run with every native access checked against its allocation. */
    @Test
    void keepingWarmReadsWithinTheTableAtEverySize() {
        try (OffHeapTable table = new OffHeapTable(SHAPE, account)) {
            table.keepWarm();
            for (int key = 0; key < 10_000; key++) {
                create(table, key);
                table.keepWarm();
            }
            assertThat(table.size()).isEqualTo(10_000);
        }
    }

    @Test
    void churnOfEverNewKeysTakesNoMoreMemoryOnOrOffTheHeap() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (SlotTable table = new OffHeapTable(SHAPE, account)) {
            churn(table, 0, 100_000);
            long nativeBytes = account.usedBytes();
            long heapBytes = threads.getCurrentThreadAllocatedBytes();
            churn(table, 100_000, 1_100_000);
            long allocatedBytes = threads.getCurrentThreadAllocatedBytes() - heapBytes;
            assertThat(allocatedBytes).isLessThan(10_000);
            assertThat(account.usedBytes()).isEqualTo(nativeBytes);
        }
    }

    @Test
    void movingAndCancellingTimersLeavesNoGarbage() {
        Random random = new Random(3);
        try (SlotTable table = new OffHeapTable(SHAPE, account)) {
            long[] slots = new long[100];
            for (int key = 0; key < slots.length; key++) {
                slots[key] = create(table, key);
            }
            for (int step = 0; step < 500_000; step++) {
                table.schedule(slots[random.nextInt(slots.length)], random.nextLong());
                table.cancel(slots[random.nextInt(slots.length)]);
            }
            assertThat(account.usedBytes()).isLessThan(32 << 10);
        }
    }

    @Test
    void slotsRemovedInAnyOrderAreReusedMostlyInAddressOrder() {
        try (SlotTable table = new OffHeapTable(SHAPE, account)) {
            List<Long> slots = new ArrayList<>();
            for (int key = 0; key < 20_000; key++) {
                slots.add(create(table, key));
            }
            long stride = slots.get(1) - slots.get(0);
            Collections.shuffle(slots, new Random(1));
            slots.forEach(table::remove);

            int jumps = 0;
            long previous = 0;
            for (int key = 0; key < 20_000; key++) {
                long slot = create(table, key);
                jumps += slot - previous == stride ? 0 : 1;
                previous = slot;
            }
            assertThat(jumps).isLessThan(400);
        }
    }

    @Test
    void aTableHoldsMoreThanTwoGibibytes() {
        int valueBytes = 64 << 10;
        int keys = 33_500;
        try (SlotTable table = new OffHeapTable(new SlotShape(8, valueBytes), account)) {
            for (int key = 0; key < keys; key++) {
                long slot = create(table, key);
                Memory.putLong(slot + valueBytes - Long.BYTES, key);
                table.schedule(slot, -key);
            }
            assertThat(account.usedBytes()).isGreaterThan(1L << 31);
            for (int key = keys - 1; key >= 0; key--) {
                long slot = table.peek(scratch.address(), load(key), 0);
                assertEquals(slot, table.pollDue(0));
                assertEquals(key, Memory.getLong(slot + valueBytes - Long.BYTES));
            }
        }
    }

    @Test
    void aValueWiderThanAPageStartsZeroedWhenReused() {
        int valueBytes = Arena.FULL_PAGE_BYTES + 8;
        try (SlotTable table = new OffHeapTable(new SlotShape(8, valueBytes), account)) {
            long first = create(table, 1);
            Memory.putLong(first + valueBytes - Long.BYTES, -1);
            table.remove(first);
            assertThat(create(table, 2)).isEqualTo(first);
            assertThat(Memory.getLong(first + valueBytes - Long.BYTES)).isZero();
        }
    }

    @Test
    void blobsOfEverySizeKeepTheirBytes() {
        Random random = new Random(9);
        try (ModelledTable table = new ModelledTable(8, account, LongUnaryOperator.identity())) {
            for (int step = 0; step < 600; step++) {
                Name name = new Name(random.nextInt(12), 0);
                table.put(name, step);
                int bytes = Math.max(0, (1 << random.nextInt(21)) + random.nextInt(4) - 10);
                table.resizeBlob(name, bytes, random);
            }
            table.checkAndEmpty();
        }
    }

    @Test
    void aBlobThatGrowsByteByByteSeldomMoves() {
        try (SlotTable table = new OffHeapTable(SHAPE, account)) {
            long handle = create(table, 1) + 8;
            int moves = 0;
            for (int bytes = 1; bytes <= 1_000_000; bytes++) {
                moves += table.blobs().address(handle) == table.blobs().resize(handle, bytes) ? 0 : 1;
            }
            assertThat(moves).isLessThan(20);
        }
    }

    @Test
    void aLargeBlobReturnsToTheBudgetWithItsSlot() {
        try (SlotTable table = new OffHeapTable(SHAPE, account)) {
            long slot = create(table, 1);
            long before = account.usedBytes();
            table.blobs().resize(slot + 8, 3 << 20);
            table.remove(slot);
            assertThat(account.usedBytes()).isEqualTo(before);
        }
    }

    @Test
    void closingFreesBlobsWhoseHandlesLieInNoSlot() {
        SlotTable table = new OffHeapTable(SHAPE, account);
        table.blobs().resize(scratch.address(), 100);
        table.blobs().resize(scratch.address() + 8, 3 << 20);
        table.close();
        table.close();
        assertThat(account.usedBytes()).isZero();
    }

    @Test
    void aBudgetThatRunsOutAtAnyPointLeavesNothingAllocated() {
        for (long limitBytes = 0; limitBytes < 1 << 20; limitBytes += 64 + limitBytes / 20) {
            MemoryBudget budget = new MemoryBudget(limitBytes);
            assertThatThrownBy(() -> fill(budget)).isInstanceOf(BudgetExceededException.class);
            assertThat(budget.usedBytes()).isZero();
        }
    }

    @Test
    void aPollThatTheBudgetRefusesLosesNoTimer() {
        MemoryBudget budget = new MemoryBudget(1 << 20);
        try (SlotTable table = new OffHeapTable(SHAPE, budget.account("table"))) {
            for (int key = 0; key < 100; key++) {
                long slot = create(table, key);
                table.schedule(slot, 0);
                table.schedule(slot, 1000 - key);
            }
            long withheld = budget.limitBytes() - budget.usedBytes();
            budget.reserve("withheld", withheld);
            assertThatThrownBy(() -> table.pollDue(1000)).isInstanceOf(BudgetExceededException.class);
            budget.release(withheld);
            for (int key = 99; key >= 0; key--) {
                assertThat(table.origin(table.pollDue(1000))).isEqualTo(key);
            }
        }
    }

    @Test
    void misuseThatWouldCorruptMemoryIsRefused() {
        assertThatThrownBy(() -> new SlotShape(8, 16, List.of(16))).hasMessageContaining("offset 16");
        assertThatThrownBy(() -> new SlotShape(8, 16, List.of(4))).hasMessageContaining("offset 4");
        try (SlotTable table = new OffHeapTable(SHAPE, account)) {
            long slot = create(table, 1);
            assertThatThrownBy(() -> table.blobs().resize(slot + 8, -1)).hasMessageContaining("not -1");
            table.remove(slot);
            assertThatThrownBy(() -> table.remove(slot)).hasMessageContaining("removed twice");
        }
    }

    private void fill(MemoryBudget budget) {
        try (SlotTable table = new OffHeapTable(SHAPE, budget.account("table"))) {
            for (int key = 0; key < 100_000; key++) {
                long slot = create(table, key);
                table.schedule(slot, -key);
                table.blobs().resize(slot + 8, key % 50);
            }
        }
    }

    /** Three interleaved windows of 4,000 keys each, which close in turn. */
    private void churn(SlotTable table, int fromKey, int toKey) {
        for (int key = fromKey; key < toKey; key++) {
            long slot = create(table, key);
            table.blobs().resize(slot + 8, 24);
            table.schedule(slot, (key / 4000 + 1 + key % 3) * 4000L);
            for (long due; (due = table.pollDue(key)) != SlotTable.NONE; ) {
                table.remove(due);
            }
        }
    }

    private long create(SlotTable table, long key) {
        return table.create(scratch.address(), load(key), 0, key);
    }

    private long load(long key) {
        Memory.putLong(scratch.address(), key);
        return KeyHash.of(scratch.address(), Long.BYTES);
    }
}
