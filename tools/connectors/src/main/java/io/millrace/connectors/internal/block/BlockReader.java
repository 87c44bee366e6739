package io.millrace.connectors.internal.block;

import io.millrace.connectors.internal.copy.RowBlock;
import io.millrace.connectors.internal.records.CellBlock;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Parses ahead of a cursor, in blocks. The cursor's thread uses it. */
interface BlockReader {
    /** The rows of a block that has the cursor's next record, or null if the cursor must read that itself. */
    @Nullable
    RowBlock ahead() throws IOException;

    /** The records of that block. */
    CellBlock cells();

    /** The index of the cursor's next record among them. */
    int index();

    /** Moves the cursor past some of them. */
    void skip(int records) throws IOException;

    default void close() {}
}
