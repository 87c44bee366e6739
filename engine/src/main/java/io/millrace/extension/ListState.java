package io.millrace.extension;

import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Rows of the current key in the order that they were added, off the heap. All but {@link #clear} take constant time. A
 * row that a method returns is a copy, which the next call of the same method replaces.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface ListState {
    /** The number of elements. */
    long size();

    /**
     * The element at an index, from 0.
     *
     * @throws IndexOutOfBoundsException if there is none
     */
    Row get(long index);

    /** The oldest element, or null if there is none. */
    @Nullable
    Row first();

    /** The newest element, or null if there is none. */
    @Nullable
    Row last();

    /** Starts a row of nulls, to be filled and passed to {@link #add(RowBuilder)}. */
    RowBuilder newElement();

    /** Appends the row that {@link #newElement} started. */
    void add(RowBuilder element);

    /** Appends a copy of a row of this state's schema. */
    void add(Row element);

    /** Removes the oldest element, and returns whether there was one. */
    boolean removeFirst();

    /** Removes the newest element, and returns whether there was one. */
    boolean removeLast();

    /** Removes all elements. */
    void clear();
}
