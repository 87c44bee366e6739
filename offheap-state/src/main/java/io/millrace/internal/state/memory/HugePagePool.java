package io.millrace.internal.state.memory;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/**
 * Supplies the pages that are exactly one {@linkplain HugePages huge page} long. It cuts them from larger regions, since each
 * request for huge pages costs two of the mappings that the kernel rations, and slack for alignment. A page takes memory only once
 * it is touched, and a region is freed with its last page. Any thread may call it.
 */
final class HugePagePool {
    static final int PAGES = 16;

    private final HugePages hugePages;
    private final List<Region> regions = new ArrayList<>();

    private static final class Region {
        final long allocation = UnsafeApi.allocateMemory((PAGES + 1L) * HugePages.BYTES);
        final long start = BitUtil.align(allocation, HugePages.BYTES);
        final BitSet taken = new BitSet(PAGES);

        boolean holds(long page) {
            return page >= start && page < start + (long) PAGES * HugePages.BYTES;
        }
    }

    HugePagePool(HugePages hugePages) {
        this.hugePages = hugePages;
    }

    /** Returns the address of a page with any contents. */
    synchronized long take() {
        Region region = regions.stream()
                .filter(candidate -> candidate.taken.cardinality() < PAGES)
                .findFirst()
                .orElseGet(this::add);
        int place = region.taken.nextClearBit(0);
        region.taken.set(place);
        return region.start + (long) place * HugePages.BYTES;
    }

    /** For a larger allocation of the caller's own: asks for the huge pages that lie wholly within it. */
    void askForHugePagesWithin(long address, long bytes) {
        long start = BitUtil.align(address, HugePages.BYTES);
        long end = (address + bytes) & -HugePages.BYTES;
        if (start < end) {
            hugePages.askFor(start, end - start);
        }
    }

    private Region add() {
        Region region = new Region();
        regions.add(region);
        hugePages.askFor(region.start, (long) PAGES * HugePages.BYTES);
        return region;
    }

    synchronized void giveBack(long page) {
        Region region = regions.stream()
                .filter(candidate -> candidate.holds(page))
                .findFirst()
                .orElseThrow();
        region.taken.clear((int) ((page - region.start) / HugePages.BYTES));
        if (region.taken.isEmpty()) {
            regions.remove(region);
            UnsafeApi.freeMemory(region.allocation);
        }
    }
}
