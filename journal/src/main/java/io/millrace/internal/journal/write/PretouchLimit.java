package io.millrace.internal.journal.write;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The address up to which another thread should fault in the writer's mapping, so that the writer takes no page faults itself. The
 * writer may unmap that memory at any moment, so an address from here must never be touched.
 */
public final class PretouchLimit {
    /** It moves by so much at a time, so that its readers seldom miss their caches. */
    public static final int STEP_BYTES = 64 << 10;

    /** How far it lies ahead of the writer. Chronicle maps more than this beyond the end of any entry. */
    public static final int LEAD_BYTES = 2 << 20;

    private final AtomicLong address = new AtomicLong();

    /**
     * Moves the limit after an append. There is none at the start of a file, which may stay small, nor where it would lie beyond the
     * room in the file or on the disk.
     */
    void note(long writtenAddress, long fileBytes, long roomBytes) {
        boolean wanted = fileBytes >= LEAD_BYTES && roomBytes >= LEAD_BYTES;
        long next = wanted ? (writtenAddress + LEAD_BYTES) & -STEP_BYTES : 0;
        if (next != address.getPlain()) {
            address.setRelease(next);
        }
    }

    /** A multiple of {@link #STEP_BYTES}, which jumps when the writer turns to another mapping; or 0. */
    public long address() {
        return address.getAcquire();
    }
}
