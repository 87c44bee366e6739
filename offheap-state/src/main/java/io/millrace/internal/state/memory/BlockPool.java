package io.millrace.internal.state.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * An allocator of blocks whose sizes are powers of two; a block's <em>order</em> is the exponent. Small blocks are cut from shared
 * pages and return to a free list for their order, linked through their first word. Large ones are pages of their own.
 */
public final class BlockPool {
    private static final int MAX_SHARED_ORDER = 18;
    private static final int FIRST_PAGE_BYTES = 512;

    private final Arena arena;
    private final long[] freeByOrder = new long[MAX_SHARED_ORDER + 1];
    private final List<Page> sharedPages = new ArrayList<>();
    private long nextPageBytes = FIRST_PAGE_BYTES;
    private long uncut;
    private long uncutBytes;

    public BlockPool(Arena arena) {
        this.arena = arena;
    }

    /** The least order that holds a size of two bytes or more. */
    public static int orderFor(long bytes) {
        return Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
    }

    /** Returns a block with any contents, aligned as the smallest order in use, up to a cache line. */
    public long allocate(int order) {
        long bytes = 1L << order;
        if (order > MAX_SHARED_ORDER) {
            return arena.allocate(bytes).address();
        }
        long block = freeByOrder[order];
        if (block != 0) {
            freeByOrder[order] = Memory.getLong(block);
            return block;
        }
        if (bytes > uncutBytes) {
            addPage(bytes);
        }
        return cut(bytes);
    }

    public void free(long block, int order) {
        if (order > MAX_SHARED_ORDER) {
            arena.free(block);
        } else {
            Memory.putLong(block, freeByOrder[order]);
            freeByOrder[order] = block;
        }
    }

    /** Frees the shared pages of which no block is in use, since free blocks of one order cannot serve another. */
    void trim() {
        if (sharedPages.size() < 2) {
            return;
        }
        freeUncut();
        sharedPages.sort(Comparator.comparingLong(Page::address));
        long[] starts = sharedPages.stream().mapToLong(Page::address).toArray();
        long[] usedBytes = sharedPages.stream().mapToLong(Page::bytes).toArray();
        for (int order = 0; order <= MAX_SHARED_ORDER; order++) {
            for (long block = freeByOrder[order]; block != 0; block = Memory.getLong(block)) {
                usedBytes[pageOf(block, starts)] -= 1L << order;
            }
        }
        for (int order = 0; order <= MAX_SHARED_ORDER; order++) {
            long block = freeByOrder[order];
            freeByOrder[order] = 0;
            while (block != 0) {
                long next = Memory.getLong(block);
                if (usedBytes[pageOf(block, starts)] > 0) {
                    free(block, order);
                }
                block = next;
            }
        }
        nextPageBytes = FIRST_PAGE_BYTES;
        for (int page = starts.length - 1; page >= 0; page--) {
            if (usedBytes[page] == 0) {
                arena.free(sharedPages.remove(page).address());
            }
        }
    }

    private static int pageOf(long block, long[] starts) {
        int found = Arrays.binarySearch(starts, block);
        return found >= 0 ? found : -found - 2;
    }

    private void addPage(long leastBytes) {
        Page page = arena.allocate(Math.max(leastBytes, nextPageBytes));
        sharedPages.add(page);
        freeUncut();
        uncut = page.address();
        uncutBytes = page.bytes();
        nextPageBytes = Math.min(2 * page.bytes(), Arena.FULL_PAGE_BYTES);
    }

    private void freeUncut() {
        while (uncutBytes > 0) {
            long bytes = Math.min(Long.highestOneBit(uncutBytes), 1L << MAX_SHARED_ORDER);
            free(cut(bytes), orderFor(bytes));
        }
    }

    private long cut(long bytes) {
        long block = uncut;
        uncut += bytes;
        uncutBytes -= bytes;
        return block;
    }
}
