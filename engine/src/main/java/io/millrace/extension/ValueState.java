package io.millrace.extension;

import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * At most one row for the current key, off the heap. It comes from {@link KeyContext#value}, and is valid only during that call of the
 * function.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface ValueState {
    /** A copy of the value, which the next {@code get} replaces; or null if there is none. */
    @Nullable
    Row get();

    /** Starts a row of nulls, to be filled and passed to {@link #set(RowBuilder)}. */
    RowBuilder newValue();

    /** Stores the row that {@link #newValue} started. */
    void set(RowBuilder value);

    /** Stores a copy of a row of this state's schema. */
    void set(Row value);

    /** Removes the value. */
    void clear();
}
