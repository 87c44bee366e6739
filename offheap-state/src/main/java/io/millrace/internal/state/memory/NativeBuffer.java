package io.millrace.internal.state.memory;

/** A range of native memory that starts zeroed and can grow. One thread at a time uses an instance. */
public final class NativeBuffer implements AutoCloseable {
    private final MemoryAccount account;
    private Page page;
    private long address;
    private long capacity;

    /** Allocates at least the given size, or throws {@link BudgetExceededException}. */
    public NativeBuffer(MemoryAccount account, long bytes) {
        this.account = account;
        page = account.allocate(bytes);
        address = page.address();
        capacity = page.bytes();
    }

    /** The first byte, on a cache line. It is valid until the buffer grows or closes. */
    public long address() {
        return address;
    }

    public long capacity() {
        return capacity;
    }

    /**
     * Doubles the buffer until it holds the given size, keeping its contents and zeroing the rest, and returns its
     * address.
     *
     * @throws BudgetExceededException if there is no room, in which case the buffer is as it was
     */
    public long ensure(long bytes) {
        if (bytes > capacity) {
            grow(bytes);
        }
        return address;
    }

    /**
     * Like {@link #ensure}, for a caller that does its own doubling, up to a limit. It grows to just the given size, and once it is large it does so in place, since
     * fresh memory costs far more than its use.
     */
    public long ensureExactly(long bytes, long mostBytes) {
        if (bytes > capacity && address != 0 && page.extend(bytes)) {
            capacity = page.bytes();
        } else if (bytes > capacity) {
            growTo(bytes, bytes > HugePages.BYTES ? mostBytes : 0);
        }
        return address;
    }

    private void grow(long bytes) {
        long doubled = Math.max(1, capacity);
        while (doubled < bytes && doubled <= Page.MAX_BYTES) {
            doubled *= 2;
        }
        growTo(doubled, 0);
    }

    private void growTo(long bytes, long roomBytes) {
        if (address == 0) {
            throw new IllegalStateException("A buffer of '" + account.tag() + "' was used after it was closed");
        }
        Page larger = account.allocate(bytes, roomBytes);
        Memory.copy(address, larger.address(), capacity);
        page.close();
        page = larger;
        address = larger.address();
        capacity = larger.bytes();
    }

    /** Frees the buffer; a second call does nothing. */
    @Override
    public void close() {
        page.close();
        address = 0;
        capacity = 0;
    }
}
