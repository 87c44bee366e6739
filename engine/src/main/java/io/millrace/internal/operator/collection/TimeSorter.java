package io.millrace.internal.operator.collection;

import io.millrace.internal.batch.WordBounds;
import java.util.Arrays;

/**
 * A stable bucket sort of times, each with an int attached, in about constant time for each. It deals them into as many buckets as
 * there are times, and then puts neighbours in order. One thread uses it.
 *
 * <p>It works on <em>keys</em> of one word: a time's distance from the least, above the place that it had.
 */
public final class TimeSorter {
    private static final int PLACE_BITS = 21;
    private static final int PLACE_MASK = (1 << PLACE_BITS) - 1;
    private static final int DISTANCE_BITS = Long.SIZE - 1 - PLACE_BITS;

    /** The most times that can be sorted together. */
    private static final int MOST_TIMES = 1 << PLACE_BITS;

    /** With more moves than this for each key, insertion is too slow to finish the sort. */
    private static final int MOST_MOVES = 6;

    private long[] keys = {};
    private long[] givenTimes = {};
    private int[] givenItems = {};
    private int[] counts = {};

    /** Makes room to sort this many at a time. */
    public void growTo(int capacity) {
        if (capacity > MOST_TIMES) {
            throw new IllegalArgumentException("At most " + MOST_TIMES + " times can be sorted, not " + capacity);
        }
        keys = new long[capacity];
        givenTimes = new long[capacity];
        givenItems = new int[capacity];
        counts = new int[capacity];
    }

    /** Sorts a range of times, and moves each item with its time. */
    public void sort(long[] times, int[] items, int from, int to) {
        if (to - from < 2) {
            return;
        }
        long least = WordBounds.least(times, from, to);
        long greatest = WordBounds.greatest(times, from, to);
        if (least < greatest) {
            sortBetween(times, items, from, to, least, greatest);
        }
    }

    /** Likewise, where no time is outside two bounds, which differ. */
    void sortBetween(long[] times, int[] items, int from, int to, long least, long greatest) {
        int count = to - from;
        // Distances too long for a key lose their lowest bits, which are sorted afterwards.
        int lostBits = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - DISTANCE_BITS);
        long scale = (((long) count << DISTANCE_BITS) - 1) / ((greatest - least) >>> lostBits);
        System.arraycopy(times, from, givenTimes, 0, count);
        System.arraycopy(items, from, givenItems, 0, count);
        if (lostBits == 0) {
            deal(givenTimes, count, least, scale);
        } else {
            dealShortened(times, from, count, least, lostBits, scale);
        }
        carryGreatest(keys, count);
        boolean isSorted = insertEach(keys, count);
        unpack(times, items, from, count);
        if (!isSorted || lostBits > 0) {
            sortBuckets(times, items, from, to, least, lostBits, scale);
        }
    }

    private static int bucketOf(long distance, long scale) {
        return (int) ((distance * scale) >>> DISTANCE_BITS);
    }

    /** Puts the keys of the first n times in the order of their buckets. */
    private void deal(long[] times, int count, long least, long scale) {
        int[] next = counts;
        long[] into = keys;
        Arrays.fill(next, 0, count, 0);
        for (int i = 0; i < count; i++) {
            next[bucketOf(times[i] - least, scale)]++;
        }
        for (int bucket = 0, start = 0; bucket < count; bucket++) {
            int inBucket = next[bucket];
            next[bucket] = start;
            start += inBucket;
        }
        for (int i = 0; i < count; i++) {
            long distance = times[i] - least;
            into[next[bucketOf(distance, scale)]++] = (distance << PLACE_BITS) + i;
        }
    }

    private void dealShortened(long[] times, int from, int count, long least, int lostBits, long scale) {
        for (int i = 0; i < count; i++) {
            givenTimes[i] = (givenTimes[i] - least) >>> lostBits;
        }
        deal(givenTimes, count, 0, scale);
        System.arraycopy(times, from, givenTimes, 0, count);
    }

    /**
     * Sorts the buckets of up to four keys. Which of two neighbours is the less cannot be predicted, so the greatest three so far are
     * carried along without a branch.
     */
    private static void carryGreatest(long[] keys, int count) {
        if (count <= 3) {
            return;
        }
        insertEach(keys, 3);
        long low = keys[0];
        long middle = keys[1];
        long high = keys[2];
        for (int i = 3; i < count; i++) {
            long key = keys[i];
            long excess = excess(high, key);
            high += excess;
            key -= excess;
            excess = excess(middle, key);
            middle += excess;
            key -= excess;
            excess = excess(low, key);
            low += excess;
            keys[i - 3] = key - excess;
        }
        keys[count - 3] = low;
        keys[count - 2] = middle;
        keys[count - 1] = high;
    }

    /** By how much a key is greater than another, or 0. */
    private static long excess(long held, long key) {
        long difference = key - held;
        return difference & ~(difference >> 63);
    }

    /** Returns false if it gave up, with each key still in its bucket. */
    private static boolean insertEach(long[] keys, int count) {
        long movesLeft = (long) MOST_MOVES * count;
        for (int i = firstOutOfOrder(keys, 1, count); i < count; i = firstOutOfOrder(keys, i + 1, count)) {
            long key = keys[i];
            int at = i;
            do {
                keys[at] = keys[at - 1];
            } while (--at > 0 && keys[at - 1] > key);
            keys[at] = key;
            if ((movesLeft -= i - at) < 0) {
                return false;
            }
        }
        return true;
    }

    private static int firstOutOfOrder(long[] keys, int from, int count) {
        int i = from;
        while (i < count && keys[i] > keys[i - 1]) {
            i++;
        }
        return i;
    }

    private void unpack(long[] times, int[] items, int from, int count) {
        for (int i = 0; i < count; i++) {
            int place = (int) keys[i] & PLACE_MASK;
            times[from + i] = givenTimes[place];
            items[from + i] = givenItems[place];
        }
    }

    /** Each level parts the least time from the greatest and halves the range at least, which bounds the depth. */
    private void sortBuckets(long[] times, int[] items, int from, int to, long least, int lostBits, long scale) {
        for (int start = from, end; start < to; start = end) {
            int bucket = bucketOf((times[start] - least) >>> lostBits, scale);
            end = start + 1;
            while (end < to && bucketOf((times[end] - least) >>> lostBits, scale) == bucket) {
                end++;
            }
            sort(times, items, start, end);
        }
    }
}
