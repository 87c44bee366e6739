package io.millrace.connectors.internal.layout;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.internal.layout.names.UsualNames;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names that the text of a condition holds. */
public final class ConditionNames {
    /** Text in single quotes, which names no column. */
    private static final Pattern LITERAL = Pattern.compile("'[^']*+'");

    private final String names;

    public ConditionNames(InputCondition condition) {
        names = LITERAL.matcher(condition.text()).replaceAll(" ");
    }

    /** Whether it has a column's name, in any case. */
    public boolean mentions(String column) {
        return mentions(column, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    /** The cells of the columns that it names. Where names differ in case alone, the one that is spelt as in the condition comes first. */
    public List<Integer> cellsAmong(List<String> columns) {
        return IntStream.concat(
                        IntStream.range(0, columns.size()).filter(cell -> mentions(columns.get(cell), 0)),
                        IntStream.range(0, columns.size()).filter(cell -> mentions(columns.get(cell))))
                .distinct()
                .boxed()
                .toList();
    }

    private boolean mentions(String column, int flags) {
        String name = UsualNames.withoutMark(column);
        return !name.isEmpty()
                && Pattern.compile("(?<![\\w.])" + Pattern.quote(name) + "(?!\\w)", flags)
                        .matcher(names)
                        .find();
    }
}
