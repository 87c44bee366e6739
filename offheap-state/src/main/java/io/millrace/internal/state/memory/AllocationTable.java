package io.millrace.internal.state.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Records the live allocations, against which {@link MemoryCheck} checks each access. Any thread may call it. A check that passes
 * allocates nothing, and takes no lock if it finds its allocation in the cache.
 */
final class AllocationTable {
    private static final int CACHE_SLOTS = 1 << 15;

    // Large allocations are cached by blocks of 16 KiB, and small ones by cache lines, so that neighbours seldom
    // collide.
    private static final int LARGE_SHIFT = 14;
    private static final int SMALL_SHIFT = 6;

    private static final int FREED_REMEMBERED = 1024;

    /** An error blames an allocation that lies at most so far from the access. */
    private static final long NEAR_BYTES = 4096;

    private static final Allocation NONE = new Allocation(0, 0, "");

    /** In the order of their addresses. */
    private final List<Allocation> live = new ArrayList<>();

    /** The newest first. They serve only to explain an error. */
    private final ArrayDeque<Allocation> freed = new ArrayDeque<>();

    /** Read without the lock, since a stale entry only fails to match. */
    private final Allocation[] cache = new Allocation[CACHE_SLOTS];

    private static final class Allocation {
        final long start;
        final long end;
        final String owner;
        volatile boolean isFreed;

        Allocation(long start, long bytes, String owner) {
            this.start = start;
            this.end = start + bytes;
            this.owner = owner;
        }

        boolean allows(long address, long bytes) {
            return contains(address) && bytes > 0 && bytes <= end - address && !isFreed;
        }

        boolean contains(long address) {
            return address >= start && address < end;
        }

        long distanceTo(long address) {
            return Math.max(0, Math.max(start - address, address - (end - 1)));
        }

        @Override
        public String toString() {
            return "the " + (end - start) + " bytes of '" + owner + "' at 0x" + Long.toHexString(start);
        }
    }

    AllocationTable() {
        Arrays.fill(cache, NONE);
    }

    synchronized void add(long address, long bytes, String owner) {
        if (bytes == 0) {
            return;
        }
        // What overlaps the new range was freed without notice, as the garbage collector frees a lost buffer.
        int before = lastStartingAtOrBefore(address + bytes - 1);
        while (before >= 0 && live.get(before).end > address) {
            removeAt(before--);
        }
        live.add(before + 1, new Allocation(address, bytes, owner));
    }

    synchronized void remove(long address) {
        int index = lastStartingAtOrBefore(address);
        if (index >= 0 && live.get(index).start == address) {
            removeAt(index);
        }
    }

    private void removeAt(int index) {
        Allocation allocation = live.remove(index);
        allocation.isFreed = true;
        freed.addFirst(allocation);
        if (freed.size() > FREED_REMEMBERED) {
            freed.removeLast();
        }
    }

    void check(long address, long bytes) {
        if (bytes != 0
                && !cache[slot(address, SMALL_SHIFT)].allows(address, bytes)
                && !cache[slot(address, LARGE_SHIFT)].allows(address, bytes)) {
            search(address, bytes);
        }
    }

    private synchronized void search(long address, long bytes) {
        int index = lastStartingAtOrBefore(address);
        Allocation found = index < 0 ? NONE : live.get(index);
        if (!found.allows(address, bytes)) {
            throw new MemoryAccessError(describe(address, bytes) + " " + cause(address, bytes, found) + ".");
        }
        long block = address >>> LARGE_SHIFT << LARGE_SHIFT;
        boolean fillsBlock = found.allows(block, 1 << LARGE_SHIFT);
        cache[slot(address, fillsBlock ? LARGE_SHIFT : SMALL_SHIFT)] = found;
    }

    private static int slot(long address, int shift) {
        long block = address >>> shift;
        return (int) (block ^ (block >>> 13)) & (CACHE_SLOTS - 1);
    }

    /** Returns -1 if there is none. */
    private int lastStartingAtOrBefore(long address) {
        int low = 0;
        int high = live.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (live.get(middle).start <= address) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    static String describe(long address, long bytes) {
        return "An access of " + bytes + " bytes at 0x" + Long.toHexString(address);
    }

    private String cause(long address, long bytes, Allocation before) {
        if (bytes < 0) {
            return "has a negative length";
        }
        if (before.contains(address)) {
            return "overruns " + before;
        }
        Stream<String> afterFree = freed.stream()
                .filter(allocation -> allocation.contains(address))
                .map(allocation -> "is a use after free of " + allocation);
        Stream<String> nearMiss = live.stream()
                .filter(allocation -> allocation.distanceTo(address) <= NEAR_BYTES)
                .sorted(Comparator.comparingLong(allocation -> allocation.distanceTo(address)))
                .map(allocation -> (address < allocation.start ? "underruns " : "overruns ") + allocation);
        // Both can be true, where a live allocation lies beside a freed one.
        String causes = Stream.concat(afterFree.limit(1), nearMiss.limit(1)).collect(Collectors.joining(", or "));
        return causes.isEmpty() ? "lies in no live allocation" : causes;
    }
}
