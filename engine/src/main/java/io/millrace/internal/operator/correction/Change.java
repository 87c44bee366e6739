package io.millrace.internal.operator.correction;

import io.millrace.internal.batch.Batch;

/**
 * What a row means in a flow of <em>changes</em>, which is how a window takes rows that can update.
 *
 * <p>An update alone would not do, since a map may have dropped the id that says which row it replaces. So the old row is sent again, and
 * meets the same filters and maps as before. A new row is a {@link #PUT}. A replacement is {@link #HIDE}, {@code PUT}, {@link #DROP},
 * and a removal the same without the {@code PUT}. Whichever of the two versions a filter leaves out, a window thus knows when a change is
 * complete, and never shows a result from halfway through.
 *
 * <p>Each row also has a <em>place</em>: the arrival number of its first version, which settles ties. A flow of changes runs in the
 * collector, where nothing is merged by origin, so the origin in its timeline is free to carry both.
 */
public enum Change {
    /** Adds a row, in place of a hidden one of the same time and place if there is one. */
    PUT,
    /** Announces that a row no longer counts. */
    HIDE,
    /** Removes the row that was hidden, unless it has been replaced. */
    DROP;

    private static final Change[] ALL = values();
    private static final int BITS = 2;

    @SuppressWarnings("EnumOrdinal") // It never leaves the process.
    public long at(long place) {
        return place << BITS | ordinal();
    }

    public static Change of(Batch batch, int row) {
        return ALL[(int) batch.timeline().origin(row) & ((1 << BITS) - 1)];
    }

    public static long placeOf(Batch batch, int row) {
        return batch.timeline().origin(row) >>> BITS;
    }
}
