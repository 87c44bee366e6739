package io.millrace.internal.journal.write;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Requests huge pages for a journal while it is being written in bulk. One huge page costs the kernel far less than the small ones
 * that it replaces, but it costs that all at once, and is forced to disk whole. So rows that come slowly, or one by one, keep small
 * pages.
 *
 * <p>A <em>stretch</em> is the part of a file that one huge page holds. As the writer enters one, it offers the next to any thread that
 * has time to {@link #help}. If none has, the writer sees to that stretch itself when it gets there. It also tells
 * its {@link Pager} of the stretch that it has left.
 */
public final class BulkPaging {
    public static final int STRETCH_BYTES = 2 << 20;

    // Writing is in bulk if the last stretch was filled within both limits: at 40 MiB a second, in entries of 2 KiB.
    private static final long MOST_NANOS = 50_000_000;
    private static final int MOST_ENTRIES = 1024;

    /** The kernel refuses now and then because a page is busy. This many refusals in a row show that it has no huge pages to give. */
    static final int MOST_REFUSALS = 8;

    /** This many stretches then keep small pages. */
    static final int RESTING_STRETCHES = 128;

    private static final long NONE = 0;

    private final Pager pager;
    private final AtomicLong offer = new AtomicLong(NONE);
    private final AtomicInteger refusalsInARow = new AtomicInteger();

    // These are the writer's own.
    private long lastOffer = NONE;
    private long stretch = -1;
    private long firstClockNanos;
    private int entries = MOST_ENTRIES;
    private int stretchesToSkip;

    /** The system calls that this class needs. */
    public interface Pager {
        /**
         * Brings the stretch at an address into memory as a huge page, and returns whether it could. It must change no byte, and do no
         * harm if the writer has unmapped the stretch.
         */
        boolean enlarge(long address);

        /** Notes that the writer has filled the stretch at an address, which stays mapped during the call. It must change no byte. */
        default void leave(long address) {}
    }

    public BulkPaging(Pager pager) {
        this.pager = pager;
    }

    /**
     * Called while an entry is being written, when its mapping cannot be removed.
     *
     * @param position where the entry, which is at the address, lies in its file
     * @param mappedBytes how much of that mapping lies before the entry
     */
    void whileMapped(long address, long position, long mappedBytes) {
        long behind = position % STRETCH_BYTES + STRETCH_BYTES;
        if (lastOffer != NONE && position / STRETCH_BYTES != stretch && behind <= mappedBytes) {
            pager.leave(address - behind);
        }
    }

    /**
     * Called after each entry, under the writer's lock.
     *
     * @param position where the entry, which is at the address, lies in its file
     * @param roomBytes how much more the file and the disk are sure to take
     * @return whether the pages ahead are seen to, so that there need be no {@link PretouchLimit}
     */
    boolean note(long address, long position, long clockNanos, long roomBytes) {
        entries = Math.min(entries, MOST_ENTRIES) + 1;
        if (position / STRETCH_BYTES != stretch) {
            boolean inBulk = entries <= MOST_ENTRIES && clockNanos - firstClockNanos <= MOST_NANOS;
            stretch = position / STRETCH_BYTES;
            firstClockNanos = clockNanos;
            entries = 0;
            enter(address - position % STRETCH_BYTES, inBulk && roomBytes >= 2L * STRETCH_BYTES);
        }
        return lastOffer != NONE;
    }

    private void enter(long address, boolean wanted) {
        stretchesToSkip = Math.max(0, stretchesToSkip - 1);
        if (refusalsInARow.get() >= MOST_REFUSALS) {
            refusalsInARow.set(0);
            stretchesToSkip = RESTING_STRETCHES;
        }
        long next = wanted && stretchesToSkip == 0 ? address + STRETCH_BYTES : NONE;
        // Chronicle may have turned to another mapping since the offer.
        boolean wasHelped = offer.getAndSet(next) == NONE && lastOffer == address;
        lastOffer = next;
        if (next != NONE && !wasHelped) {
            enlarge(address);
        }
    }

    /** Takes the writer's offer, if there is one, and returns whether there was. Any thread may call it. */
    public boolean help() {
        long address = offer.get();
        boolean taken = address != NONE && offer.compareAndSet(address, NONE);
        if (taken) {
            enlarge(address);
        }
        return taken;
    }

    private void enlarge(long address) {
        if (pager.enlarge(address)) {
            refusalsInARow.set(0);
        } else {
            refusalsInARow.incrementAndGet();
        }
    }
}
