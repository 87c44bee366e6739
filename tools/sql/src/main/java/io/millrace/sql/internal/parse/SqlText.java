package io.millrace.sql.internal.parse;

import io.millrace.sql.query.SqlException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserImplFactory;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/** The text of a query or a condition: parses it, and finds places in it. */
public final class SqlText {
    /** Orders places by where they begin. */
    static final Comparator<SqlParserPos> TEXT_ORDER =
            Comparator.comparingInt(SqlParserPos::getLineNum).thenComparingInt(SqlParserPos::getColumnNum);

    private final String sql;
    private final List<SqlCall> calls = new ArrayList<>();

    public SqlText(String sql) {
        this.sql = sql;
    }

    /** A problem at a place, or at the start if Calcite does not know the place. */
    public static SqlException refuse(SqlParserPos place, String problem) {
        return new SqlException(Math.max(1, place.getLineNum()), Math.max(1, place.getColumnNum()), problem);
    }

    public static SqlException refuse(SqlNode near, String problem) {
        return refuse(near.getParserPosition(), problem);
    }

    SqlNode query() {
        try {
            SqlNodeList statements = parser().parseStmtList();
            if (statements.isEmpty()) {
                throw new SqlException(1, 1, "The SQL is empty.");
            }
            if (statements.size() > 1) {
                throw refuse(statements.get(1), "A query is one statement. Give each its own name.");
            }
            SqlNode query = statements.get(0);
            if (!query.isA(SqlKind.QUERY)) {
                throw refuse(query, "Only SELECT is supported. Where its results go is set outside the SQL.");
            }
            return indexed(query);
        } catch (SqlParseException e) {
            throw explain(e);
        }
    }

    SqlNode expression() {
        try {
            return indexed(parser().parseExpression());
        } catch (SqlParseException e) {
            throw explain(e);
        }
    }

    private SqlParser parser() {
        if (sql.isBlank()) {
            throw new SqlException(1, 1, "The SQL is empty.");
        }
        List<Token> tokens = Respelling.of(TextLimits.tokensOf(sql));
        SqlParserImplFactory factory = reader -> {
            SqlParserImpl parser = new SqlParserImpl(reader);
            parser.setOriginalSql(sql);
            parser.token_source = new GroupingLexer(sql, tokens);
            return parser;
        };
        SqlParser.Config config = SqlParser.config()
                .withParserFactory(factory)
                .withUnquotedCasing(Casing.UNCHANGED)
                .withCaseSensitive(false)
                .withIdentifierMaxLength(1024)
                .withConformance(Dialect.MILLRACE);
        return SqlParser.create(sql, config);
    }

    private SqlException explain(SqlParseException failure) {
        SqlParserPos place = failure.getPos() == null ? SqlParserPos.ZERO : failure.getPos();
        String message = String.valueOf(failure.getMessage());
        return ForeignSyntax.explain(sql, place)
                .or(() -> ParameterSyntax.explain(sql, place))
                .orElseGet(
                        () -> refuse(place, advise(message.lines().findFirst().orElse(""), at(place))));
    }

    /** Rewords the first line of the parser's message, given what is written where it failed. */
    private static String advise(String message, String written) {
        if (message.contains("after : \"`")) {
            return "A backtick before this is never closed.";
        }
        if (message.contains("<EOF>")) {
            return "The SQL ends too soon. Look for an open parenthesis or quote, or a clause left unfinished.";
        }
        if (written.equals("'") || written.equals("\"")) {
            return "This quote is never closed.";
        }
        if (message.startsWith("Non-query expression")) {
            return "A query is expected here, and one begins with SELECT or WITH.";
        }
        if (message.startsWith("ASOF JOIN")) {
            return message + ". " + ForeignSyntax.AS_OF;
        }
        if (message.startsWith("Lexical error")) {
            return "This character has no meaning here. Put text in 'single' quotes and names in \"double\" ones.";
        }
        if (message.startsWith("Encountered") || message.startsWith("Incorrect syntax")) {
            return "The SQL cannot be read at or just after '" + written
                    + "'. If a name there is also a keyword, put it in double quotes.";
        }
        return message + ".";
    }

    private SqlNode indexed(SqlNode root) {
        Nesting.limit(root);
        callsIn(root).forEach(Respelling::complete);
        calls.addAll(callsIn(root));
        return root;
    }

    /** The calls at and below a node, each before its operands. */
    static List<SqlCall> callsIn(@Nullable SqlNode node) {
        List<SqlCall> found = new ArrayList<>();
        collectCalls(node, found);
        return found;
    }

    private static void collectCalls(@Nullable SqlNode node, List<SqlCall> found) {
        if (node instanceof SqlCall call) {
            found.add(call);
        }
        partsOf(node).forEach(part -> collectCalls(part, found));
    }

    /** Whether an item of a select list is a star, with or without EXCLUDE. */
    static boolean isStar(SqlNode item) {
        return item instanceof SqlStarExclude || (item instanceof SqlIdentifier name && name.isStar());
    }

    /** The names at and below a node. */
    static Stream<SqlIdentifier> namesIn(@Nullable SqlNode node) {
        return node instanceof SqlIdentifier name
                ? Stream.of(name)
                : partsOf(node).stream().flatMap(SqlText::namesIn);
    }

    /** The operands of a call, or the items of a list. A clause that was left out is null. */
    static List<? extends @Nullable SqlNode> partsOf(@Nullable SqlNode node) {
        if (node instanceof SqlCall call) {
            return call.getOperandList();
        }
        return node instanceof SqlNodeList list ? list : List.of();
    }

    public boolean hasParameters() {
        return ColumnWords.tokens(sql).stream().anyMatch(ParameterSyntax::isOne);
    }

    /** Every call as it was parsed. */
    List<SqlCall> calls() {
        return calls;
    }

    /** The place of the first construct of a kind. {@code GROUP_BY_DISTINCT} stands for any GROUP BY or DISTINCT. */
    public SqlParserPos placeOf(SqlKind kind) {
        for (SqlCall call : calls) {
            if (kind == SqlKind.SCALAR_QUERY && call instanceof SqlSelect select) {
                Optional<SqlCall> subquery = Stream.of(
                                select.getSelectList(), select.getWhere(), select.getHaving(), select.getQualify())
                        .flatMap(part -> callsIn(part).stream())
                        .filter(each -> each.isA(SqlKind.QUERY))
                        .findFirst();
                if (subquery.isPresent()) {
                    return subquery.get().getParserPosition();
                }
            } else if (kind == SqlKind.GROUP_BY_DISTINCT && call instanceof SqlSelect select) {
                SqlNode grouping =
                        select.isDistinct() ? select.getModifierNode(SqlSelectKeyword.DISTINCT) : select.getGroup();
                if (grouping != null) {
                    return grouping.getParserPosition();
                }
            } else if (call.getKind() == kind || call.getOperator().getName().equalsIgnoreCase(kind.name())) {
                return call instanceof SqlJoin join
                        ? join.getJoinTypeNode().getParserPosition()
                        : call.getParserPosition();
            }
        }
        return SqlParserPos.ZERO;
    }

    /** The place of each join, in the order of the text. */
    public List<SqlParserPos> joinPlaces() {
        return calls.stream()
                .filter(SqlJoin.class::isInstance)
                .map(call -> ((SqlJoin) call).getJoinTypeNode().getParserPosition())
                .sorted(TEXT_ORDER)
                .toList();
    }

    /** The place of an expression, or else of the first call of its function. */
    public SqlParserPos placeOf(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return SqlParserPos.ZERO;
        }
        return call.getParserPosition().getLineNum() > 0 ? call.getParserPosition() : placeOf(call.getOperator());
    }

    /** The place of the first call of a function. */
    public SqlParserPos placeOf(SqlOperator function) {
        return calls.stream()
                .filter(each -> each.getOperator().getName().equalsIgnoreCase(function.getName()))
                .map(SqlCall::getParserPosition)
                .findFirst()
                .orElse(SqlParserPos.ZERO);
    }

    /** What is written at a place, if that is known. */
    public Optional<String> written(SqlParserPos place) {
        return place.getLineNum() > 0 ? Optional.of(at(place)) : Optional.empty();
    }

    /** What is written at a place, on one line. */
    String at(SqlParserPos place) {
        int from = offset(place.getLineNum(), place.getColumnNum());
        int to = Math.min(sql.length(), offset(place.getEndLineNum(), place.getEndColumnNum()) + 1);
        return sql.substring(Math.min(from, to), to).replaceAll("\\s+", " ");
    }

    private int offset(int line, int column) {
        int start = 0;
        for (int n = 1; n < line; n++) {
            start = sql.indexOf('\n', start) + 1;
        }
        return Math.max(0, start + column - 1);
    }
}
