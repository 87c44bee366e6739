package io.millrace.internal.operator;

import java.util.Arrays;

/**
 * Numbers, each with a time, that leave by time and then arrival. It sorts only when one is asked for, and then only the new
 * ones and those that they overtake, in about constant time each.
 */
final class TimeQueue {
    /** So few are sorted by inserting each. */
    private static final int FEW = 8;

    /** Sorting may touch this many that were in order already, besides {@link #OVERTAKEN_PER_NEW} for each new one. */
    private static final int OVERTAKEN_FREELY = 2048;

    private static final int OVERTAKEN_PER_NEW = 16;

    /** Past this many in a bucket, insertion is too slow to finish the sort. */
    private static final int CROWDED = 24;

    private long[] times = {};
    private int[] items = {};
    private long[] spareTimes = {};
    private int[] spareItems = {};
    private int[] counts = {};

    // Those from the head up to "sorted" are in order, and the rest, up to the tail, are as they came.
    private int head;
    private int sorted;
    private int tail;
    /** The least time of those that are not in order yet. */
    private long leastNew = Long.MAX_VALUE;

    int size() {
        return tail - head;
    }

    /** Makes room for so many in all. */
    void growTo(int capacity) {
        // With room for as many again, moving them to the front takes constant time for each.
        times = Arrays.copyOf(times, 2 * capacity);
        items = Arrays.copyOf(items, 2 * capacity);
        spareTimes = new long[capacity];
        spareItems = new int[capacity];
        counts = new int[2 * capacity + 1];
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

    /** Adds numbers that rise by one from the first, with the times at a range of listed positions. */
    void addAll(int first, long[] given, int[] positions, int from, int to) {
        reserve(to - from);
        int shift = tail - from;
        long least = leastNew;
        for (int i = from; i < to; i++) {
            long time = given[positions[i]];
            times[shift + i] = time;
            items[shift + i] = first + i - from;
            least = time < least ? time : least;
        }
        leastNew = least;
        tail = shift + to;
    }

    /** How far the least of its numbers is behind another, where numbers may wrap; 0 if it is empty. */
    int greatestAge(int newest) {
        int age = 0;
        for (int i = head; i < tail; i++) {
            age = Math.max(age, newest - items[i]);
        }
        return age;
    }

    /** Sorts those up to a time at least, and returns false if that took more work than the new ones can pay for. */
    boolean sort(long latest) {
        return latest < leastNew || sortNew();
    }

    /** Once they are sorted up to a time: whether the first is at or before it. */
    boolean hasDue(long latest) {
        return head < tail && times[head] <= latest;
    }

    long firstTime() {
        return head < tail ? times[head] : Long.MAX_VALUE;
    }

    int removeFirst() {
        return items[head++];
    }

    /** Likewise: how many are, up to a limit. */
    int countDue(long latest, int most) {
        int count = 0;
        for (int end = Math.min(most, size()); count < end && times[head + count] <= latest; ) {
            count++;
        }
        return count;
    }

    /** By its place from the first. */
    long time(int place) {
        return times[head + place];
    }

    int item(int place) {
        return items[head + place];
    }

    void removeFirst(int count) {
        head += count;
    }

    private boolean sortNew() {
        int added = tail - sorted;
        int first = Math.max(sorted, head + 1);
        while (first < tail && times[first] >= times[first - 1]) {
            first++;
        }
        sorted = tail;
        leastNew = Long.MAX_VALUE;
        if (first >= tail) {
            return true;
        }
        long least = Long.MAX_VALUE;
        for (int i = first; i < tail; i++) {
            least = times[i] < least ? times[i] : least;
        }
        int from = firstAfter(least, head, first);
        if (tail - first <= FEW) {
            for (int i = first; i < tail; i++) {
                insert(i, firstAfter(times[i], from, i));
            }
        } else {
            distribute(from, tail);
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

    /** Sorts a range stably: a counting pass on the leading bits of the times, and then each bucket. */
    private void distribute(int from, int to) {
        int count = to - from;
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            long time = times[i];
            if (time < least) {
                least = time;
            }
            if (time > greatest) {
                greatest = time;
            }
        }
        int bucketBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - bucketBits);
        int buckets = (int) ((greatest - least) >>> shift) + 1;
        System.arraycopy(times, from, spareTimes, 0, count);
        System.arraycopy(items, from, spareItems, 0, count);
        Arrays.fill(counts, 0, buckets, 0);
        for (int i = 0; i < count; i++) {
            counts[(int) ((spareTimes[i] - least) >>> shift)]++;
        }
        int fullest = 0;
        for (int bucket = 0, start = from; bucket < buckets; bucket++) {
            int inBucket = counts[bucket];
            fullest = Math.max(fullest, inBucket);
            counts[bucket] = start;
            start += inBucket;
        }
        for (int i = 0; i < count; i++) {
            int at = counts[(int) ((spareTimes[i] - least) >>> shift)]++;
            times[at] = spareTimes[i];
            items[at] = spareItems[i];
        }
        if (shift > 0) {
            if (fullest > CROWDED) {
                distributeCrowded(from, to, least, shift);
            }
            insertEach(from, to);
        }
    }

    /** Each level takes at least five more bits of the times, which bounds the depth. */
    private void distributeCrowded(int from, int to, long least, int shift) {
        for (int start = from, end; start < to; start = end) {
            long bucket = (times[start] - least) >>> shift;
            end = start + 1;
            while (end < to && (times[end] - least) >>> shift == bucket) {
                end++;
            }
            if (end - start > CROWDED) {
                distribute(start, end);
            }
        }
    }

    private void insertEach(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long time = times[i];
            if (time < times[i - 1]) {
                int item = items[i];
                int at = i;
                do {
                    times[at] = times[at - 1];
                    items[at] = items[at - 1];
                    at--;
                } while (at > from && times[at - 1] > time);
                times[at] = time;
                items[at] = item;
            }
        }
    }
}
