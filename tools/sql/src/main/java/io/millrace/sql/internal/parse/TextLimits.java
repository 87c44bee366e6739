package io.millrace.sql.internal.parse;

import io.millrace.sql.query.SqlException;
import java.util.List;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/** Refuses SQL that is too long or too deeply nested for the parser, which recurses and whose time grows faster than the text. */
final class TextLimits {
    private static final int MAX_CHARACTERS = 1_000_000;
    private static final int MAX_TOKENS = 100_000;
    private static final int MAX_NESTING = 100;

    private TextLimits() {}

    /** The tokens of a text that is within the limits. */
    static List<Token> tokensOf(String sql) {
        if (sql.length() > MAX_CHARACTERS) {
            throw tooLong("1,000,000 characters");
        }
        List<Token> tokens = ColumnWords.tokens(sql);
        if (tokens.size() > MAX_TOKENS) {
            throw tooLong("100,000 words, values and signs");
        }
        int depth = 0;
        for (Token token : tokens) {
            depth += switch (token.kind) {
                case SqlParserImplConstants.LPAREN, SqlParserImplConstants.CASE -> 1;
                case SqlParserImplConstants.RPAREN, SqlParserImplConstants.END -> -1;
                default -> 0;
            };
            if (depth > MAX_NESTING) {
                throw new SqlException(
                        token.beginLine,
                        token.beginColumn,
                        "Parentheses and CASE are nested over " + MAX_NESTING
                                + " deep here, which is the limit. Compute the inner part in a query of WITH.");
            }
        }
        return tokens;
    }

    private static SqlException tooLong(String limit) {
        return new SqlException(
                1, 1, "The SQL has over " + limit + ", which is the limit. Split it into several named queries.");
    }
}
