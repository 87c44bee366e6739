package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.collection.TimeQueue;
import java.util.Arrays;

/**
 * Caches the newest right row of each {@linkplain KeyIds key id} for an as-of join, as a reference into the {@link RecentRows}. Most
 * rows are replaced before their room is needed, and never reach a table.
 */
public final class LatestRows implements KeyIds.Notes {
    private static final int NONE = -1;

    private final RecentRows rows;
    private final TimeQueue queue;
    private final Runnable store;

    /** By id: the number of its row without the sign, or {@link #NONE}. */
    private int[] numbers = {};

    /** The ids that have rows. */
    private int[] ids = {};

    private int size;

    /** The action stores the row that the recent rows show. */
    @SuppressWarnings("this-escape") // The rows call back only when more are added.
    public LatestRows(RecentRows rows, Runnable store) {
        this.rows = rows;
        this.queue = rows.queue;
        this.store = store;
        rows.lendTo(this);
    }

    int size() {
        return size;
    }

    /**
     * Once the rows are sorted up to a time: takes those that are due, for as long as each has a key id and is of an origin or later.
     * It returns whether it has taken all that were due.
     */
    public boolean takeUpTo(long latest, long leastOrigin) {
        long[] times = queue.times();
        int[] items = queue.items();
        int[] keyIds = rows.keyIds();
        long[] origins = rows.origins();
        int[] byId = numbers;
        int next = queue.head();
        int end = next + queue.size();
        for (; next < end && times[next] <= latest; next++) {
            int number = items[next];
            int id = keyIds[number & (keyIds.length - 1)];
            if (id == KeyIds.NONE || origins[number & (origins.length - 1)] < leastOrigin) {
                break;
            }
            if (byId[id] == NONE) {
                ids[size++] = id;
            }
            byId[id] = number & Integer.MAX_VALUE;
        }
        queue.removeFirst(next - queue.head());
        return next == end || times[next] > latest;
    }

    /**
     * For a range of rows of the other side, in the order of time: takes the rows up to a lag before each, and puts the handle of its
     * key's latest at its position. It stops at the first for which it cannot, or that is older than an origin, and returns that position.
     */
    public int matchAll(Timeline timeline, int[] keyIds, int from, int to, long lag, long leastOrigin, long[] found) {
        long[] times = timeline.times();
        int mask = rows.keyIds().length - 1;
        for (int row = from; row < to; row++) {
            if (!takeUpTo(times[row] - lag, leastOrigin)) {
                return row;
            }
            int number = numbers[keyIds[row]];
            if (number == NONE || timeline.origin(row) < leastOrigin) {
                return row;
            }
            found[row] = ColumnarRing.handleOf(number & mask);
        }
        return to;
    }

    /** Whether a key has a row. */
    public boolean has(int id) {
        return numbers[id] != NONE;
    }

    /** The handle of a key's row, which it has. */
    public long handle(int id) {
        return ColumnarRing.handleOf(numbers[id] & (rows.keyIds().length - 1));
    }

    /** Stores all rows but those among the last n to arrive, and leaves the recent rows showing the one that they did. */
    void storeAllButLast(int count) {
        int shown = rows.number();
        for (int i = size - 1; i >= 0; i--) {
            int id = ids[i];
            if (rows.age(numbers[id]) > count) {
                rows.turnTo(numbers[id]);
                numbers[id] = NONE;
                ids[i] = ids[--size];
                store.run();
            }
        }
        rows.turnTo(shown);
    }

    /** Stores all rows. */
    @Override
    public void clear() {
        storeAllButLast(0);
    }

    @Override
    public void growTo(int idBound) {
        int known = numbers.length;
        ids = Arrays.copyOf(ids, idBound);
        numbers = Arrays.copyOf(numbers, idBound);
        Arrays.fill(numbers, known, idBound, NONE);
    }
}
