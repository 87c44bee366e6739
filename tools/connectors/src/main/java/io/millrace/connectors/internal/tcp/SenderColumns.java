package io.millrace.connectors.internal.tcp;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnFinder;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.records.Excerpt;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Maps the cells of one sender of CSV to its port's columns, by the sender's own header. */
final class SenderColumns {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("\\s*[,;|\\t][\\s\"]*|\"");
    private static final Pattern NUMBER_OR_TIME = Pattern.compile("[-+]?\\.?\\d[-+\\d\\s.:/eETZD]*");

    private final List<String> columns;

    /** The sender's cell for each column, or null while they are in the port's order. */
    private int @Nullable [] cells;

    private int width;
    private boolean known;
    private @Nullable String refusal;

    SenderColumns(List<String> columns) {
        this.columns = columns;
        width = columns.size();
    }

    /** Whether it has sent a header or a row. */
    boolean isKnown() {
        return known;
    }

    boolean isInPortOrder() {
        return cells == null;
    }

    /** How many cells its rows have. */
    int width() {
        return width;
    }

    int cell(int column) {
        return cells == null ? column : cells[column];
    }

    /** Why its rows cannot be read, in words that follow "the row"; or null if they can. */
    @Nullable
    String refusal() {
        return refusal;
    }

    /** Takes a line as the header if it names every column of the port, and returns whether it does. */
    boolean adopt(List<String> names) {
        int[] found = null;
        if (!names.equals(columns)) {
            found = new int[columns.size()];
            for (int column = 0; column < found.length; column++) {
                List<Integer> called = ColumnFinder.called(names, columns.get(column));
                if (called.size() != 1 && !columns.get(column).isEmpty()) {
                    return false;
                }
                // A column with no name cannot be chosen, so any cell will do for it.
                found[column] = called.isEmpty() ? 0 : called.get(0);
            }
        }
        cells = found == null || isInPlace(found) ? null : found;
        width = names.size();
        known = true;
        refusal = null;
        return true;
    }

    private boolean isInPlace(int[] found) {
        return IntStream.range(0, found.length)
                .allMatch(
                        column -> found[column] == column || columns.get(column).isEmpty());
    }

    /**
     * Looks at a line that is no header of the port's columns. If it is a header of others, the rows after it would be
     * misread, so they are refused. Any delimiter counts, since it may have another than the port.
     *
     * @param needsHeader whether a sender that starts with a row is refused too
     */
    void consider(SenderLine line, boolean needsHeader) {
        List<String> words = BETWEEN_WORDS
                .splitAsStream(line.text().strip())
                .filter(word -> !word.isEmpty())
                .toList();
        boolean hasValue = words.stream().anyMatch(NUMBER_OR_TIME.asMatchPredicate());
        if (!hasValue && words.size() > 1 && (!known || namesColumns(words))) {
            refuse("is under a header, on line " + line.number() + ", that does not name the columns of the port's"
                    + " first header, once each and with the same delimiter. Send a header with " + listing());
        } else if (hasValue && !known && needsHeader) {
            refuse("has no header before it, and the headers sent to this port differ in their order."
                    + " Send a header with " + listing());
        } else {
            known |= hasValue;
        }
    }

    private boolean namesColumns(List<String> words) {
        return words.stream()
                        .filter(word ->
                                Arrays.stream(Role.values()).anyMatch(role -> UsualNames.rank(role, word) != UNUSUAL)
                                        || !ColumnFinder.called(columns, word).isEmpty())
                        .count()
                > 1;
    }

    /** Marks the sender as one that needs no header. */
    void know() {
        known = true;
    }

    void refuse(String why) {
        refusal = why;
        known = true;
    }

    private String listing() {
        return Excerpt.of(String.join(",", columns));
    }
}
