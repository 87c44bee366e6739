package io.millrace.internal.operator;

import org.jspecify.annotations.Nullable;

/** What all operators on one thread share about the batches on their way through them. */
public final class BatchRounds {
    private final int capacity;
    private @Nullable BranchLog log;
    private long round;
    private int sourceRows;
    private boolean isWholeEntry;

    /** Takes the most rows in a batch. */
    public BatchRounds(int capacity) {
        this.capacity = capacity;
    }

    public int capacity() {
        return capacity;
    }

    /** Counts the batches that sources and the clock have set off, within each of which {@linkplain ResultOrder steps} rise. */
    public long round() {
        return round;
    }

    public void nextRound() {
        nextRound(0, false);
    }

    /** Likewise, for a source's batch of so many rows. */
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
