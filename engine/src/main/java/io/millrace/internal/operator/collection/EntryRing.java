package io.millrace.internal.operator.collection;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.NativeBuffer;
import org.agrona.BitUtil;

/** A ring buffer of fixed-width entries in native memory, which can grow. Entries are numbered as they come. */
public final class EntryRing implements AutoCloseable {
    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final MemoryAccount account;
    private final long entryBytes;
    private NativeBuffer memory;
    private long capacity = 1;

    public EntryRing(MemoryAccount account, int entryBytes) {
        this.account = account;
        this.entryBytes = entryBytes;
        memory = new NativeBuffer(account, reservedBytesPerEntry());
    }

    /** From one entry to the next. */
    public long entryBytes() {
        return entryBytes;
    }

    /** The memory that it takes for each entry that it has room for. */
    public long reservedBytesPerEntry() {
        return BitUtil.findNextPositivePowerOfTwo(entryBytes);
    }

    /** A power of two. */
    public long capacity() {
        return capacity;
    }

    public long address(long number) {
        return memory.address() + (number & (capacity - 1)) * entryBytes;
    }

    /** How many entries, from one on, lie before the ring's end. */
    public int beforeWrap(long number) {
        return (int) (capacity - (number & (capacity - 1)));
    }

    /** Prefetches this many entries, from one on and up to the ring's end. */
    public void prefetch(long number, int count) {
        touched = Memory.touch(address(number), (int) (Math.min(count, beforeWrap(number)) * entryBytes));
    }

    /** Doubles its capacity. If the budget refuses, it is as it was. */
    public void grow() {
        long base = memory.ensure(2 * capacity * reservedBytesPerEntry());
        // With two copies end to end, each entry is at its new place too.
        Memory.copy(base, base + capacity * entryBytes, capacity * entryBytes);
        capacity *= 2;
    }

    /** Gives its memory back, and forgets all entries. */
    public void shrink() {
        memory.close();
        memory = new NativeBuffer(account, reservedBytesPerEntry());
        capacity = 1;
    }

    @Override
    public void close() {
        memory.close();
    }
}
