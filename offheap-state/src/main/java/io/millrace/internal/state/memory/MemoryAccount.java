package io.millrace.internal.state.memory;

import java.util.concurrent.atomic.AtomicLong;

/** Allocates native pages for one owner, such as an operator, and charges them to a {@link MemoryBudget}. Any thread may call it. */
public final class MemoryAccount {
    private final MemoryBudget budget;
    private final String tag;
    private final AtomicLong usedBytes = new AtomicLong();

    MemoryAccount(MemoryBudget budget, String tag) {
        this.budget = budget;
        this.tag = tag;
    }

    String tag() {
        return tag;
    }

    /** The size of this account's open pages. */
    public long usedBytes() {
        return usedBytes.get();
    }

    /**
     * Allocates a zeroed page, which the caller must close. Its size is rounded up to one or more whole cache lines.
     *
     * @throws BudgetExceededException if there is no room
     */
    public Page allocate(long bytes) {
        return allocate(bytes, 0);
    }

    /** The same, with addresses kept free after it up to a larger size. They take no memory and no budget until the page is extended. */
    Page allocate(long bytes, long roomBytes) {
        if (bytes < 0 || bytes > Page.MAX_BYTES) {
            throw new IllegalArgumentException(
                    "'" + tag + "' asked for a page of " + bytes + " bytes; the range is 0 to " + Page.MAX_BYTES);
        }
        long pageBytes = Page.alignToCacheLine(Math.max(bytes, 1));
        budget.reserve(tag, pageBytes);
        Page page;
        try {
            page = new Page(this, pageBytes, Math.max(pageBytes, roomBytes), budget.pool());
        } catch (RuntimeException | Error e) {
            budget.release(pageBytes);
            throw e;
        }
        usedBytes.addAndGet(pageBytes);
        NativeMemory.record(tag, pageBytes);
        return page;
    }

    void charge(long moreBytes) {
        budget.reserve(tag, moreBytes);
        usedBytes.addAndGet(moreBytes);
        NativeMemory.record(tag, moreBytes);
    }

    void release(long pageBytes) {
        NativeMemory.record(tag, -pageBytes);
        usedBytes.addAndGet(-pageBytes);
        budget.release(pageBytes);
    }
}
