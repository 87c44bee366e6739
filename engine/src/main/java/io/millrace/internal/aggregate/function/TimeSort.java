package io.millrace.internal.aggregate.function;

import io.millrace.internal.state.memory.Memory;

/**
 * Sorts records in native memory by the time in their first word, and keeps the order of equal times. It merges in place, by
 * rotation, in O(n log² n) steps, or O(n) if they are nearly in order.
 */
final class TimeSort {
    private TimeSort() {}

    /** Sorts records of which the first are sorted already, and returns how many of those have kept their places. */
    static int sortIn(long records, int width, int sorted, int count) {
        if (sorted == count) {
            return count;
        }
        sort(records, width, sorted, count);
        int unmoved = search(records, width, 0, sorted, time(records, width, sorted), /* afterEqual= */ true);
        merge(records, width, unmoved, sorted, count);
        return unmoved;
    }

    private static void sort(long records, int width, int from, int to) {
        if (to - from > 1) {
            int middle = (from + to) >>> 1;
            sort(records, width, from, middle);
            sort(records, width, middle, to);
            merge(records, width, from, middle, to);
        }
    }

    /** Halves the longer part, cuts the other at that time, exchanges the inner pieces, and merges each side. */
    private static void merge(long records, int width, int from, int middle, int to) {
        if (from == middle || middle == to || time(records, width, middle - 1) <= time(records, width, middle)) {
            return;
        }
        int left = (from + middle) >>> 1;
        int right = (middle + to) >>> 1;
        if (middle - from >= to - middle) {
            right = search(records, width, middle, to, time(records, width, left), /* afterEqual= */ false);
        } else {
            left = search(records, width, from, middle, time(records, width, right), /* afterEqual= */ true);
        }
        reverse(records, width, left, middle);
        reverse(records, width, middle, right);
        reverse(records, width, left, right);
        int cut = left + right - middle;
        merge(records, width, from, left, cut);
        merge(records, width, cut, right, to);
    }

    /** Where a time belongs in a sorted range. */
    private static int search(long records, int width, int from, int to, long time, boolean afterEqual) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            long found = time(records, width, middle);
            if (found < time || (afterEqual && found == time)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static void reverse(long records, int width, int from, int to) {
        for (long low = records + (long) from * width, high = records + (to - 1L) * width;
                low < high;
                low += width, high -= width) {
            for (int at = 0; at < width; at += Long.BYTES) {
                long word = Memory.getLong(low + at);
                Memory.putLong(low + at, Memory.getLong(high + at));
                Memory.putLong(high + at, word);
            }
        }
    }

    private static long time(long records, int width, int index) {
        return Memory.getLong(records + (long) index * width);
    }
}
