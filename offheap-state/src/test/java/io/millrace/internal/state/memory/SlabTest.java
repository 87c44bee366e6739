package io.millrace.internal.state.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a table does only for speed, and what no model of its contents can see. */
class SlabTest {
    private static final int KEYS = 100_000;

    private final List<long[]> askedFor = new ArrayList<>();
    private final MemoryAccount account = new MemoryBudget(
                    Long.MAX_VALUE, (address, bytes) -> askedFor.add(new long[] {address, bytes}))
            .account("test");
    private final OffHeapTable table = new OffHeapTable(new SlotShape(Long.BYTES, 72), account);
    private final NativeBuffer key = new NativeBuffer(account, Long.BYTES);

    @AfterEach
    void free() {
        table.close();
        key.close();
    }

    private long load(long number) {
        Memory.putLong(key.address(), number);
        return key.address();
    }

    private long hash(long number) {
        return KeyHash.of(load(number), Long.BYTES);
    }

    @Test
    void anyNumberIsHarmlessAsAReference() {
        long[] slots = LongStream.range(0, KEYS)
                .map(i -> table.createUnlisted(load(i), 7, i))
                .toArray();
        int reference = table.reference(slots[KEYS - 1]);
        assertThat(table.follow(reference, KEYS - 1, 7)).isEqualTo(slots[KEYS - 1]);
        assertThat(table.follow(reference, KEYS - 1, 8)).isEqualTo(SlotTable.NONE);
        IntStream.concat(IntStream.range(-5, 2 * reference), new Random(1).ints(KEYS))
                .filter(other -> other != reference)
                .forEach(other -> assertThat(table.follow(other, KEYS - 1, 7)).isEqualTo(SlotTable.NONE));
        table.remove(slots[KEYS - 1]);
        assertThat(table.follow(reference, KEYS - 1, 7)).isEqualTo(SlotTable.NONE);
    }

    @Test
    void aLargeTableAsksOnceForManyAlignedHugePages() {
        LongStream.range(0, KEYS).forEach(i -> table.create(key.address(), hash(i), 0, i));
        long last = table.peek(key.address(), hash(KEYS - 1), 0);
        assertThat(askedFor).singleElement().satisfies(range -> {
            assertThat((range[0] | range[1]) % HugePages.BYTES).isZero();
            assertThat(last).isBetween(range[0] + HugePages.BYTES, range[0] + range[1]);
        });
    }

    @Test
    void fullPagesAreReusedZeroedAndTheirRegionGoesWithTheLast() {
        List<Page> pages = Stream.generate(() -> account.allocate(HugePages.BYTES))
                .limit(HugePagePool.PAGES + 1)
                .toList();
        assertThat(pages).extracting(Page::address).doesNotHaveDuplicates();
        assertThat(askedFor).hasSize(2);

        Memory.putLong(pages.get(3).address(), 1);
        pages.get(3).close();
        emptyQuarantine();
        try (Page again = account.allocate(HugePages.BYTES)) {
            assertThat(again.address()).isEqualTo(pages.get(3).address());
            assertThat(Memory.getLong(again.address())).isZero();
        }
        pages.forEach(Page::close);
        emptyQuarantine();
        account.allocate(HugePages.BYTES).close();
        assertThat(askedFor).hasSize(3);
    }

    @Test
    void slotsMadeForTheirTimersShareATableWithThoseThatAreLookedUp() {
        for (int round = 0; round < 3; round++) {
            for (long i = 0; i < 200; i++) {
                long slot = (i + round) % 2 == 0
                        ? table.create(key.address(), hash(i), 0, i)
                        : table.createUnlisted(load(i), 0, i);
                table.schedule(slot, -i);
            }
            for (long i = 199; i >= 0; i--) {
                long slot = table.pollDue(0);
                assertThat(Memory.getLong(table.key(slot))).isEqualTo(i);
                assertThat(table.peek(key.address(), hash(i), 0))
                        .isEqualTo((i + round) % 2 == 0 ? slot : SlotTable.NONE);
                table.remove(slot);
            }
        }
        assertThat(table.size()).isZero();
    }

    /** Something as large as the whole quarantine pushes all pages out of it, so that they can be reused. */
    private static void emptyQuarantine() {
        MemoryCheck.release(Quarantine.MAX_BYTES, () -> {});
    }
}
