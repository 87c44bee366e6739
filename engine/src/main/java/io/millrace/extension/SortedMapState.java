package io.millrace.extension;

import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A {@link MapState} in the order of its map keys: by each column in turn, with numbers by value, text by its bytes, and nulls last. To find, put or remove
 * an entry takes logarithmic time, and a cursor's step constant time.
 *
 * <p>The map has one cursor, which each method that returns it starts anew. The map may be changed meanwhile: the cursor goes on from the map key that it is
 * on, so it visits what is put ahead of it.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface SortedMapState extends MapState {
    /** The entry with the least map key, or null if the map is empty. */
    @Nullable
    Entry first();

    /** The entry with the greatest map key, or null if the map is empty. */
    @Nullable
    Entry last();

    /** The entry with the greatest map key at or below this one, or null if there is none. */
    @Nullable
    Entry floor(RowBuilder key);

    /** The entry with the least map key at or above this one, or null if there is none. */
    @Nullable
    Entry ceiling(RowBuilder key);

    /** Starts the cursor upwards from the least map key. */
    @Override
    Cursor entries();

    /** Starts the cursor upwards from the {@link #ceiling} of a map key. */
    Cursor entries(RowBuilder from);

    /** Starts the cursor downwards from the greatest map key. */
    Cursor descending();

    /** Starts the cursor downwards from the {@link #floor} of a map key. */
    Cursor descending(RowBuilder from);

    /** A copy of an entry, which the next call of the method that returned it replaces. */
    interface Entry {
        Row key();

        Row value();
    }
}
