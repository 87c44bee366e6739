package io.millrace.internal.operator.window.tumbling;

import java.util.Arrays;

/** The open windows of {@link CachedWindows}, in the order of their ends, each with the range of its entries' numbers. */
final class OpenWindows {
    /** A batch of sparse rows may open a window for each, before any closes. */
    private static final int MOST_WINDOWS = 1 << 14;

    private static final int START = 0;
    private static final int END = 1;
    private static final int FIRST = 2;
    private static final int UNTIL = 3;
    private static final int WORDS = 4;

    private long[] words = new long[4 * WORDS];
    private int head;
    private int size;

    int size() {
        return size;
    }

    long start(int index) {
        return words[at(index) + START];
    }

    long end(int index) {
        return words[at(index) + END];
    }

    /** None of its entries is before this one. */
    int first(int index) {
        return (int) words[at(index) + FIRST];
    }

    /** All of its entries are before this one. */
    int until(int index) {
        return (int) words[at(index) + UNTIL];
    }

    void setUntil(int index, int number) {
        words[at(index) + UNTIL] = number;
    }

    private int at(int index) {
        return ((head + index) * WORDS) & (words.length - 1);
    }

    /** Adds a window whose entries will begin at a number, and returns whether it had room. */
    boolean insert(int index, long start, long end, int first) {
        if (size * WORDS == words.length) {
            if (size == MOST_WINDOWS) {
                return false;
            }
            // With two copies end to end, the ring may begin anywhere in the first.
            head = at(0) / WORDS;
            words = Arrays.copyOf(words, 2 * words.length);
            System.arraycopy(words, 0, words, size * WORDS, size * WORDS);
        }
        for (int i = size++; i > index; i--) {
            System.arraycopy(words, at(i - 1), words, at(i), WORDS);
        }
        int at = at(index);
        words[at + START] = start;
        words[at + END] = end;
        words[at + FIRST] = first;
        words[at + UNTIL] = first;
        return true;
    }

    void removeFirst() {
        head = at(1) / WORDS;
        size--;
    }

    /** The least of a number and the first of each window. */
    int leastFirst(int number) {
        int least = number;
        for (int i = 0; i < size; i++) {
            least = Math.min(least, first(i));
        }
        return least;
    }
}
