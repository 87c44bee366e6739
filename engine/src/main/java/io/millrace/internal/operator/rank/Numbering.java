package io.millrace.internal.operator.rank;

import java.util.Locale;

/** How sorted rows are numbered. Rows that are equal in their order are called <em>peers</em>. */
public enum Numbering {
    /** 1, 2, 3, 4. */
    ROW_NUMBER,
    /** Peers share a number and leave a gap: 1, 2, 2, 4. */
    RANK,
    /** Peers share a number and leave no gap: 1, 2, 2, 3. */
    DENSE_RANK;

    /** The number of the row at an index from 0, given that of the row before it, or 0 for the first. */
    public long of(long index, long previous, boolean isPeerOfPrevious) {
        if (this == ROW_NUMBER) {
            return index + 1;
        }
        return isPeerOfPrevious ? previous : this == RANK ? index + 1 : previous + 1;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
