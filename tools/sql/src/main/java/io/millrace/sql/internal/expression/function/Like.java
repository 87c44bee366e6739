package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Utf8Text;
import io.millrace.sql.internal.expression.eval.Value;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.jspecify.annotations.Nullable;

/** LIKE and ILIKE. A match takes at most as many steps as the text's length times the pattern's. */
final class Like {
    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;
    private static final int NO_ESCAPE = -3;

    private final boolean caseSensitive;

    /** The pattern's code points and wildcards. */
    private final int[] tokens;

    private int count;

    private Like(int capacity, boolean caseSensitive) {
        this.tokens = new int[capacity];
        this.caseSensitive = caseSensitive;
    }

    static Value compile(BoundCall call) {
        SqlLikeOperator operator = (SqlLikeOperator) call.node().getOperator();
        List<Value> operands =
                IntStream.range(0, call.size()).mapToObj(call::text).toList();
        Utf8Text text = operands.get(0).text;
        Utf8Text pattern = operands.get(1).text;
        Utf8Text escape = call.size() > 2 ? operands.get(2).text : null;
        Like like = new Like(pattern.bytes.length, operator.isCaseSensitive());
        boolean fixed = operands.stream().skip(1).allMatch(value -> value.isConstant() && !value.isAlwaysNull());
        if (fixed) {
            like.read(pattern, escape);
        }
        return Value.of(ColumnType.BOOL, operands, out -> {
            if (!fixed) {
                like.read(pattern, escape);
            }
            out.set(like.matches(text) != operator.isNegated());
        });
    }

    private void read(Utf8Text pattern, @Nullable Utf8Text escapeText) {
        if (escapeText != null && escapeText.charactersBefore(escapeText.length) != 1) {
            throw new IllegalArgumentException("ESCAPE takes one character, and was given '" + escapeText + "'.");
        }
        int escape = escapeText == null ? NO_ESCAPE : escapeText.codePointAt(0);
        count = 0;
        for (int at = 0; at < pattern.length; at = pattern.next(at)) {
            int character = pattern.codePointAt(at);
            if (character == escape) {
                at = pattern.next(at);
                if (at == pattern.length) {
                    throw new IllegalArgumentException("The pattern '" + pattern
                            + "' ends in its escape character. Write that twice to match it.");
                }
                tokens[count++] = fold(pattern.codePointAt(at));
            } else {
                tokens[count++] = character == '%' ? ANY_RUN : character == '_' ? ANY_ONE : fold(character);
            }
        }
    }

    /** On a mismatch only the latest % need take more, since it can stand in for any before it. */
    private boolean matches(Utf8Text text) {
        int token = 0;
        int at = 0;
        int afterRun = -1;
        int runEnd = 0;
        while (at < text.length) {
            if (token < count && tokens[token] == ANY_RUN) {
                afterRun = ++token;
                runEnd = at;
            } else if (token < count && (tokens[token] == ANY_ONE || tokens[token] == fold(text.codePointAt(at)))) {
                token++;
                at = text.next(at);
            } else if (afterRun >= 0) {
                token = afterRun;
                runEnd = text.next(runEnd);
                at = runEnd;
            } else {
                return false;
            }
        }
        while (token < count && tokens[token] == ANY_RUN) {
            token++;
        }
        return token == count;
    }

    private int fold(int codePoint) {
        return caseSensitive ? codePoint : Character.toLowerCase(codePoint);
    }
}
