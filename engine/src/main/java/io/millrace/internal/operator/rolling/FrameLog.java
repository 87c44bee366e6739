package io.millrace.internal.operator.rolling;

import io.millrace.internal.state.Memory;
import io.millrace.internal.state.MemoryAccount;
import io.millrace.internal.state.NativeBuffer;
import org.agrona.BitUtil;

/** The entries of a {@link TimeFrameCache}, as columns of words in native memory. They are numbered as they come, and lie in a ring. */
final class FrameLog implements AutoCloseable {
    private final MemoryAccount account;
    private final int columns;
    private NativeBuffer memory;
    private long capacity = 1;

    FrameLog(MemoryAccount account, int columns) {
        this.account = account;
        this.columns = columns;
        memory = new NativeBuffer(account, entryBytes());
    }

    /** The memory that it takes for each entry that it has room for. */
    long entryBytes() {
        return (long) BitUtil.findNextPositivePowerOfTwo(columns) * Long.BYTES;
    }

    /** A power of two. */
    long capacity() {
        return capacity;
    }

    /** The address of an entry's word in a column. */
    long address(int column, long number) {
        return memory.address() + (column * capacity + (number & (capacity - 1))) * Long.BYTES;
    }

    long get(int column, long number) {
        return Memory.getLong(address(column, number));
    }

    /** How many entries, from one on, lie before the ring's end. */
    int beforeWrap(long number) {
        return (int) (capacity - (number & (capacity - 1)));
    }

    /** Sets a column of the entries from a number on to a range of words. */
    void put(int column, long number, long[] words, int from, int to) {
        int count = Math.min(to - from, beforeWrap(number));
        Memory.copy(words, from, address(column, number), count);
        if (count < to - from) {
            Memory.copy(words, from + count, address(column, 0), to - from - count);
        }
    }

    /** Doubles its capacity. If the budget refuses, it is as it was. */
    void grow() {
        long base = memory.ensure(2 * capacity * entryBytes());
        long bytes = capacity * Long.BYTES;
        // With two copies of a column end to end, each entry is at its new place too.
        for (long column = columns - 1L; column >= 0; column--) {
            Memory.copy(base + column * bytes, base + (2 * column + 1) * bytes, bytes);
            Memory.copy(base + column * bytes, base + 2 * column * bytes, bytes);
        }
        capacity *= 2;
    }

    /** Gives its memory back, and forgets all entries. */
    void shrink() {
        memory.close();
        memory = new NativeBuffer(account, entryBytes());
        capacity = 1;
    }

    @Override
    public void close() {
        memory.close();
    }
}
