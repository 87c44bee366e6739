package io.millrace.internal.operator;

import org.jspecify.annotations.Nullable;

/**
 * State that all operators on one thread share about the batch that is passing through them. A <em>round</em> is the passage of one
 * source batch, or one move of the clock, through the plan.
 */
public final class BatchRounds {
    private final int capacity;
    private @Nullable BranchLog log;
    private long round;
    private int sourceRows;
    private boolean isWholeEntry;

    /** {@code capacity} is the most rows in a batch. */
    public BatchRounds(int capacity) {
        this.capacity = capacity;
    }

    public int capacity() {
        return capacity;
    }

    /** The number of the current round. {@linkplain ResultOrder Steps} begin again in each. */
    public long round() {
        return round;
    }

    public void nextRound() {
        nextRound(0, false);
    }

    /** Likewise, for a source's batch of this many rows. */
    public void nextRound(int rows, boolean areWholeEntry) {
        round++;
        sourceRows = rows;
        isWholeEntry = areWholeEntry;
    }

    /** How many rows the round's batch had as it left its source. */
    public int sourceRows() {
        return sourceRows;
    }

    /** Whether those were all the rows of an entry. */
    public boolean isWholeEntry() {
        return isWholeEntry;
    }

    /** Where a {@link JunctionInput} is to put what comes to it, or null if it is to pass that on. */
    public @Nullable BranchLog log() {
        return log;
    }

    void logTo(@Nullable BranchLog other) {
        log = other;
    }
}
