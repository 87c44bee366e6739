package io.millrace.internal.state.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.state.LeakCheck;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LeakCheck.class)
class MemoryBudgetTest {
    private final MemoryBudget budget = new MemoryBudget(4096);
    private final MemoryAccount bars = budget.account("bars");

    @Test
    void pagesAreCountedByBudgetAccountAndTag() {
        try (Page first = bars.allocate(100);
                Page second = budget.account("top").allocate(1024)) {
            assertThat(bars.usedBytes()).isEqualTo(first.bytes()).isEqualTo(128);
            assertThat(budget.usedBytes()).isEqualTo(first.bytes() + second.bytes());
            assertThat(NativeMemory.outstanding()).isEqualTo(Map.of("bars", 128L, "top", 1024L));
        }
        assertThat(budget.usedBytes()).isZero();
        assertThat(bars.usedBytes()).isZero();
    }

    @Test
    void aPageIsAlignedAndZeroedAlsoWhereMemoryIsReused() {
        for (int round = 0; round < 20; round++) {
            try (Page page = bars.allocate(256)) {
                byte[] bytes = new byte[256];
                page.buffer().getBytes(0, bytes);
                assertThat(bytes).containsOnly(0);
                assertThat(page.address() % 64).isZero();
                page.buffer().setMemory(0, 256, (byte) -1);
            }
        }
    }

    @Test
    void aPagesBufferRefusesAccessPastItsEndAndAfterClose() {
        Page page = bars.allocate(64);
        assertThatThrownBy(() -> page.buffer().getLong(60)).isInstanceOf(IndexOutOfBoundsException.class);
        page.close();
        assertThatThrownBy(() -> page.buffer().getLong(0)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aRefusalGivesTheTagAndTheFigures() {
        try (Page page = bars.allocate(1024)) {
            assertThatThrownBy(() -> bars.allocate(3200))
                    .isInstanceOf(BudgetExceededException.class)
                    .hasMessageContaining("'bars' wanted 3200 bytes more, with 1024 in use of a limit of 4096");
            assertThat(budget.usedBytes()).isEqualTo(page.bytes());
        }
    }

    @Test
    void aPageThatTheSystemRefusesIsNotCharged() {
        MemoryBudget unlimited = MemoryBudget.unlimited();
        assertThatThrownBy(() -> unlimited.account("vast").allocate(Page.MAX_BYTES))
                .isInstanceOf(OutOfMemoryError.class);
        assertThat(unlimited.usedBytes()).isZero();
    }

    @Test
    void negativeSizesAreRefused() {
        assertThatThrownBy(() -> new MemoryBudget(-1)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> bars.allocate(-1)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void racingThreadsShareTheBudgetExactly() throws Exception {
        MemoryBudget shared = new MemoryBudget(64 * 20_000);
        Callable<List<Page>> takeAll = () -> {
            MemoryAccount account = shared.account("worker");
            List<Page> pages = new ArrayList<>();
            try {
                while (true) {
                    pages.add(account.allocate(64));
                }
            } catch (BudgetExceededException e) {
                return pages;
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<Page> taken = new ArrayList<>();
        for (Future<List<Page>> pages : threads.invokeAll(Collections.nCopies(4, takeAll))) {
            taken.addAll(pages.get());
        }
        threads.shutdown();
        taken.forEach(Page::close);
        assertThat(taken).hasSize(20_000);
        assertThat(shared.usedBytes()).isZero();
    }

    @Test
    void aBufferDoublesKeepingItsContentsAndZeroingTheRest() {
        try (NativeBuffer buffer = new NativeBuffer(bars, 0)) {
            long first = buffer.address();
            Memory.putLong(first + 56, 42);
            assertThat(buffer.ensure(64)).isEqualTo(first);

            long grown = buffer.ensure(300);
            assertThat(grown).isEqualTo(buffer.address());
            assertThat(buffer.capacity()).isEqualTo(512).isEqualTo(bars.usedBytes());
            for (int offset = 0; offset < 512; offset += Long.BYTES) {
                assertThat(Memory.getLong(grown + offset)).isEqualTo(offset == 56 ? 42 : 0);
            }
        }
    }

    @Test
    void aBufferThatCannotGrowIsAsItWas() {
        try (NativeBuffer buffer = new NativeBuffer(bars, 2048)) {
            Memory.putLong(buffer.address(), 42);
            assertThatThrownBy(() -> buffer.ensure(2049)).isInstanceOf(BudgetExceededException.class);
            assertThat(buffer.capacity()).isEqualTo(2048);
            assertThat(Memory.getLong(buffer.address())).isEqualTo(42);
        }
    }

    @Test
    void aClosedBufferClosesAgainButDoesNotGrow() {
        NativeBuffer buffer = new NativeBuffer(bars, 64);
        buffer.close();
        buffer.close();
        assertThat(budget.usedBytes()).isZero();
        assertThatThrownBy(() -> buffer.ensure(8)).hasMessageContaining("after it was closed");
    }

    @Test
    void aLargeBufferGrowsInPlaceAndIsChargedOnlyForWhatItHas() {
        MemoryBudget roomy = new MemoryBudget(10 << 20);
        try (NativeBuffer buffer = new NativeBuffer(roomy.account("log"), 64)) {
            Memory.putLong(buffer.address(), 7);
            long address = buffer.ensureExactly(3 << 20, 64 << 20);
            assertThat(buffer.ensureExactly(9 << 20, 64 << 20)).isEqualTo(address);
            assertThatThrownBy(() -> buffer.ensureExactly(11 << 20, 64 << 20))
                    .isInstanceOf(BudgetExceededException.class);

            assertThat(roomy.usedBytes()).isEqualTo(buffer.capacity()).isEqualTo(9 << 20);
            assertThat(Memory.getLong(address)).isEqualTo(7);
            assertThat(Memory.getLong(address + (9 << 20) - 8)).isZero();
        }
        assertThat(roomy.usedBytes()).isZero();
    }
}
