package io.millrace.internal.operator.window.session;

import io.millrace.internal.operator.collection.TimeSorter;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;

/**
 * A queue of the cached sessions that are about to close, which have no timers. They leave in the order that timers would give: by
 * end, then by origin.
 */
final class ClosingSessions {
    private final SlotTable sessions;
    private final TimeSorter sorter;

    private long[] slots = {};
    private long[] ends = {};

    /** Once they are sorted: where each one's slot is. */
    private int[] places = {};

    private int next;
    private int size;

    ClosingSessions(SlotTable sessions, TimeSorter sorter) {
        this.sorter = sorter;
        this.sessions = sessions;
    }

    /** Makes room for this many, which its sorter must have too. It must be empty. */
    void growTo(int capacity) {
        slots = new long[capacity];
        ends = new long[capacity];
        places = new int[capacity];
    }

    /** All are to be added in the order of their ends, and then {@link #sortTies} called, before any is removed. */
    void add(long session, long end) {
        slots[size] = session;
        ends[size] = end;
        places[size] = size;
        size++;
    }

    void sortTies() {
        for (int from = 0, to; from < size; from = to) {
            to = from + 1;
            while (to < size && ends[to] == ends[from]) {
                to++;
            }
            if (to > from + 1) {
                sortByOrigin(from, to);
            }
        }
    }

    private void sortByOrigin(int from, int to) {
        long end = ends[from];
        for (int i = from; i < to; i++) {
            ends[i] = sessions.origin(slots[places[i]]);
        }
        sorter.sort(ends, places, from, to);
        Arrays.fill(ends, from, to, end);
    }

    /** The end of the first, or the end of time if there is none. */
    long firstEnd() {
        return next < size ? ends[next] : Nanos.END;
    }

    /** Removes and returns the first, unless it comes after a timer of this time and origin; else returns none. */
    long pollBefore(long time, long origin) {
        if (next == size
                || ends[next] > time
                || (ends[next] == time && sessions.origin(slots[places[next]]) > origin)) {
            return SlotTable.NONE;
        }
        long session = slots[places[next++]];
        if (next == size) {
            next = 0;
            size = 0;
        }
        return session;
    }
}
