package io.millrace.sql.internal.parse;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DECIMAL_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.TO;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ZONE;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.SimpleCharStream;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.parser.impl.TokenMgrError;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's lexer, changed so that reserved words which are common column names, such as {@code open}, need no quotes, and so
 * that a name may be in double quotes or in backticks.
 * The text is not rewritten, so every position stays true.
 */
class ColumnWords extends SqlParserImplTokenManager {
    private static final Set<String> WORDS = words(
            "time timestamp date datetime open close rank value count sum min max avg position start period user result system"
                    + " condition match method language member module ref return returns new old one global trigger upper lower"
                    + " large initial final running percent call check element external function identity indicator measure parameter reference references"
                    + " release scope search security show static dynamic hold free reset stream collect"
                    + " precision dense_rank row_number power mod exp abs floor ceiling corr regr_slope stddev_pop stddev_samp prev");
    /** Stands between two slashes for the operator DIV, which the parser lacks, so that it binds as division does. */
    static final String DIV_MARK = "$DIV";

    private static final Set<String> BEFORE_OPERAND = words(
            "select distinct all where and or not by having qualify on when then else case as between from for join table with like ilike in match_condition window over interval measures");
    private static final Set<String> AFTER_NAME = words(
            ", ) ; from where group having qualify window union intersect except join left inner asof on using match_condition order limit as");
    /** As keywords these have a syntax of their own, which takes the column in {@code DATE_TRUNC('day', t)} for a unit. */
    private static final Set<String> PLAIN_FUNCTIONS = words("date_trunc date_diff datediff date_part contains");

    private static final Set<String> UNITS = words("year month day hour minute second");
    /** What may follow RUNNING or FINAL in MATCH_RECOGNIZE. */
    private static final Set<String> NAVIGATIONS = words("first last count sum min max avg");

    private static final Set<String> CASTS = words("cast try_cast safe_cast");
    /** Other dialects' names for types. */
    private static final Map<String, Integer> TYPES = Map.of(
            "string",
            VARCHAR,
            "text",
            VARCHAR,
            "bool",
            BOOLEAN,
            "int8",
            BIGINT,
            "long",
            BIGINT,
            "float8",
            DOUBLE,
            "datetime",
            TIMESTAMP,
            "timestamptz",
            TIMESTAMP,
            "timestamp_ltz",
            TIMESTAMP);

    private static final Set<String> UNIT_FIRST = words("extract timestampadd timestampdiff dateadd");
    private static final Set<Integer> BEFORE_UNIT = Set.of(
            QUOTED_STRING,
            UNSIGNED_INTEGER_LITERAL,
            DECIMAL_NUMERIC_LITERAL,
            IDENTIFIER,
            QUOTED_IDENTIFIER,
            BACK_QUOTED_IDENTIFIER,
            RPAREN,
            TO,
            INTERVAL);

    /** The word before each parenthesis that is open. */
    private final Deque<String> calls = new ArrayDeque<>();

    private final Deque<Token> inserted = new ArrayDeque<>();
    private Token previous = new Token();
    private @Nullable Token ahead;
    private @Nullable Token afterColon;

    ColumnWords(String sql) {
        super(new Characters(sql));
    }

    static Set<String> words(String words) {
        return Set.of(words.split(" ", -1));
    }

    /** The tokens of a text, up to any character that has no meaning. */
    static List<Token> tokens(String sql) {
        List<Token> tokens = new ArrayList<>();
        ColumnWords lexer = new ColumnWords(sql);
        try {
            for (Token token = lexer.getNextToken(); token.kind != EOF; token = lexer.getNextToken()) {
                tokens.add(token);
            }
            return tokens;
        } catch (TokenMgrError e) {
            // The parser meets it too, and says where.
            return tokens;
        }
    }

    /** Whether a value may begin after this token, rather than an operator. */
    static boolean precedesOperand(Token token) {
        return token.image == null || BEFORE_OPERAND.contains(wordOf(token)) || token.image.matches("[-+*/%<>=!|,(.]+");
    }

    @Override
    public Token getNextToken() {
        if (!inserted.isEmpty()) {
            return inserted.remove();
        }
        Token token = ahead == null ? read() : ahead;
        Token next = token.kind == EOF ? token : read();
        ahead = token.kind == EOF ? null : next;
        if (token.kind == LPAREN) {
            calls.push(wordOf(previous));
        } else if (token.kind == RPAREN) {
            calls.poll();
        } else if (wordOf(token).equals("div") && !precedesOperand(previous) && beginsOperand(next)) {
            inserted.add(inPlaceOf(token, QUOTED_IDENTIFIER, '"' + DIV_MARK + '"'));
            inserted.add(inPlaceOf(token, SLASH, "/"));
            token = inPlaceOf(token, SLASH, "/");
        } else if (isAtType() && TYPES.containsKey(wordOf(token))) {
            token.kind = TYPES.getOrDefault(wordOf(token), token.kind);
        } else if (isName(wordOf(token), next)) {
            token.kind = QUOTED_IDENTIFIER;
            token.image = '"' + token.image + '"';
        }
        previous = token;
        return token;
    }

    /** Reads {@code :name} as one token. The second colon of {@code ::} begins none. */
    private Token read() {
        Token token = afterColon;
        if (token != null) {
            afterColon = null;
            return token;
        }
        token = readInEitherQuotes();
        if (token.kind != COLON) {
            return token;
        }
        Token next = readInEitherQuotes();
        Token parameter = ParameterSyntax.merged(token, next);
        afterColon = parameter == null ? next : null;
        return parameter == null ? token : parameter;
    }

    /** Calcite's lexer knows one kind of quotes around names at a time. */
    private Token readInEitherQuotes() {
        SwitchTo(BTID);
        Token token = super.getNextToken();
        if (token.kind != DOUBLE_QUOTE) {
            return token;
        }
        input_stream.backup(1);
        SwitchTo(DQID);
        return super.getNextToken();
    }

    private boolean isAtType() {
        return previous.kind == COLON || (previous.kind == AS && !calls.isEmpty() && CASTS.contains(calls.getFirst()));
    }

    private static boolean beginsOperand(Token token) {
        return token.kind != EOF && !AFTER_NAME.contains(wordOf(token));
    }

    static Token inPlaceOf(Token written, int kind, String image) {
        Token token = new Token();
        token.kind = kind;
        token.image = image;
        token.beginLine = written.beginLine;
        token.beginColumn = written.beginColumn;
        token.endLine = written.endLine;
        token.endColumn = written.endColumn;
        return token;
    }

    private boolean isName(String word, Token next) {
        if (word.equals("corr") || word.equals("regr_slope")) {
            // These are reserved, and yet the parser has no rule for them.
            return true;
        }
        if (next.kind == LPAREN
                && (PLAIN_FUNCTIONS.contains(word) || (word.equals("day") && precedesOperand(previous)))) {
            return true;
        }
        if (next.kind == LPAREN || next.kind == QUOTED_STRING) {
            return false;
        }
        if (previous.kind == DOT) {
            return word.matches("[a-z_][a-z0-9_]*");
        }
        if (calls.contains("match_recognize") && isPatternKeyword(word, next)) {
            return false;
        }
        String call = calls.isEmpty() ? "" : calls.getFirst();
        if (UNITS.contains(word)) {
            return !BEFORE_UNIT.contains(previous.kind)
                    && !(previous.kind == LPAREN && UNIT_FIRST.contains(call))
                    && !(previous.kind == COMMA && call.equals("timestamp_trunc"));
        }
        boolean isType = isAtType() || next.kind == ZONE || wordOf(previous).equals("double");
        return WORDS.contains(word) && !isType;
    }

    private boolean isPatternKeyword(String word, Token next) {
        return switch (word) {
            case "one" -> next.kind == ROW;
            case "match" -> previous.kind == PER || previous.kind == AFTER;
            case "running", "final" -> precedesOperand(previous) && NAVIGATIONS.contains(wordOf(next));
            default -> false;
        };
    }

    static String wordOf(Token token) {
        return token.image == null ? "" : token.image.toLowerCase(Locale.ROOT);
    }

    /** Counts a tab as one column. */
    private static final class Characters extends SimpleCharStream {
        Characters(String sql) {
            super(new StringReader(sql), 1, 1, sql.length() + 1);
            setTabSize(1);
        }
    }
}
