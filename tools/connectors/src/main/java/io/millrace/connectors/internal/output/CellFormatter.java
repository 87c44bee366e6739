package io.millrace.connectors.internal.output;

import java.io.IOException;
import java.util.List;

/**
 * Turns results into cells of text.
 *
 * @param <T> a row, a batch of rows, or a reject
 */
public interface CellFormatter<T> {
    List<Heading> headings();

    /** For each row, gives the writer one cell for each heading, and ends the row. */
    void write(T results, CellWriter writer) throws IOException;
}
