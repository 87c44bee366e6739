package io.millrace.connectors.internal.layout.names;

import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.util.regex.Pattern;

/**
 * Helps with columns that lie in one element of a JSON array, such as {@code trades.0.price}. Reading only that element would
 * lose the others.
 */
public final class ArrayPaths {
    /** An index that more steps follow, so that the array holds objects or arrays. */
    private static final Pattern INDEX = Pattern.compile("\\.\\d++(?=\\.)");

    private ArrayPaths() {}

    /** Whether a column lies in one element of an array of objects or arrays. */
    public static boolean isInElement(String column) {
        return INDEX.matcher(column).find();
    }

    /** Whether the array may hold rows. The levels of an order book are not rows, and choosing one of them is fine. */
    public static boolean mayBeInRows(String column) {
        return isInElement(column)
                && UsualNames.parents(column).stream().noneMatch(step -> VendorNames.hasWord("levels", step));
    }

    /** Whether another column is the same key in another element, as {@code trades.1.price} is to {@code trades.0.price}. */
    public static boolean isRepeatedBy(String column, String other) {
        return mayBeInRows(column)
                && !column.equals(other)
                && withoutIndexes(column).equals(withoutIndexes(other));
    }

    private static String withoutIndexes(String path) {
        return INDEX.matcher(path).replaceAll("");
    }

    /** The option that makes a row of each element of the innermost array that a column lies in. */
    public static Message rowsOption(String column) {
        int last = INDEX.matcher(column)
                .results()
                .mapToInt(index -> index.start())
                .max()
                .orElseThrow();
        return ReadOption.ROWS.to(Excerpt.asArgument(withoutIndexes(column.substring(0, last))));
    }
}
