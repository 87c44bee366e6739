package io.millrace.extension;

import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A map from rows to rows for the current key, off the heap. Unless it is a {@link SortedMapState}, all but {@link #clear} take constant time. Map keys are equal
 * when all their columns are, and null is a value like any other. A row that a method returns is a copy, which the next
 * call of the same method replaces.
 *
 * <p>Only Millrace implements this interface and its cursor, and later versions may add methods.
 */
public interface MapState {
    /** The number of entries. */
    long size();

    /** Starts a map key of nulls, to be filled and passed to any number of the methods here. */
    RowBuilder newKey();

    /** Starts a value of nulls, to be filled and passed to {@link #put(RowBuilder, RowBuilder)}. */
    RowBuilder newValue();

    /** The value under a map key, or null if there is none. */
    @Nullable
    Row get(RowBuilder key);

    /** Stores the value that {@link #newValue} started, as the newest entry. */
    void put(RowBuilder key, RowBuilder value);

    /** Stores a copy of a row of the values' schema, as the newest entry. */
    void put(RowBuilder key, Row value);

    /** Removes an entry, and returns whether there was one. */
    boolean remove(RowBuilder key);

    /** Removes all entries. */
    void clear();

    /**
     * Starts this map's one cursor anew, before the entry that was put longest ago. The map may be changed meanwhile: the
     * cursor passes over what is removed or put after this call.
     */
    Cursor entries();

    /**
     * Visits entries in the map's order. Its other methods throw {@link IllegalStateException} unless {@link #next} has
     * returned true.
     */
    interface Cursor {
        /** Moves to the next entry, and returns whether there is one. */
        boolean next();

        /** The entry's map key. */
        Row key();

        /** The entry's value when the cursor came to it. */
        Row value();

        /** Removes the entry of this map key. */
        void remove();
    }
}
