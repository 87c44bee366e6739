package io.millrace.sql.internal.parse;

import io.millrace.sql.query.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/** Explains a syntax error that is a common mistake, or is the syntax of another dialect. */
final class ForeignSyntax {
    static final String AS_OF = "Write trades t ASOF [LEFT] JOIN quotes q ON t.symbol = q.symbol AND t.ts >= q.ts.";

    /** The parser gives up no further than this many tokens from where a habit starts. */
    private static final int REACH = 3;

    private static final List<Habit> HABITS = List.of(
            new Habit("ASOF (RIGHT|FULL|CROSS|SEMI|ANTI) ", "An ASOF JOIN is inner or left. " + AS_OF),
            new Habit(
                    "\\* REPLACE \\( ",
                    "* REPLACE is not supported. Write * EXCLUDE (price), and then the new value AS price."),
            new Habit("['\"] ", "This quote is never closed."));

    /** The pattern is of tokens, each with a space after it. */
    private record Habit(Pattern start, String advice) {
        Habit(String start, String advice) {
            this(Pattern.compile(start, Pattern.CASE_INSENSITIVE), advice);
        }
    }

    private ForeignSyntax() {}

    /** The refusal for a habit near the place where parsing failed, if there is one. */
    static Optional<SqlException> explain(String sql, SqlParserPos failure) {
        List<Token> tokens = ColumnWords.tokens(sql);
        int failed =
                (int) tokens.stream().filter(token -> isBefore(token, failure)).count();
        for (int i = Math.max(0, failed - REACH); i < Math.min(tokens.size(), failed + REACH); i++) {
            Token first = tokens.get(i);
            String rest =
                    tokens.stream().skip(i).map(token -> token.image + " ").collect(Collectors.joining());
            for (Habit habit : HABITS) {
                if (habit.start().matcher(rest).lookingAt()) {
                    return Optional.of(new SqlException(first.beginLine, first.beginColumn, habit.advice()));
                }
            }
        }
        return reservedFunction(tokens, failed);
    }

    private static boolean isBefore(Token token, SqlParserPos place) {
        return token.beginLine < place.getLineNum()
                || (token.beginLine == place.getLineNum() && token.beginColumn < place.getColumnNum());
    }

    /** The parser knows no function whose name is a reserved word, such as CORR, unless Calcite has that function. */
    private static Optional<SqlException> reservedFunction(List<Token> tokens, int failed) {
        for (int i = Math.max(1, failed - 1); i <= failed + 1 && i + 1 < tokens.size(); i++) {
            Token name = tokens.get(i);
            if (tokens.get(i + 1).kind == SqlParserImplConstants.LPAREN
                    && name.kind != SqlParserImplConstants.IDENTIFIER
                    && name.image.matches("\\w+")
                    && !ColumnWords.precedesOperand(name)
                    && ColumnWords.precedesOperand(tokens.get(i - 1))
                    && !UnknownFunction.isKnown(name.image)) {
                return Optional.of(
                        new SqlException(name.beginLine, name.beginColumn, UnknownFunction.explain(name.image)));
            }
        }
        return Optional.empty();
    }
}
