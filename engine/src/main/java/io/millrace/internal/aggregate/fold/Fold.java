package io.millrace.internal.aggregate.fold;

import io.millrace.internal.batch.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Updates one piece of an accumulator's state, such as a sum, which several results may read. Each is an immutable record of
 * offsets, so the JIT can compile its fields as constants, and equal records do the same work.
 */
public interface Fold {
    /** In place of a term that does not fit a word. */
    long NO_TERM = Long.MIN_VALUE;

    /** As {@link Accumulator#add}. Keep it small, or the JIT will not inline it. */
    void add(long state, Batch batch, int row, long time, Workspace workspace);

    /** The words, two at most, that are all that it needs of a row without nulls; or null if it has no {@link #addWords}. */
    default @Nullable List<ColumnWord> words() {
        return null;
    }

    /** As {@link #add}, given its {@link #words}. One that it did not ask for may be anything. */
    default void addWords(long state, long first, long second, long time) {
        throw new UnsupportedOperationException();
    }

    /** As {@link Accumulator#merge}. */
    void merge(long state, long other, Workspace workspace);

    /** Whether states that are merged in the order of their rows give the same result, however they are grouped. */
    default boolean ignoresGrouping() {
        return true;
    }

    /** The exact total that is all of its state, if there is one. Only then can rows be taken out again. */
    default @Nullable ExactTotal soleTotal() {
        return null;
    }

    /** A fold whose {@link #soleTotal} sums a term of each row. Any other that has such a total counts rows. */
    interface Sum extends Fold {
        /** Puts at each of a range of positions what that row, which has no nulls, adds; or {@link #NO_TERM}. */
        void findTerms(Batch batch, int from, int to, long[] terms);
    }
}
