package io.millrace.internal.state.memory;

import org.agrona.BitUtil;
import org.agrona.UnsafeApi;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One native allocation, which starts zeroed and on a cache line. One owner closes it, once no thread uses its memory.
 */
public final class Page implements AutoCloseable {
    /** Beyond any machine, and low enough that sizes can be doubled and padded without overflow. */
    static final long MAX_BYTES = 1L << 60;

    private static final long CACHE_LINE_BYTES = BitUtil.CACHE_LINE_LENGTH;

    private final MemoryAccount account;
    private final HugePagePool pool;
    private final UnsafeBuffer buffer = new UnsafeBuffer(0, 0);
    private final long address;
    /** How far it can be {@linkplain #extend extended}. */
    private final long roomBytes;

    private long bytes;
    private long allocation;

    Page(MemoryAccount account, long bytes, long roomBytes, HugePagePool pool) {
        this.roomBytes = roomBytes;
        this.account = account;
        this.bytes = bytes;
        this.pool = pool;
        allocation =
                roomBytes == HugePages.BYTES ? pool.take() : UnsafeApi.allocateMemory(roomBytes + CACHE_LINE_BYTES);
        address = alignToCacheLine(allocation);
        if (roomBytes > HugePages.BYTES) {
            pool.askForHugePagesWithin(address, roomBytes);
        }
        MemoryCheck.allocated(address, bytes, account.tag());
        Memory.zero(address, bytes);
        buffer.wrap(address, (int) Math.min(bytes, Integer.MAX_VALUE));
    }

    /** Grows in place, with zeroes, and returns false if it has no room for that. */
    boolean extend(long largerBytes) {
        long aligned = alignToCacheLine(largerBytes);
        if (aligned > roomBytes) {
            return false;
        }
        account.charge(aligned - bytes);
        MemoryCheck.freed(address);
        MemoryCheck.allocated(address, aligned, account.tag());
        Memory.zero(address + bytes, aligned - bytes);
        bytes = aligned;
        buffer.wrap(address, (int) Math.min(bytes, Integer.MAX_VALUE));
        return true;
    }

    public long address() {
        return address;
    }

    public long bytes() {
        return bytes;
    }

    /** A bounds-checked view, which ends at 2 GiB as all Agrona buffers do, and is empty once the page is closed. */
    public AtomicBuffer buffer() {
        return buffer;
    }

    /** Frees the page; a second call does nothing. */
    @Override
    public void close() {
        if (allocation != 0) {
            buffer.wrap(0, 0);
            MemoryCheck.freed(address);
            long freed = allocation;
            MemoryCheck.release(bytes, () -> free(freed));
            allocation = 0;
            account.release(bytes);
        }
    }

    private void free(long freed) {
        if (roomBytes == HugePages.BYTES) {
            pool.giveBack(freed);
        } else {
            UnsafeApi.freeMemory(freed);
        }
    }

    static long alignToCacheLine(long value) {
        return BitUtil.align(value, CACHE_LINE_BYTES);
    }
}
