package io.millrace.internal.state.memory;

/**
 * Stores byte ranges that can grow, for state whose width is not fixed. A <em>handle</em> is the address of one word, usually inside
 * a slot's value, that names a blob. That word holds the address of the blob's block in a pool, or zero for an empty blob. A blob
 * that shrinks keeps its block until its length is 0, so only growth can pass the budget. One thread uses an instance.
 *
 * <pre>
 * 0        4       8
 * | length | order | bytes ... spare, up to 2^order |
 * </pre>
 */
public final class Blobs {
    private static final int LENGTH_OFFSET = 0;
    private static final int ORDER_OFFSET = 4;
    private static final long HEADER_BYTES = 8;

    /** A flag beside the order. */
    private static final int REARRANGED = 1 << 30;

    private final BlockPool pool;
    private long paddedBytes;

    public Blobs(Arena arena) {
        pool = new BlockPool(arena);
    }

    /** The address of a blob's bytes, valid until it is next resized. */
    public long address(long handle) {
        long block = Memory.getLong(handle);
        return block == 0 ? 0 : block + HEADER_BYTES;
    }

    /** The length that a blob was last given. */
    public int length(long handle) {
        long block = Memory.getLong(handle);
        return block == 0 ? 0 : Memory.getInt(block + LENGTH_OFFSET);
    }

    /**
     * Sets a blob's length, keeping its bytes and zeroing new ones, and returns its address. Growth takes amortised constant time a
     * byte, and a length of 0 frees the blob.
     */
    public long resize(long handle, int bytes) {
        int oldBytes = length(handle);
        long address = resizeToFill(handle, bytes);
        if (bytes > oldBytes) {
            Memory.zero(address + oldBytes, bytes - oldBytes);
        }
        return address;
    }

    /** As {@link #resize}, for a caller that goes on to write all new bytes, which are not zeroed. */
    public long resizeToFill(long handle, int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException(
                    "A blob's length must be from 0 to " + Integer.MAX_VALUE + " bytes, not " + bytes);
        }
        if (bytes == 0) {
            free(handle);
            return 0;
        }
        int oldBytes = length(handle);
        long block = Memory.getLong(handle);
        if (block == 0 || HEADER_BYTES + bytes > 1L << order(block)) {
            block = move(handle, oldBytes, BlockPool.orderFor(HEADER_BYTES + bytes));
        }

        Memory.putInt(block + LENGTH_OFFSET, bytes);
        paddedBytes += padded(bytes) - padded(oldBytes);
        return block + HEADER_BYTES;
    }

    /** A length rounded up to whole words. */
    public static long padded(int bytes) {
        return (bytes + (Long.BYTES - 1L)) & -Long.BYTES;
    }

    /** The sum of the padded lengths of all blobs. */
    public long paddedBytes() {
        return paddedBytes;
    }

    /** Returns to the budget the pages that hold no blob. */
    public void trim() {
        pool.trim();
    }

    public void free(long handle) {
        paddedBytes -= padded(length(handle));
        releaseBlock(handle);
    }

    private void releaseBlock(long handle) {
        long block = Memory.getLong(handle);
        if (block != 0) {
            pool.free(block, order(block));
            Memory.putLong(handle, 0);
        }
    }

    private long move(long handle, int keptBytes, int order) {
        long block = pool.allocate(order);
        Memory.putInt(block + ORDER_OFFSET, order);
        if (keptBytes > 0) {
            Memory.copy(address(handle), block + HEADER_BYTES, keptBytes);
        }
        releaseBlock(handle);
        Memory.putLong(handle, block);
        return block;
    }

    /**
     * Says that a reader rearranges a blob's bytes, but not their meaning. A snapshot may then hold either form, so the slot need not
     * count as changed. Only checked memory takes note.
     */
    public void markRearranged(long handle) {
        if (MemoryCheck.ENABLED) {
            long block = Memory.getLong(handle);
            Memory.putInt(block + ORDER_OFFSET, order(block) | REARRANGED);
        }
    }

    /** Whether the blob has been {@linkplain #markRearranged marked} since it last moved. */
    public boolean isRearranged(long handle) {
        long block = Memory.getLong(handle);
        return block != 0 && (Memory.getInt(block + ORDER_OFFSET) & REARRANGED) != 0;
    }

    private static int order(long block) {
        return Memory.getInt(block + ORDER_OFFSET) & ~REARRANGED;
    }
}
