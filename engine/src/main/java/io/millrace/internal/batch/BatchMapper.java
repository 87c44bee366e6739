package io.millrace.internal.batch;

import io.millrace.extension.RowMapper;

/**
 * A mapper that maps a whole batch at a time, which the engine then prefers to calling it for each row. The instance that
 * {@link #forWorker} returns must be one too.
 */
public interface BatchMapper extends RowMapper {
    /** What {@link #sourceOf} gives for a column that may hold anything. */
    int COMPUTED = -1;

    /** The index of the input's column that a column of the result always equals, in type and value, or {@link #COMPUTED}. */
    default int sourceOf(int column) {
        return COMPUTED;
    }

    /**
     * Gives each column of {@code out} a vector of exactly its type: one of the mapper's own, set at the selected positions,
     * or one that it {@linkplain Batch#shareColumn shares} with {@code in}. If it throws, the engine maps each row by itself
     * to find the first that fails.
     */
    void mapAll(Batch in, Batch out);
}
