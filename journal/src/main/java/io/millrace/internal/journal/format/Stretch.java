package io.millrace.internal.journal.format;

import java.util.List;

/**
 * Some entries that follow one another in a file, which a reader may skip if it wants none of their rows.
 *
 * @param lastPosition where the last of them starts in the file
 * @param sources what is known of each source's rows in them, for the sources that have any
 */
public record Stretch(
        long firstSequence, long lastSequence, int lastPosition, long lastClockNanos, List<Times> sources) {
    /** The least and the greatest event time of one source's rows, and the column that holds those. */
    public record Times(int source, int column, long least, long greatest) {}
}
