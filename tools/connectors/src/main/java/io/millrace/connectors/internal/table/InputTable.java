package io.millrace.connectors.internal.table;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * An opened input, seen as named columns and records whatever its format. Files, pipes, ports, topics and batch sources each
 * have one.
 */
public interface InputTable extends AutoCloseable {
    /** How many records a sample has at most. */
    int SAMPLE_RECORDS = 10_000;

    InputSource input();

    default String name() {
        return input().name();
    }

    default boolean isLive() {
        return input().isLive();
    }

    /** The name of each cell of a record: empty for one that has none. An input with nothing in it has no columns. */
    List<String> columns();

    /** How many cells a record has by itself. Any columns beyond are made from those. */
    default int width() {
        return columns().size();
    }

    /** Whether its records come from the members of an archive. */
    default boolean isArchive() {
        return false;
    }

    /** Makes a function for one thread, which shows a record that was read with a cell for each of {@link #columns}, until its next call. */
    default UnaryOperator<Records> newCompleter() {
        return UnaryOperator.identity();
    }

    /** The type that a column is known to have. A timestamp is then spelt in nanoseconds since the epoch. */
    default Optional<ColumnType> type(int column) {
        return Optional.empty();
    }

    /** Whether the source is to have those very types, since its writer has said that all values to come will fit them. */
    default boolean hasExactTypes() {
        return false;
    }

    /** Why a column's values cannot be read, in words that follow its name. */
    default Optional<String> whyUnreadable(int column) {
        return Optional.empty();
    }

    /** What has been passed over or assumed so far, as sentences to show. Reading on may add to them. */
    default List<Message> notes() {
        return List.of();
    }

    /** Counts the bytes that have been read. Any thread may look at it. */
    default AtomicLong readBytes() {
        return new AtomicLong();
    }

    /** The size that {@link #readBytes} reaches in the end, if it is known. */
    default OptionalLong sizeBytes() {
        return OptionalLong.empty();
    }

    /** Says that only records with a value in a range are wanted from now on, so that previews and reads may leave out others. */
    default void narrow(int cell, long least, long greatest) {}

    /** The records to look at before reading, from the first: all of a bounded input, and those at hand of a live one. */
    Records preview() throws IOException;

    /** Shows the first records of a {@link #preview} to a test, until it returns false or has seen so many. */
    default void sample(int most, Predicate<Records> wantsMore) {
        try (Records records = preview()) {
            int seen = 0;
            while (seen < most && advance(records) && wantsMore.test(records)) {
                seen++;
            }
        } catch (IOException e) {
            throw InputException.reading(name(), e);
        }
    }

    /** Moves a {@link #preview} to its next record, and returns false if it has none. */
    default boolean advance(Records preview) throws IOException {
        try {
            return preview.next();
        } catch (IOException e) {
            // The lines at hand of a pipe may end inside quotes. Where that is a real fault, the pump meets it too.
            if (isLive()) {
                return false;
            }
            throw e;
        }
    }

    /** Is shown a lane's position, and what the journal has of it, before it is read. It may keep its own part of the first up to date. */
    default void follow(InputPosition moving, InputPosition journaled) {}

    /** All records, from the first. A live input gives them once. */
    Records read(Waiting waiting) throws IOException;

    /** The records after a position, if the input can be found unchanged up to there without reading each record. */
    default Optional<Records> readAfter(InputPosition known, Waiting waiting, BooleanSupplier stopped)
            throws IOException {
        return Optional.empty();
    }

    @Override
    default void close() {}
}
