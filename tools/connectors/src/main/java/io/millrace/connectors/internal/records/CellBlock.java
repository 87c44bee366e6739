package io.millrace.connectors.internal.records;

import io.millrace.row.ColumnType;
import org.jspecify.annotations.Nullable;

/** The cells of some records that follow one another, to be read a column at a time. Each getter fills its arrays from the start. */
public interface CellBlock {
    /** How many records it has. */
    int count();

    /** Whether a record must be read alone, as one with a fault must. Its cells may then be anything. */
    boolean isOdd(int record);

    /** The type of a cell's values, or null if they are text. */
    @Nullable
    ColumnType valueType(int cell);

    /** Tells where the text of a cell lies for each record, and returns the array that holds it. Values are spelled. */
    byte[] texts(int cell, int[] starts, int[] ends);

    /** Gives the values of a cell as {@link BatchReader#getLongs} does, and returns false if it cannot. */
    boolean values(int cell, long[] into);

    /** One record, which is good until the next call. */
    Records record(int record);
}
