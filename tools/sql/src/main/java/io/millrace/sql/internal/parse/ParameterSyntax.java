package io.millrace.sql.internal.parse;

import io.millrace.Parameter;
import io.millrace.sql.internal.type.ParameterFunction;
import io.millrace.sql.query.SqlException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlMatchRecognize;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/** {@code :name}. The parser gets it as one quoted name that begins with a mark, which is later bound to the parameter. */
final class ParameterSyntax {
    private static final String MARK = "$:";
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern WINDOWS = Pattern.compile("\\$?(TUMBLE|HOP|SESSION)(_(START|END|ROWTIME|PROCTIME))?");

    /** The functions whose second operand says how many rows are kept, or how. */
    private static final Set<String> SIZED_BY_SECOND =
            Set.of("LAG", "LEAD", "NTH_VALUE", "EMA", "PREV", "NEXT", "FIRST", "LAST");

    private ParameterSyntax() {}

    /** One token for a colon and the word right after it, or null if they are anything else. */
    static @Nullable Token merged(Token colon, Token word) {
        if (word.image == null
                || word.beginLine != colon.endLine
                || word.beginColumn != colon.endColumn + 1
                || !WORD.matcher(word.image).matches()) {
            return null;
        }
        Token name =
                ColumnWords.inPlaceOf(word, SqlParserImplConstants.QUOTED_IDENTIFIER, '"' + MARK + word.image + '"');
        name.beginColumn = colon.beginColumn;
        return name;
    }

    static boolean isOne(Token token) {
        return token.image.startsWith('"' + MARK);
    }

    /** The name of the parameter that a node stands for, if it is one. */
    static Optional<String> nameOf(@Nullable SqlNode node) {
        return node instanceof SqlIdentifier name
                        && name.isSimple()
                        && name.getSimple().startsWith(MARK)
                ? Optional.of(name.getSimple().substring(MARK.length()))
                : Optional.empty();
    }

    /** The call that gives a parameter's value. */
    static SqlNode bind(SqlIdentifier written, String name, List<Parameter<?>> declared) {
        return declared.stream()
                .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                .map(parameter -> new ParameterFunction(parameter).createCall(written.getParserPosition()))
                .findFirst()
                .orElseThrow(() -> SqlText.refuse(
                        written,
                        Suggestion.unknown(
                                        "parameter",
                                        name,
                                        declared.stream().map(Parameter::name).toList())
                                + (declared.isEmpty()
                                        ? " Declare it, with its default: see docs/reference/parameters.md."
                                        : "")));
    }

    /** Refuses a parameter in the places that shape a query's operators and their state. */
    static void refuseInFixedPlaces(List<SqlCall> calls) {
        for (SqlCall call : calls) {
            String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
            List<SqlNode> operands = call.getOperandList();
            if (call.getKind() == SqlKind.COLLECTION_TABLE) {
                SqlText.partsOf(call.operand(0))
                        .forEach(argument ->
                                refuseIn(argument, "an argument of a table function, such as the size of a window"));
            } else if (WINDOWS.matcher(name).matches()) {
                refuseIn(call, "the size of a window");
            } else if (name.equals("TIME_BUCKET") && !operands.isEmpty()) {
                refuseIn(operands.get(0), "the width of a bucket");
            } else if (call instanceof SqlWindow window) {
                refuseIn(window.getLowerBound(), "the bound of a frame");
                refuseIn(window.getUpperBound(), "the bound of a frame");
            } else if (call instanceof SqlMatchRecognize match) {
                refuseIn(match.getInterval(), "the time limit of a pattern");
            } else if ((SIZED_BY_SECOND.contains(name) || OwnFunctions.QUANTILES.contains(name))
                    && operands.size() > 1) {
                refuseIn(operands.get(1), "the second operand of " + name);
            } else if (call.getKind() == SqlKind.AS) {
                operands.stream().skip(1).forEach(alias -> refuseIn(alias, "a name"));
            } else if (call instanceof SqlSelect select) {
                refuseAsTable(select.getFrom());
            } else if (call instanceof SqlJoin join) {
                refuseAsTable(join.getLeft());
                refuseAsTable(join.getRight());
            }
        }
    }

    private static void refuseAsTable(@Nullable SqlNode table) {
        if (table != null && SqlUtil.stripAs(table) instanceof SqlIdentifier name) {
            refuseIn(name, "a table");
        }
    }

    /** A subquery is left to be judged by itself. */
    private static void refuseIn(@Nullable SqlNode node, String place) {
        if (node != null && nameOf(node).isPresent()) {
            throw SqlText.refuse(node, cannotBe(place));
        } else if (node != null && !node.isA(SqlKind.QUERY)) {
            SqlText.partsOf(node).forEach(part -> refuseIn(part, place));
        }
    }

    /** The refusal for a syntax error at or just before a parameter, as in {@code LIMIT :n}, where the grammar takes only a literal. */
    static Optional<SqlException> explain(String sql, SqlParserPos failure) {
        List<Token> tokens = ColumnWords.tokens(sql);
        for (int i = 1; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token before = tokens.get(i - 1);
            boolean takesLiteral =
                    Set.of("limit", "offset", "first", "next", "interval", "{").contains(ColumnWords.wordOf(before));
            if (isOne(token) && (begins(token, failure) || (takesLiteral && begins(before, failure)))) {
                return Optional.of(
                        new SqlException(
                                token.beginLine,
                                token.beginColumn,
                                takesLiteral
                                        ? cannotBe("given here")
                                        : "A parameter cannot stand here. It goes where a column could, as in WHERE size >= :min_size."));
            }
        }
        return Optional.empty();
    }

    private static boolean begins(Token token, SqlParserPos place) {
        return token.beginLine == place.getLineNum() && token.beginColumn == place.getColumnNum();
    }

    private static String cannotBe(String place) {
        return "A parameter cannot be " + place + ", since that is fixed when the job starts. Write it out.";
    }
}
