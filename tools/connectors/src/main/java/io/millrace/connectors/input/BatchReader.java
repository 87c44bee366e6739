package io.millrace.connectors.input;

import io.millrace.row.Column;
import io.millrace.row.Decimal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the batches of a {@link BatchSource}. One thread uses it.
 *
 * <p>The getters take a column of the source's schema, and a row of the batch in hand, from 0. Millrace asks only for the columns that
 * it needs, so a reader that decodes each column at its first use in a batch never decodes the others. The exceptions are the first
 * few thousand rows, in which it looks at other columns for signs of a mistake, and a rejected row, which it shows whole. With a condition, a
 * sequence or a symbol of several columns, it takes all, to see after a restart whether the source has changed. No getter is
 * called for a null, and a reader need implement only those of its own types. A getter that meets damage throws {@link InputException}.
 */
public interface BatchReader extends Closeable {
    /** What {@link #next} returns when there are no more rows. */
    int END = -1;

    /** The most bytes that a position can have. */
    int MAX_POSITION_BYTES = 2048;

    /**
     * Moves to the next batch. A live reader waits a tenth of a second at most, so that the run can be stopped.
     *
     * @return how many rows it has, 0 if none have come yet, or {@link #END}
     */
    int next() throws IOException;

    /**
     * Tells where the next batch starts. It is called before each {@link #next}, and is journaled with the rows. After a restart,
     * Millrace {@linkplain BatchSource#read reads} from such a position and skips the rows that the journal has, so none is lost or
     * doubled.
     *
     * <p>By default there is no position. A bounded source is then read again from its start and checked against the journal, and a
     * live one goes on with whatever comes.
     *
     * @param into has room for {@link #MAX_POSITION_BYTES}. Put at least one byte, also before the first batch.
     */
    default void position(ByteBuffer into) {}

    /**
     * Says that only rows with a value in a range are wanted, so that the reader may pass over batches that have none. Millrace still tests
     * each row that it is given. It is called at most once, before the first {@link #next}. Like the rows, what is passed over must be the
     * same each time.
     *
     * @param column one of timestamps or integers, whose values are as {@link #getLong} gives them
     */
    default void narrow(Column column, long least, long greatest) {}

    /** Why a row is to be rejected, in words that follow "the row", such as {@code has a wrong checksum}; or null if it is sound. */
    default @Nullable String fault(int row) {
        return null;
    }

    /** Whether a column has no value in a row. By default, none is null. */
    default boolean isNull(Column column, int row) {
        return false;
    }

    /** An integer, a timestamp in nanoseconds since the epoch, or 1 and 0 for true and false. The least long stands for a time that does not fit. */
    long getLong(Column column, int row);

    /** A double. */
    default double getDouble(Column column, int row) {
        throw new UnsupportedOperationException("The reader gives no doubles, and " + column + " needs them.");
    }

    /** Puts a decimal into {@code into}. By default, {@link #getLong} gives its digits at the column's scale. */
    default void getDecimal(Column column, int row, Decimal into) {
        into.set(getLong(column, row), column.type().scale());
    }

    /** Text in UTF-8, from a buffer's position to its limit. Millrace copies it at once, so one buffer can serve every call. */
    default ByteBuffer getText(Column column, int row) {
        throw new UnsupportedOperationException("The reader gives no text, and " + column + " needs it.");
    }

    /**
     * Puts the values of many rows into an array, from its start, which is faster than a call for each. They are as {@link #getLong} gives
     * them. A decimal is its digits at the column's scale, and a double is its bits.
     *
     * @return false if it cannot, as when a value is null or does not fit a {@code long}. Millrace then asks for each row.
     */
    default boolean getLongs(Column column, int from, int count, long[] into) {
        return false;
    }

    /**
     * Tells where the texts of many rows lie in one array of UTF-8, such as a dictionary. The first row's goes from {@code starts[0]} up to
     * {@code ends[0]}, and a null's is empty.
     *
     * @return the array, which must not change before the next call for this column; or null if it cannot. Millrace then asks for each row.
     */
    default byte @Nullable [] getTexts(Column column, int from, int count, int[] starts, int[] ends) {
        return null;
    }
}
