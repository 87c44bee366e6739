package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.base.ResultWriter;
import org.jspecify.annotations.Nullable;

/**
 * Emits the results of the closed windows in a {@link WindowLog}. Those of many windows get their columns together, and the entries
 * are then cleared.
 */
final class ClosedWindows extends DeferredResults {
    /** This many entries are still in the nearest cache when their columns are set. */
    private static final int MOST_DEFERRED = 128;

    private final WindowLog log;
    private final ResultWriter results;

    // By position in the batch of results.
    private final long[] entries;
    private final long[] keys;

    private @Nullable TextDictionary dictionary;

    ClosedWindows(OperatorContext context, WindowLog log, ResultWriter results) {
        super(context);
        this.log = log;
        this.results = results;
        entries = new long[context.capacity()];
        keys = new long[context.capacity()];
    }

    /** Emits the entries of a window that are in a range of numbers, and returns how many. It takes the dictionary of their keys, if any. */
    int addAll(int first, int until, long start, long end, @Nullable TextDictionary ids) {
        dictionary = ids;
        int count = 0;
        for (int number = first, last; number < until; number = last) {
            if (to - from >= MOST_DEFERRED) {
                complete();
            }
            int row = reserve();
            last = number + Math.min(Math.min(until - number, MOST_DEFERRED), entries.length - row);
            if (!log.staysInCache()) {
                log.prefetch(number, last);
            }

            to = gather(number, last, end, row);
            results.begin(row, to, start, end);
            count += to - row;
        }
        return count;
    }

    /** Notes a window's entries among a range of numbers at the positions from one on, and returns the position after them. */
    private int gather(int first, int until, long end, int firstRow) {
        long[] origins = out.batch().timeline().origins();
        int row = firstRow;
        for (int number = first; number < until; number++) {
            long entry = log.entry(number);
            if (log.end(entry) == end) {
                entries[row] = entry;
                origins[row++] = log.origin(entry);
            }
        }
        return row;
    }

    @Override
    protected void fill() {
        int first = from;
        // If a result fails, those before it are kept, so abandon must find nothing to take back.
        from = to;
        writeKeys(first, to);
        results.completeAll(entries, first, to);
        results.accumulator().clearAll(entries, first, to);
    }

    private void writeKeys(int first, int end) {
        TextDictionary ids = dictionary;
        if (ids == null) {
            for (int row = first; row < end; row++) {
                keys[row] = log.key(entries[row]);
            }
            results.writeKeys(keys, first, end);
            return;
        }
        for (int column = 0; column < results.keyColumnCount(); column++) {
            for (int row = first; row < end; row++) {
                keys[row] = log.textId(entries[row], column);
            }
            results.keyColumn(column).setTexts(ids, keys, first, end);
        }
    }

    @Override
    protected void abandon() {
        withdrawAll();
    }
}
