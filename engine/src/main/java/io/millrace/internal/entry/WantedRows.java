package io.millrace.internal.entry;

import io.millrace.internal.journal.format.Stretch;
import org.jspecify.annotations.Nullable;

/** Which rows of a journal a reader wants, by source and event time. It tells the entries and stretches that have none of them. One thread uses it. */
public final class WantedRows {
    private record Range(int column, long least, long greatest, TimeColumnFinder finder) {}

    private final JournalCatalog catalog;

    // By source. One that is wanted and has no range is wanted whole.
    private final boolean[] isWanted;
    private final @Nullable Range[] ranges;

    /** Wants no rows so far. */
    public WantedRows(JournalCatalog catalog) {
        this.catalog = catalog;
        isWanted = new boolean[catalog.sources().size()];
        ranges = new Range[isWanted.length];
    }

    public void addAll(String source) {
        isWanted[catalog.source(source).index()] = true;
    }

    /** Both ends count. */
    public void add(String source, int column, long least, long greatest) {
        SourceRecord stored = catalog.source(source);
        addAll(source);
        ranges[stored.index()] = new Range(
                column, least, greatest, new TimeColumnFinder(stored.layout().schema()));
    }

    /** Whether an entry may have wanted rows. Where it holds the times of another column, or none, it may. */
    public boolean mayBeIn(Entry entry) {
        if (entry.rowCount() == 0 || !isWanted[entry.source()]) {
            return false;
        }
        Range range = ranges[entry.source()];
        return range == null
                || !entry.isPacked()
                || !isOutside(range, range.finder.in(entry), entry.leastTime(), entry.greatestTime());
    }

    public boolean areNoneIn(Stretch stretch) {
        for (Stretch.Times times : stretch.sources()) {
            Range range = ranges[times.source()];
            if (isWanted[times.source()]
                    && (range == null || !isOutside(range, times.column(), times.least(), times.greatest()))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isOutside(Range range, int column, long least, long greatest) {
        return column == range.column && (greatest < range.least || least > range.greatest);
    }
}
