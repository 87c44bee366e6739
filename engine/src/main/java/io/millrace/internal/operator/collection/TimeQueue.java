package io.millrace.internal.operator.collection;

import io.millrace.internal.batch.WordBounds;
import java.util.Arrays;

/**
 * A priority queue of ints, which leave in the order of their times and then of their arrival. It sorts only when one is asked for,
 * and then only the new ones and those that they overtake, in about constant time each.
 */
public final class TimeQueue {
    /** So few are sorted by inserting each. */
    private static final int FEW = 8;

    /** Sorting may touch this many that were in order already, besides {@link #OVERTAKEN_PER_NEW} for each new one. */
    private static final int OVERTAKEN_FREELY = 2048;

    private static final int OVERTAKEN_PER_NEW = 16;

    private final TimeSorter sorter = new TimeSorter();
    private long[] times = {};
    private int[] items = {};

    // Room for those that a merge moves.
    private long[] oldTimes = {};
    private int[] oldItems = {};

    // Those from the head up to "sorted" are in order, and the rest, up to the tail, are as they came.
    private int head;
    private int sorted;
    private int tail;
    /** The least time of those that are not in order yet. */
    private long leastNew = Long.MAX_VALUE;

    /** The greatest time of all, if it is not empty. */
    private long greatestTime;

    public int size() {
        return tail - head;
    }

    /** Makes room for this many in all. */
    public void growTo(int capacity) {
        // With room for as many again, moving them to the front takes constant time for each.
        times = Arrays.copyOf(times, 2 * capacity);
        items = Arrays.copyOf(items, 2 * capacity);
        sorter.growTo(capacity);
    }

    private void reserve(int more) {
        if (tail + more > times.length || head >= size()) {
            System.arraycopy(times, head, times, 0, size());
            System.arraycopy(items, head, items, 0, size());
            sorted -= head;
            tail -= head;
            head = 0;
        }
    }

    /**
     * Adds one or more numbers that rise by one from the first, with the times in an array from an index on, and the least and the
     * greatest of those.
     */
    public void addAll(int first, long[] given, int index, int count, long least, long greatest) {
        reserve(count);
        System.arraycopy(given, index, times, tail, count);
        int[] numbers = items;
        for (int at = tail, end = tail + count, shift = first - tail; at < end; at++) {
            numbers[at] = at + shift;
        }
        leastNew = Math.min(leastNew, least);
        greatestTime = size() == 0 ? greatest : Math.max(greatestTime, greatest);
        tail += count;
    }

    /**
     * As {@link #addAll} for the first n times of an array, whose order is known. It returns false, and adds none, where a merge
     * would not be cheap.
     *
     * @param order the indexes of those times, by time and then index
     */
    public boolean mergeAll(int first, long[] given, char[] order, int count) {
        long least = given[order[0]];
        long greatest = given[order[count - 1]];
        int overtaken = sorted < tail ? Integer.MAX_VALUE : tail - firstAfter(least, head, tail);
        greatest = size() == 0 ? greatest : Math.max(greatestTime, greatest);
        // The merge compares by subtracting, which must not overflow.
        if (overtaken > OVERTAKEN_FREELY || greatest - least < 0) {
            return false;
        }
        reserve(count);
        append(first, given, order, count);
        merge(tail - overtaken, tail, tail + count);
        greatestTime = greatest;
        tail += count;
        sorted = tail;
        return true;
    }

    private void append(int first, long[] given, char[] order, int count) {
        long[] allTimes = times;
        int[] numbers = items;
        for (int i = 0, at = tail; i < count; i++) {
            int index = order[i];
            allTimes[at + i] = given[index];
            numbers[at + i] = first + index;
        }
    }

    /** Merges two sorted ranges that lie side by side. Which comes next is unpredictable, so that takes no branch. */
    private void merge(int from, int middle, int to) {
        int olds = middle - from;
        if (oldTimes.length < olds) {
            oldTimes = new long[OVERTAKEN_FREELY];
            oldItems = new int[OVERTAKEN_FREELY];
        }
        long[] allTimes = times;
        int[] numbers = items;
        long[] heldTimes = oldTimes;
        int[] heldItems = oldItems;
        System.arraycopy(allTimes, from, heldTimes, 0, olds);
        System.arraycopy(numbers, from, heldItems, 0, olds);
        int old = 0;
        int at = from;
        for (int fresh = middle; old < olds && fresh < to; at++) {
            long difference = allTimes[fresh] - heldTimes[old];
            int takesFresh = (int) (difference >> 63);
            allTimes[at] = heldTimes[old] + (difference & takesFresh);
            numbers[at] = heldItems[old] + ((numbers[fresh] - heldItems[old]) & takesFresh);
            fresh -= takesFresh;
            old += 1 + takesFresh;
        }
        // New ones that are left are in their places already.
        System.arraycopy(heldTimes, old, allTimes, at, olds - old);
        System.arraycopy(heldItems, old, numbers, at, olds - old);
    }

    /** How far the least of its numbers is behind another, where numbers may wrap; 0 if it is empty. */
    public int greatestAge(int newest) {
        int age = 0;
        for (int i = head; i < tail; i++) {
            age = Math.max(age, newest - items[i]);
        }
        return age;
    }

    /** Sorts those up to a time at least, and returns false if that took more work than the new ones can pay for. */
    public boolean sort(long latest) {
        return latest < leastNew || sortNew();
    }

    /** Once they are sorted up to a time: whether the first is at or before it. */
    public boolean hasDue(long latest) {
        return head < tail && times[head] <= latest;
    }

    public long firstTime() {
        return head < tail ? times[head] : Long.MAX_VALUE;
    }

    public int removeFirst() {
        return items[head++];
    }

    /** Once they are sorted up to a time: how many are at or before it, up to a limit. */
    public int countDue(long latest, int most) {
        return hasDue(latest) ? firstAfter(latest, head, head + Math.min(most, size())) - head : 0;
    }

    /** Where the first is in {@link #times} and {@link #items}, for a loop that reads many. */
    public int head() {
        return head;
    }

    public long[] times() {
        return times;
    }

    public int[] items() {
        return items;
    }

    public void removeFirst(int count) {
        head += count;
    }

    private boolean sortNew() {
        int added = tail - sorted;
        long least = leastNew;
        int first = Math.max(sorted, head + 1);
        while (first < tail && times[first] >= times[first - 1]) {
            first++;
        }
        sorted = tail;
        leastNew = Long.MAX_VALUE;
        if (first >= tail) {
            return true;
        }
        // Where most of the new ones are in order, the rest may overtake far fewer than the least of all would.
        if (2 * (tail - first) < added) {
            least = WordBounds.least(times, first, tail);
        }
        int from = firstAfter(least, head, first);
        if (tail - first <= FEW) {
            for (int i = first; i < tail; i++) {
                insert(i, firstAfter(times[i], from, i));
            }
        } else {
            sorter.sortBetween(times, items, from, tail, least, greatestTime);
        }
        return tail - from <= OVERTAKEN_FREELY + (long) OVERTAKEN_PER_NEW * added;
    }

    /** The first place in a sorted range whose time is after one. */
    private int firstAfter(long time, int from, int to) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            if (times[middle] <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void insert(int from, int at) {
        long time = times[from];
        int item = items[from];
        System.arraycopy(times, at, times, at + 1, from - at);
        System.arraycopy(items, at, items, at + 1, from - at);
        times[at] = time;
        items[at] = item;
    }
}
