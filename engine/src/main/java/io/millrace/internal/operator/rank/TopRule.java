package io.millrace.internal.operator.rank;

import org.jspecify.annotations.Nullable;

/**
 * Which rows of a partition a top-N gives, and how.
 *
 * @param count the highest rank that is given
 * @param skipped the highest rank that is left out at the top, or 0
 * @param rankColumn the column that shows the rank, if one does
 * @param updates whether each change is given at once, and not the final rows at the end of the input
 */
public record TopRule(
        Ordering ordering,
        Numbering numbering,
        long count,
        long skipped,
        @Nullable String rankColumn,
        boolean updates) {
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
