package io.millrace.internal.state.memory;

import java.util.Arrays;

/**
 * An allocator of fixed-width slots whose addresses never change. A slot's <em>id</em> is positive: its page's number, from 1, then
 * its place in the page.
 *
 * <p>Free slots are tracked by <em>chunk</em>: 64 neighbours with a bit each. Chunks that have a free slot wait in a
 * queue, and the first is used up in address order. So slots created together lie together, in whatever order their
 * forerunners were removed, where a plain free list would grow ever more shuffled. A page's chunk records lie before
 * its slots, in reverse, so one address finds both.
 *
 * <pre>
 * page:   | ... | chunk 1 | chunk 0 | slot 0 | slot 1 | ... |
 * chunk:  | free bits (8) | next in the queue (4) | marks, which belong to {@code ChangeTracker} (28) |
 * </pre>
 */
public final class Slab {
    public static final int CHUNK_SLOTS = Long.SIZE;

    private static final int CHUNK_BYTES = 40;
    private static final int FREE_BITS_OFFSET = 0;
    private static final int NEXT_OFFSET = 8;
    private static final int MARKS_OFFSET = 12;
    private static final int FIRST_PAGE_BYTES = 2048;

    /** With this many, what is left over is small enough to waste for the sake of a {@linkplain HugePages huge page}. */
    private static final int CHUNKS_THAT_FILL_A_PAGE = 16;

    private static final int MOST_WARM_BYTES = 512 << 10;
    private static final int WARM_STEP_BYTES = 1 << 10;

    private final Arena arena;
    private final long slotBytes;
    private final int fullPageSlots;
    private final int placeBits;
    private final int placeMask;
    private long[] firstSlotByPage = new long[8];
    private int[] slotsByPage = new int[8];
    private int lastPage;
    private int nextPageSlots;
    private long bytes;

    // How far keepWarm has come.
    private int warmPage;
    private long warmedBytes;

    // A chunk is named by the id of its first slot, and 0 ends the queue.
    private int firstQueued;
    private int lastQueued;

    public Slab(Arena arena, long slotBytes) {
        this.arena = arena;
        this.slotBytes = slotBytes;
        long fullPageChunks = (Arena.FULL_PAGE_BYTES - CHUNK_BYTES) / (CHUNK_BYTES + CHUNK_SLOTS * slotBytes);
        fullPageSlots = fullPageChunks >= CHUNKS_THAT_FILL_A_PAGE
                ? (int) fullPageChunks * CHUNK_SLOTS
                : slotsWithin(Arena.FULL_PAGE_BYTES, slotBytes);
        nextPageSlots = slotsWithin(FIRST_PAGE_BYTES, slotBytes);
        placeBits = BlockPool.orderFor(Math.max(fullPageSlots, CHUNK_SLOTS));
        placeMask = (1 << placeBits) - 1;
    }

    /** The address of a slot, or 0 for the id 0. */
    public long address(int id) {
        return firstSlotByPage[id >>> placeBits] + (id & placeMask) * slotBytes;
    }

    /** Whether any number is the id of a slot, in use or not. */
    public boolean has(int id) {
        return id >>> placeBits <= lastPage && (id & placeMask) < slotsByPage[id >>> placeBits];
    }

    /** Returns the id of a slot with any contents. */
    public int allocate() {
        if (firstQueued == 0) {
            addPage();
        }
        int chunk = firstQueued;
        long record = chunkRecord(chunk);
        long freeBits = Memory.getLong(record + FREE_BITS_OFFSET);
        long remaining = freeBits & (freeBits - 1);
        Memory.putLong(record + FREE_BITS_OFFSET, remaining);
        if (remaining == 0) {
            firstQueued = Memory.getInt(record + NEXT_OFFSET);
        }
        return chunk + Long.numberOfTrailingZeros(freeBits);
    }

    public static int chunkOf(int id) {
        return id & -CHUNK_SLOTS;
    }

    public long slotBytes() {
        return slotBytes;
    }

    /** A slot's bit in the words of its chunk. */
    public static long bit(int id) {
        return 1L << (id & (CHUNK_SLOTS - 1));
    }

    /** The address of the marks of a slot's chunk, which start as zeroes. */
    public long marks(int id) {
        return chunkRecord(id) + MARKS_OFFSET;
    }

    /** The chunk after the given one, where 0 stands before the first and after the last. */
    public int nextChunk(int chunk) {
        int page = chunk >>> placeBits;
        if ((chunk & placeMask) + CHUNK_SLOTS < slotsByPage[page]) {
            return chunk + CHUNK_SLOTS;
        }
        return page == lastPage ? 0 : (page + 1) << placeBits;
    }

    /** The bits of a chunk's slots that are in use. */
    public long usedBits(int chunk) {
        return ~Memory.getLong(chunkRecord(chunk) + FREE_BITS_OFFSET) & allBits(slotsByPage[chunk >>> placeBits]);
    }

    /** A page's slots fill its chunks, or else lie in one. */
    private static long allBits(int pageSlots) {
        return -1L >>> (CHUNK_SLOTS - Math.min(CHUNK_SLOTS, pageSlots));
    }

    /** Frees some slots of a chunk. */
    public void free(int chunk, long bits) {
        long record = chunkRecord(chunk);
        long freeBits = Memory.getLong(record + FREE_BITS_OFFSET);
        Memory.putLong(record + FREE_BITS_OFFSET, freeBits | bits);
        if (freeBits == 0) {
            Memory.putInt(record + NEXT_OFFSET, 0);
            if (firstQueued == 0) {
                firstQueued = chunk;
            } else {
                Memory.putInt(chunkRecord(lastQueued) + NEXT_OFFSET, chunk);
            }
            lastQueued = chunk;
        }
    }

    /**
     * Reads the next few of its slots, round and round, unless they are too many to stay in a core's caches. It returns what
     * {@link Memory#touch} does.
     */
    public long keepWarm() {
        if (lastPage == 0 || bytes > MOST_WARM_BYTES) {
            return 0;
        }
        if (warmedBytes >= slotsByPage[warmPage] * slotBytes) {
            warmPage = warmPage == lastPage ? 1 : warmPage + 1;
            warmedBytes = 0;
        }
        int step = (int) Math.min(WARM_STEP_BYTES, slotsByPage[warmPage] * slotBytes - warmedBytes);
        warmedBytes += step;
        return Memory.touch(firstSlotByPage[warmPage] + warmedBytes - step, step);
    }

    private long chunkRecord(int chunk) {
        return firstSlotByPage[chunk >>> placeBits] - ((chunk & placeMask) / CHUNK_SLOTS + 1L) * CHUNK_BYTES;
    }

    private void addPage() {
        if (lastPage == Integer.MAX_VALUE >>> placeBits) {
            throw new BudgetExceededException(
                    arena.tag(),
                    "A table of '" + arena.tag()
                            + "' has as many slots as one table can hold. Use more workers, or keep less state.");
        }
        int slots = nextPageSlots;
        long recordsBytes = Page.alignToCacheLine((slots + CHUNK_SLOTS - 1L) / CHUNK_SLOTS * CHUNK_BYTES);
        boolean fills = slots == fullPageSlots && slots >= CHUNKS_THAT_FILL_A_PAGE * CHUNK_SLOTS;
        Page page = arena.allocate(fills ? Arena.FULL_PAGE_BYTES : recordsBytes + slots * slotBytes);
        if (++lastPage == firstSlotByPage.length) {
            firstSlotByPage = Arrays.copyOf(firstSlotByPage, 2 * lastPage);
            slotsByPage = Arrays.copyOf(slotsByPage, 2 * lastPage);
        }
        slotsByPage[lastPage] = slots;
        bytes += slots * slotBytes;
        firstSlotByPage[lastPage] = page.address() + recordsBytes;
        for (int place = 0; place < slots; place += CHUNK_SLOTS) {
            free((lastPage << placeBits) + place, allBits(slots));
        }
        nextPageSlots = Math.min(2 * slots, fullPageSlots);
    }

    private static int slotsWithin(int pageBytes, long slotBytes) {
        return (int) Math.max(1, Long.highestOneBit(pageBytes / slotBytes));
    }
}
