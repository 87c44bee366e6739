package io.millrace.internal.journal.write;

/**
 * How a journal uses the disk.
 *
 * @param rollBytes a new file is begun rather than let one grow past this; every file takes at least one entry
 * @param reserveBytes appends are refused rather than leave less than this free, since a mapped write to a full disk
 *     cannot fail cleanly
 */
public record JournalSettings(long rollBytes, long reserveBytes) {
    /** Keeps a file within one mapping, and even the smallest entries within what Chronicle can index in one file. */
    public static final long MAX_ROLL_BYTES = 1L << 30;

    public JournalSettings {
        if (rollBytes < 1 || rollBytes > MAX_ROLL_BYTES) {
            throw new IllegalArgumentException(
                    "A journal file's size must be from 1 to " + MAX_ROLL_BYTES + " bytes, not " + rollBytes + ".");
        }
        if (reserveBytes < 0) {
            throw new IllegalArgumentException("The disk reserve must be 0 bytes or more, not " + reserveBytes + ".");
        }
    }

    /** Files of 256 MiB, and a reserve of as much. */
    public static JournalSettings defaults() {
        return new JournalSettings(256L << 20, 256L << 20);
    }
}
