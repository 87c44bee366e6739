package io.millrace.sql.query;

import java.util.List;

/**
 * The columns of a query's results that say what each result is about, under the names that the query gives them.
 *
 * @param columns the keys of the {@code GROUP BY}, without its window. For a top-N they are the window, any other
 *     partition keys and the rank. For a top-N of plain rows they are the partition and, if it keeps several, the rank. For rows that are not grouped they are the table's primary key or else its {@code symbol}, the partition of an {@code OVER}, or a result named {@code symbol}. Those that the query
 *     does not select are left out.
 * @param window the column that tells one window's results from another's, if one is selected
 * @param isUnique whether results that agree in both of these are always versions of one result. It is false for rows
 *     that are neither grouped nor have a primary key, for count, volume and turnover bars, and where the query leaves out a part of its key or its window.
 */
public record ResultKey(List<String> columns, List<String> window, boolean isUnique) {
    /** Copies the lists. */
    public ResultKey {
        columns = List.copyOf(columns);
        window = List.copyOf(window);
    }
}
