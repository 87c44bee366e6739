package io.millrace.internal.journal.read;

import java.nio.file.Path;

/**
 * Describes the intact part of one journal file. With no entries, its last sequence is one below its first, and both clocks are that
 * of the last entry before it, or {@code Long.MIN_VALUE}.
 *
 * @param lastEntryPosition where its last entry starts, or its head if it has none
 * @param bytes where the sound part ends; the file itself is sparse, and longer
 */
public record JournalFile(
        Path path,
        int number,
        long firstSequence,
        long lastSequence,
        long firstClockNanos,
        long lastClockNanos,
        int lastEntryPosition,
        long bytes) {
    public long entries() {
        return lastSequence - firstSequence + 1;
    }
}
