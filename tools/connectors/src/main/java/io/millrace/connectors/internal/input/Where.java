package io.millrace.connectors.internal.input;

import io.millrace.extension.RowFilter;
import io.millrace.row.Schema;

/**
 * {@code --where}: the condition that the rows of a source must meet. The reader knows no SQL, and so is given this.
 *
 * <p>A condition that {@linkplain #suits suits} the source's own columns is left to the job, and every readable row is journaled. Any
 * other is applied as the input is read. Either way, a row that fails it settles nothing about the input, and is never rejected.
 */
public interface Where {
    /** The condition as the user wrote it. */
    String text();

    /** Whether it is a sound condition on these columns. */
    boolean suits(Schema columns);

    /**
     * Passes the rows for which the condition has this value. A row for which it is null passes neither filter.
     *
     * @throws RuntimeException if it does not suit the columns, with a message for the user
     */
    RowFilter filter(Schema columns, boolean value);
}
