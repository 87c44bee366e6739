package io.millrace.internal.state.memory;

import java.util.concurrent.atomic.AtomicLong;

/** A limit on native memory, shared by the accounts opened under it. Any thread may call it. */
public final class MemoryBudget {
    private final long limitBytes;
    private final HugePagePool pool;
    private final AtomicLong usedBytes = new AtomicLong();

    public MemoryBudget(long limitBytes) {
        this(limitBytes, HugePages.NONE);
    }

    public MemoryBudget(long limitBytes, HugePages hugePages) {
        if (limitBytes < 0) {
            throw new IllegalArgumentException("A memory budget cannot be negative: " + limitBytes + " bytes");
        }
        this.limitBytes = limitBytes;
        pool = new HugePagePool(hugePages);
    }

    public static MemoryBudget unlimited() {
        return new MemoryBudget(Long.MAX_VALUE);
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    public long limitBytes() {
        return limitBytes;
    }

    /** Opens a new account. The tag names its owner in errors and in {@link NativeMemory#outstanding()}. */
    public MemoryAccount account(String tag) {
        return new MemoryAccount(this, tag);
    }

    HugePagePool pool() {
        return pool;
    }

    public void reserve(String tag, long bytes) {
        long used;
        do {
            used = usedBytes.get();
            if (bytes > limitBytes - used) {
                throw new BudgetExceededException(
                        tag,
                        "The memory budget is full: '" + tag + "' wanted " + bytes
                                + " bytes more, with " + used + " in use of a limit of " + limitBytes
                                + ". Raise the budget, or keep less state.");
            }
        } while (!usedBytes.compareAndSet(used, used + bytes));
    }

    public void release(long bytes) {
        usedBytes.addAndGet(-bytes);
    }
}
