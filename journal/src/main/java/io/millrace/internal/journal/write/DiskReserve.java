package io.millrace.internal.journal.write;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Refuses writes that would leave less free disk space than the configured reserve. Asking the file system costs more than an
 * append, so it is asked again only after a few megabytes, or a second of the journal clock. Callers hold the writer's lock.
 */
final class DiskReserve {
    private static final long MAX_ALLOWANCE_BYTES = 8 << 20;

    /** The most that is brought into memory ahead of the writer, by a {@link PretouchLimit} or by {@link BulkPaging}. */
    private static final long AHEAD_BYTES = Math.max(PretouchLimit.LEAD_BYTES, 2 * BulkPaging.STRETCH_BYTES);

    private static final long RECHECK_NANOS = 1_000_000_000;

    /** Room for Chronicle's own headers and table, and for rounding up to the file system's blocks. */
    private static final long SLACK_BYTES = 256 << 10;

    private final Path journalDir;
    private final JournalSettings settings;
    private final Disk disk;
    private long allowanceBytes;
    private long checkedAtNanos;
    private boolean roomAhead;

    DiskReserve(Path journalDir, JournalSettings settings, Disk disk) {
        this.journalDir = journalDir;
        this.settings = settings;
        this.disk = disk;
    }

    void take(long bytes, long clockNanos) {
        if (bytes > allowanceBytes || Long.compareUnsigned(clockNanos - checkedAtNanos, RECHECK_NANOS) > 0) {
            check(bytes);
            checkedAtNanos = clockNanos;
        }
        allowanceBytes -= bytes;
    }

    /** Asks the file system now whether this many bytes fit. */
    void check(long bytes) {
        allowanceBytes = 0;
        long usableBytes;
        try {
            usableBytes = disk.usableBytes(journalDir);
        } catch (IOException e) {
            throw JournalException.cannot("learn the free space under", journalDir, e);
        }
        long spareBytes = Math.max(0, usableBytes - settings.reserveBytes()) - SLACK_BYTES;
        if (spareBytes < bytes) {
            throw new JournalException("The disk under " + journalDir + " is nearly full: " + (usableBytes >> 20)
                    + " MiB are free, and the journal leaves " + (settings.reserveBytes() >> 20)
                    + " MiB in reserve. All that was journaled is sound. Free some space, then run again.");
        }
        allowanceBytes = Math.min(spareBytes, MAX_ALLOWANCE_BYTES);
        roomAhead = spareBytes - allowanceBytes >= AHEAD_BYTES;
    }

    /** Whether the pages that are taken ahead of the writer fit too. */
    boolean hasRoomAhead() {
        return roomAhead;
    }
}
