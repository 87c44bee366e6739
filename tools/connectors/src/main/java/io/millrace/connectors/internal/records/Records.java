package io.millrace.connectors.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the records of an input. The cells of the record in hand are ranges of one array of UTF-8, without
 * quotes or padding, and are good until the next move. One thread uses it.
 */
public interface Records extends Closeable {
    /** The cell of a column that an input does not have. */
    int NO_CELL = -1;

    /** The most bytes that a record can have. */
    int MAX_RECORD_BYTES = 1 << 20;

    /** Moves to the next record that is not blank, and returns false at the end. */
    boolean next() throws IOException;

    /** The array that holds the cells. */
    byte[] bytes();

    /** How many cells the record has. */
    int cells();

    /** Where a cell starts in {@link #bytes}. */
    int start(int cell);

    /** Where a cell ends in {@link #bytes}. */
    int end(int cell);

    /** Whether a cell without bytes holds a text of no characters, and is not null. Few formats can tell the two apart. */
    default boolean isEmptyText(int cell) {
        return false;
    }

    /** Why the record could not be cut into cells, or null if it could. */
    @Nullable
    String fault();

    /** Whether the input ended within the record in hand, before a line break or a bracket showed that it was whole. */
    default boolean isCutShort() {
        return false;
    }

    /** The line that the record starts on, or its number where there are no lines; from 1. */
    long line();

    /** What to call the place that the record came from, given the name of its input. Allocates. */
    default String origin(String input) {
        return member().isEmpty() ? input : input + " " + Excerpt.whole(member());
    }

    /** The name of the archive's member that the record came from, or nothing. */
    default String member() {
        return "";
    }

    /** The record as the input has it. Allocates. */
    String text();

    /** Adds {@link #text} to a buffer, in UTF-8. The records of a file do so without allocating. */
    default void copyText(MutableBytes into) {
        into.add(text());
    }

    /**
     * The length and checksum of the input up to the end of the last record that {@link #next} gave. It may also be
     * asked while {@code next} waits for input, and after it has failed. It is empty for a port or a topic, which are never checked against an earlier reading.
     */
    default Fingerprint fingerprint() {
        return new Fingerprint();
    }

    /** Leaves the record in hand out of the fingerprint, which must not have been asked for it, and ends the reading. */
    default void giveBack() {}

    /** What lets other threads cut the records that come next, if they can. It may be another after a move. */
    default @Nullable Divisible divisible() {
        return null;
    }

    @Override
    default void close() throws IOException {}

    /** A cell as a string. Allocates. */
    default String cell(int cell) {
        return new String(bytes(), start(cell), end(cell) - start(cell), UTF_8);
    }
}
