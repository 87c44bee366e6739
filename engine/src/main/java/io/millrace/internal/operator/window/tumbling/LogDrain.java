package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.batch.TextDictionary;
import org.jspecify.annotations.Nullable;

/**
 * Moves a large {@link WindowLog} into the table a little at a time, while rows keep coming. Once it has begun, all rows go to the table,
 * so a row's key has its entries moved first. A scan moves the others.
 */
final class LogDrain {
    private final WindowLog log;
    private final OpenWindows windows;
    private final WindowStorage storage;

    /** The number of the entry that the scan takes next, or 0 if none is under way. */
    private int next;

    LogDrain(WindowLog log, OpenWindows windows, WindowStorage storage) {
        this.log = log;
        this.windows = windows;
        this.storage = storage;
    }

    boolean hasBegun() {
        return next != 0;
    }

    /** No entry before this number is still to be moved. */
    int first() {
        return hasBegun() ? next : windows.leastFirst(log.next);
    }

    /** Scans so many entries, and returns how many it has moved. */
    int scan(int count, @Nullable TextDictionary dictionary) {
        next = first();
        int moved = 0;
        for (int until = next + count; next < until; next++) {
            moved += move(next, dictionary);
        }
        return moved;
    }

    /** Moves the entries of a key, given the number or complement that names its latest, and returns how many. */
    int moveKey(int latest, @Nullable TextDictionary dictionary) {
        int moved = 0;
        for (int link = latest, number;
                (number = Math.max(link, ~link)) >= log.oldest;
                link = log.earlier(log.entry(number))) {
            moved += move(number, dictionary);
        }
        return moved;
    }

    private int move(int number, @Nullable TextDictionary dictionary) {
        long entry = log.entry(number);
        long end = log.end(entry);
        if (end < windows.end(0)) {
            // It has been moved, or its window has closed.
            return 0;
        }
        storage.move(number, number + 1, end, dictionary);
        log.detach(entry);
        return 1;
    }

    /** Ends the scan, if there is one, and returns a number before which no entry is left. */
    int end() {
        int scanned = next;
        next = 0;
        return scanned;
    }
}
