package io.millrace.internal.operator.window;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.operator.DeferredResults;
import io.millrace.internal.operator.Outlet;
import io.millrace.internal.operator.Site;
import org.jspecify.annotations.Nullable;

/** The results of entries of a {@link WindowLog}. Those of many windows get their columns together, and the entries are then cleared. */
final class ClosedWindows implements DeferredResults {
    /** So many entries are still in the nearest cache when their columns are set. */
    private static final int MOST_DEFERRED = 128;

    private final WindowLog log;
    private final ResultWriter results;
    private final Outlet out;

    // By position in the batch of results.
    private final long[] entries;
    private final long[] keys;

    private @Nullable TextDictionary dictionary;
    private int from;
    private int to;

    ClosedWindows(Site site, WindowLog log, ResultWriter results) {
        this.log = log;
        this.results = results;
        out = site.out();
        entries = new long[site.capacity()];
        keys = new long[site.capacity()];
    }

    /** Emits the entries of a window that are in a range of numbers, and returns how many. It takes the dictionary of their keys, if any. */
    int addAll(int first, int until, long start, long end, @Nullable TextDictionary ids) {
        dictionary = ids;
        int count = 0;
        for (int number = first; number < until; number++) {
            if ((number - first) % MOST_DEFERRED == 0 && !log.staysInCache()) {
                log.prefetch(number, Math.min(until, number + MOST_DEFERRED));
            }
            long entry = log.entry(number);
            if (log.end(entry) == end) {
                if (out.isFull() || to - from == MOST_DEFERRED) {
                    complete();
                }
                int row = results.begin(start, end, log.origin(entry));
                from = from == to ? row : from;
                to = row + 1;
                entries[row] = entry;
                keys[row] = ids == null ? log.key(entry) : log.textId(entry);
                count++;
            }
        }
        return count;
    }

    @Override
    public void complete() {
        int first = from;
        if (first < to) {
            from = to;
            results.completeAll(keys, dictionary, entries, first, to);
            results.accumulator().clearAll(entries, first, to);
        }
    }

    @Override
    public void abandon() {
        if (from < to) {
            out.truncate(from);
            to = from;
        }
    }
}
