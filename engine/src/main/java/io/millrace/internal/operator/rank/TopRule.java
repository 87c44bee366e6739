package io.millrace.internal.operator.rank;

import org.jspecify.annotations.Nullable;

/**
 * Which rows of a partition a top-N gives, and how.
 *
 * @param count the highest rank that is given
 * @param skipped the highest rank that is left out at the top, or 0
 * @param rankColumn the column that shows the rank, if one does
 */
public record TopRule(
        Ordering ordering,
        Numbering numbering,
        long count,
        long skipped,
        @Nullable String rankColumn,
        Emission emission) {
    /** When and how rows are given. */
    public enum Emission {
        /** Once, at the end of the input. */
        FINAL,
        /** At each change, as an update of a rank where that tells rows apart. */
        UPDATES,
        /** At each change, as retractions and new rows. */
        RETRACTIONS
    }

    boolean updates() {
        return emission != Emission.FINAL;
    }

    /** Whether just one row is kept. */
    boolean isSingle() {
        return count == 1 && numbering == Numbering.ROW_NUMBER;
    }

    /** Whether no row after the last of some sorted ones can have a rank that is given, unless it is a peer. */
    boolean isFull(long size, long lastRank) {
        return (numbering == Numbering.DENSE_RANK ? lastRank : size) >= count;
    }

    /** Whether an entry is among the best of a partition that {@linkplain #isFull is full}, given the last of those. */
    boolean admits(EntryFormat format, long entry, long last) {
        return (numbering == Numbering.ROW_NUMBER ? format.compare(entry, last) : format.compareValues(entry, last))
                <= 0;
    }

    /** The rank of the entry at an index from 0. {@code previous} is the entry before it, which has its rank, and is not read for the first. */
    long rankOf(EntryFormat format, long index, long entry, long previous) {
        return index == 0 || numbering == Numbering.ROW_NUMBER
                ? index + 1
                : numbering.of(index, format.rank(previous), format.compareValues(entry, previous) == 0);
    }
}
