package io.millrace.connectors.internal.kafka;

import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that key an output's records.
 *
 * @param columns what a result is of, such as its symbol, or its window and rank. An update has the same as the result that it replaces.
 * @param window the column that tells apart the results with the same {@code columns}, which counts only if the rows have it
 * @param isUnique whether two rows that agree in all of these are always versions of one result
 */
public record RecordKey(List<String> columns, List<String> window, boolean isUnique) {
    public static final String WINDOW = "window_start";

    private static final String SYMBOL = "symbol";
    private static final String RANK = "rank";

    /** For rows of which only the names of the columns are known. */
    public static RecordKey guess(List<String> names) {
        return names.contains(WINDOW) && names.contains(RANK)
                ? new RecordKey(List.of(WINDOW, RANK), List.of(), false)
                : new RecordKey(Stream.of(SYMBOL).filter(names::contains).toList(), List.of(WINDOW), false);
    }
}
