package io.millrace.internal.state.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.agrona.BufferUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledIfSystemProperty(named = "millrace.checkMemory", matches = "false")
class MemoryCheckTest {
    private final MemoryAccount account = MemoryBudget.unlimited().account("prices");
    private final Page other = account.allocate(64);

    private record Access(int bytes, LongConsumer at) {}

    @AfterEach
    void close() {
        other.close();
    }

    private List<Access> everyAccess() {
        return List.of(
                new Access(8, Memory::getLong),
                new Access(8, address -> Memory.putLong(address, 1)),
                new Access(4, Memory::getInt),
                new Access(4, address -> Memory.putInt(address, 1)),
                new Access(1, Memory::getByte),
                new Access(1, address -> Memory.putByte(address, (byte) 1)),
                new Access(8, Memory::getDouble),
                new Access(8, address -> Memory.putDouble(address, 1)),
                new Access(21, address -> Memory.copy(address, other.address(), 21)),
                new Access(21, address -> Memory.copy(other.address(), address, 21)),
                new Access(21, address -> Memory.copy(new byte[21], 0, address, 21)),
                new Access(21, address -> Memory.copy(address, new byte[21], 0, 21)),
                new Access(40, address -> Memory.copyWords(address, other.address(), 40)),
                new Access(40, address -> Memory.copyWords(other.address(), address, 40)),
                new Access(21, address -> Memory.zero(address, 21)),
                new Access(40, address -> Memory.zeroWords(address, 40)));
    }

    private static void assertRefused(Access access, long address, String cause) {
        assertThatThrownBy(() -> access.at().accept(address))
                .isInstanceOf(MemoryAccessError.class)
                .hasMessageContainingAll(access.bytes() + " bytes at 0x" + Long.toHexString(address), cause);
    }

    @ParameterizedTest
    @ValueSource(ints = {256, 1 << 16, HugePages.BYTES})
    void everyAccessMayTouchTheEdgesOfAPageButNotPassThem(int bytes) {
        try (Page page = account.allocate(bytes)) {
            for (Access access : everyAccess()) {
                long last = page.address() + page.bytes() - access.bytes();
                access.at().accept(page.address());
                access.at().accept(last);
                assertRefused(access, last + 1, "overruns the " + bytes + " bytes of 'prices'");
                assertRefused(access, page.address() - 1, "underruns the " + bytes + " bytes of 'prices'");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {256, 1 << 16, HugePages.BYTES})
    void aUseAfterFreeIsCaughtThoughAnotherPageOfThatSizeFollowed(int bytes) {
        Page page = account.allocate(bytes);
        everyAccess().forEach(access -> access.at().accept(page.address()));
        page.close();
        try (Page next = account.allocate(bytes)) {
            Memory.putLong(next.address(), 1);
            everyAccess().forEach(access -> assertRefused(access, page.address(), "use after free"));
        }
    }

    @Test
    void anAddressIsStaleOnceItsBufferHasGrownOrBeenFreed() {
        Access read = new Access(8, Memory::getLong);
        try (NativeBuffer buffer = new NativeBuffer(account, 64)) {
            long stale = buffer.address();
            buffer.ensure(1000);
            assertRefused(read, stale, "use after free");
        }
        ByteBuffer direct = DirectBuffers.allocate(8, "direct");
        long address = BufferUtil.address(direct);
        Memory.getLong(address);
        DirectBuffers.free(direct);
        assertRefused(read, address, "use after free of the 8 bytes of 'direct'");
    }

    @Test
    void wildAddressesAndLengthsAreRefusedButEmptyRangesAreNot() {
        long address = other.address();
        assertRefused(new Access(8, Memory::getLong), 0, "no live allocation");
        assertRefused(new Access(-1, at -> Memory.zero(at, -1)), address, "negative length");
        assertRefused(new Access(12, at -> Memory.zeroWords(at, 12)), address, "whole words");
        assertThatThrownBy(() -> Memory.zero(address, Long.MAX_VALUE)).hasMessageContaining("overruns");
        Memory.copy(0, address + other.bytes(), 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 9, Integer.MAX_VALUE})
    void aCopyMustFitItsArray(int offset) {
        byte[] array = new byte[16];
        assertThatThrownBy(() -> Memory.copy(array, offset, other.address(), 8))
                .hasMessageContaining("array of 16 bytes");
        assertThatThrownBy(() -> Memory.copy(other.address(), array, offset, 8))
                .hasMessageContaining("array of 16 bytes");
    }

    @Test
    void theTableAgreesWithANaiveModel() {
        Random random = new Random(1);
        AllocationTable table = new AllocationTable();
        TreeMap<Long, Long> ends = new TreeMap<>();
        for (int step = 0; step < 20_000; step++) {
            long address = random.nextInt(1 << 18);
            long bytes = 1L + random.nextInt(1 << random.nextInt(17));
            Map.Entry<Long, Long> before = ends.floorEntry(address);
            if (step % 10 == 0) {
                ends.entrySet().removeIf(range -> range.getKey() < address + bytes && range.getValue() > address);
                ends.put(address, address + bytes);
                table.add(address, bytes, "model");
            } else if (step % 50 == 1 && before != null) {
                table.remove(before.getKey());
                ends.remove(before.getKey());
            } else if (before != null && address + bytes <= before.getValue()) {
                table.check(address, bytes);
            } else {
                assertThatThrownBy(() -> table.check(address, bytes)).isInstanceOf(MemoryAccessError.class);
            }
        }
    }

    @Test
    void theQuarantineFreesItsOldestPagesFirstAndStaysBounded() {
        Quarantine quarantine = new Quarantine();
        List<String> freed = new ArrayList<>();
        quarantine.hold(Quarantine.MAX_BYTES - 1, () -> freed.add("large"));
        quarantine.hold(1, () -> freed.add("small"));
        quarantine.hold(Quarantine.MAX_BYTES + 1, () -> freed.add("too large"));
        assertThat(freed).containsExactly("too large");
        for (int i = 0; i < Quarantine.MAX_PAGES; i++) {
            quarantine.hold(1, () -> freed.add("later"));
        }
        assertThat(freed).containsExactly("too large", "large", "small");
    }

    @Test
    void aCheckAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Page page = account.allocate(1 << 20)) {
            // In one round the JVM may allocate for itself, as it hands the loop to the JIT.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 3; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (long at = 0; at < page.bytes(); at += Long.BYTES) {
                    Memory.putLong(page.address() + at, Memory.getLong(other.address()));
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isLessThan(1024);
        }
    }
}
