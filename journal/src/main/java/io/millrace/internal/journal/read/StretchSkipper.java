package io.millrace.internal.journal.read;

import io.millrace.internal.journal.format.Stretch;
import io.millrace.internal.journal.format.StretchFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;

/** Moves a reader past the stretches of its file that are not wanted. For one thread. */
final class StretchSkipper {
    private final StretchFile format;
    private final Predicate<Stretch> isUnwanted;

    /** Those of the current file, by their first entry. */
    private final List<Stretch> unwanted = new ArrayList<>();

    private int next;

    StretchSkipper(UUID journalId, Predicate<Stretch> isUnwanted) {
        format = new StretchFile(journalId);
        this.isUnwanted = isUnwanted;
    }

    void turnTo(EntryReader file) {
        unwanted.clear();
        next = 0;
        for (Stretch stretch : format.read(file.path())) {
            if (isUnwanted.test(stretch)) {
                unwanted.add(stretch);
            }
        }
        unwanted.sort(Comparator.comparingLong(Stretch::firstSequence));
    }

    /** Takes stretches that touch as one, so that only the last entry of the last is read. */
    void skip(EntryReader file) {
        Stretch furthest = null;
        long reached = file.sequence();
        while (next < unwanted.size() && unwanted.get(next).firstSequence() <= reached + 1) {
            Stretch stretch = unwanted.get(next++);
            if (stretch.lastSequence() > reached) {
                furthest = stretch;
                reached = stretch.lastSequence();
            }
        }
        if (furthest != null) {
            file.skipToEndOf(furthest);
        }
    }
}
