package io.millrace.internal.aggregate.fold;

import io.millrace.internal.batch.Batch;

/**
 * Adds rows to the aggregates' state in native memory, merges states, and writes results. State of all zeroes has seen no row, and
 * holds no address other than in its blob handles. One thread uses an instance.
 */
public interface Accumulator {
    /** Called before any row of a batch is added. */
    void prepare(Batch batch);

    /** Adds the row at a position. Of rows with equal times, the one added first arrived first. */
    void add(long state, Batch batch, int row);

    /** Adds the row at {@code rows[i]} to {@code states[i]}, for a range of {@code i}. The positions rise from the first on. */
    void addAll(long[] states, Batch batch, int[] rows, int from, int to);

    /** The position of the row for which {@link #addAll} or {@link #writeAll} threw. */
    int failedRow();

    /** Adds all that {@code other} has seen, and leaves it as it is. Of equal times, those in {@code state} came first. */
    void merge(long state, long other);

    /**
     * Whether {@link #subtract} may be used while the row at a position is in the state. It needs all aggregates to be exact counts
     * and totals, and the row to have no null among their inputs, since a total of nothing could not be told from zero.
     */
    boolean canSubtractBeside(Batch batch, int row);

    /** Takes away all that {@code other} has seen, which was merged into the state. */
    void subtract(long state, long other);

    /** Whether merging a state into an empty one gives its very bytes, and merging an empty one changes nothing. */
    boolean mergesExactly();

    /** Makes a state hold what another has seen, and nothing else. */
    void set(long state, long other);

    /** Names the column of results that has each window's end. It must be set before the aggregates are written. */
    void useWindowEnds(int column);

    /** Sets the aggregates' columns at a position of a batch of results. The state is left as it is. */
    void write(long state, Batch results, int row);

    /** Likewise for a range of positions, each from the state at that index. */
    void writeAll(long[] states, Batch results, int from, int to);

    /** Frees the state's blobs, and makes it as if it had seen no row. */
    void clear(long state);

    /** Likewise for a range of states. */
    void clearAll(long[] states, int from, int to);
}
