package io.millrace.internal.operator.over;

import io.millrace.internal.number.Words;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.rank.EntryFormat;
import io.millrace.internal.operator.rank.Numbering;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;

/**
 * Sorts the entries of one partition, and then is a cursor on them. It moves only pairs of a word and an entry's address. These are sorted by
 * the first word of the sort key, and each run of equal ones then by the next, so comparing them touches no entry.
 */
final class SortedPartition {
    private static final long PAIR = 2 * Long.BYTES;
    private static final int MOST_INSERTED = 12;

    final EntryFormat format;
    private final NativeBuffer pairs;
    private final NativeBuffer spare;
    private long size;

    // The current row, the range of its peers, and the number of different values so far.
    private long index;
    private long peersFrom;
    private long peersTo;
    private long denseRank;

    SortedPartition(OperatorContext context, EntryFormat format) {
        this.format = format;
        pairs = context.stage().scratch(context.node(), PAIR);
        spare = context.stage().scratch(context.node(), PAIR);
    }

    /** Begins a partition that will have this many entries. */
    void begin(long entries) {
        pairs.ensure(entries * PAIR);
        spare.ensure((entries / 2 + 1) * PAIR);
        size = 0;
    }

    /** Adds entries that lie side by side. They must stay there until the partition is done with. */
    void add(long first, long count) {
        for (long i = 0; i < count; i++) {
            Memory.putLong(pairs.address() + size++ * PAIR + Long.BYTES, first + i * format.bytes());
        }
    }

    /** Sorts the entries, and puts the cursor before the first. */
    void sort() {
        sortFromWord(pairs.address(), pairs.address() + size * PAIR, 0);
        index = -1;
        peersTo = 0;
        denseRank = 0;
    }

    private void sortFromWord(long from, long to, int firstOffset) {
        for (int offset = firstOffset; offset < format.keyBytes() && to - from > PAIR; offset += Long.BYTES) {
            long first = Memory.getLong(Memory.getLong(from + Long.BYTES) + offset);
            long differences = 0;
            for (long pair = from; pair < to; pair += PAIR) {
                long word = Memory.getLong(Memory.getLong(pair + Long.BYTES) + offset);
                Memory.putLong(pair, word);
                differences |= word ^ first;
            }
            if (differences != 0) {
                mergeSort(from, to);
                sortRuns(from, to, offset + Long.BYTES);
                return;
            }
        }
    }

    private void sortRuns(long from, long to, int offset) {
        for (long run = from, end = from; run < to; run = end) {
            while (end < to && Memory.getLong(end) == Memory.getLong(run)) {
                end += PAIR;
            }
            sortFromWord(run, end, offset);
        }
    }

    private void mergeSort(long from, long to) {
        if (to - from <= MOST_INSERTED * PAIR) {
            insertionSort(from, to);
            return;
        }
        long middle = from + (to - from) / PAIR / 2 * PAIR;
        mergeSort(from, middle);
        mergeSort(middle, to);
        if (Memory.getLong(middle - PAIR) > Memory.getLong(middle)) {
            merge(from, middle, to);
        }
    }

    private void merge(long from, long middle, long to) {
        long left = spare.address();
        long leftEnd = left + middle - from;
        Memory.copy(from, left, middle - from);
        long right = middle;
        long next = from;
        for (; left < leftEnd && right < to; next += PAIR) {
            // Which side is taken cannot be predicted, so this takes no branch.
            long takesRight = Words.lessMask(Memory.getLong(right), Memory.getLong(left));
            move(Words.choose(takesRight, right, left), next);
            right += PAIR & takesRight;
            left += PAIR & ~takesRight;
        }
        if (left < leftEnd) {
            Memory.copy(left, next, leftEnd - left);
        }
    }

    private static void insertionSort(long from, long to) {
        for (long pair = from + PAIR; pair < to; pair += PAIR) {
            long word = Memory.getLong(pair);
            long entry = Memory.getLong(pair + Long.BYTES);
            long hole = pair;
            for (; hole > from && Memory.getLong(hole - PAIR) > word; hole -= PAIR) {
                move(hole - PAIR, hole);
            }
            Memory.putLong(hole, word);
            Memory.putLong(hole + Long.BYTES, entry);
        }
    }

    private static void move(long pair, long to) {
        Memory.putLong(to, Memory.getLong(pair));
        Memory.putLong(to + Long.BYTES, Memory.getLong(pair + Long.BYTES));
    }

    /** Moves to the next row, and returns whether there is one. */
    boolean next() {
        if (++index == peersTo && index < size) {
            peersFrom = index;
            denseRank++;
            do {
                peersTo++;
            } while (peersTo < size && format.compareValues(entry(index), entry(peersTo)) == 0);
        }
        return index < size;
    }

    long size() {
        return size;
    }

    /** The entry at an index from 0. */
    long entry(long at) {
        return Memory.getLong(pairs.address() + at * PAIR + Long.BYTES);
    }

    long index() {
        return index;
    }

    /** The index of the first row that is equal to the current one in the order. */
    long peersFrom() {
        return peersFrom;
    }

    /** The index after the last such row. */
    long peersTo() {
        return peersTo;
    }

    long number(Numbering numbering) {
        return switch (numbering) {
            case ROW_NUMBER -> index + 1;
            case RANK -> peersFrom + 1;
            case DENSE_RANK -> denseRank;
        };
    }
}
