package io.millrace.sql.internal.parse;

import static io.millrace.sql.internal.parse.ColumnWords.inPlaceOf;
import static io.millrace.sql.internal.parse.ColumnWords.wordOf;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/**
 * Turns DuckDB's spellings into tokens that Calcite's parser takes. Each new token has the position of the one that it stands for. Where the
 * grammar has no equivalent, a <em>mark</em> (a name that begins with {@code $}) holds the place until the tree or the types are known.
 */
final class Respelling implements SqlParserImplConstants {
    /** The ALL of GROUP BY ALL and ORDER BY ALL. */
    static final String ALL_MARK = "$ALL";

    /** The match condition of an ASOF JOIN that has it in ON. */
    static final String ON_MARK = "$ON";

    private static final String CAST_MARK = "$CAST";
    private static final String EXCLUDE_MARK = "$EXCLUDE";

    private static final Set<String> CLAUSES = ColumnWords.words(
            "select from where group having qualify window order limit offset fetch union intersect except");
    private static final Set<String> AFTER_ALL = ColumnWords.words(") ; asc desc nulls ");

    private final List<Token> in;
    private final List<Token> out = new ArrayList<>();
    private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));

    /** The whole text, or what is within one pair of parentheses. */
    private static final class Level {
        /** The word that began the current clause. */
        String clause = "";

        /** Whether an ASOF JOIN has begun, and has had no condition yet. */
        boolean awaitsMatch;
    }

    private Respelling(List<Token> in) {
        this.in = in;
    }

    static List<Token> of(List<Token> written) {
        Respelling respelling = new Respelling(IntervalSpelling.standardize(written));
        for (int i = 0; i < respelling.in.size(); ) {
            i = respelling.take(i);
        }
        return respelling.out;
    }

    static boolean isMark(@Nullable SqlNode node, String mark) {
        return node instanceof SqlIdentifier name && name.names.equals(List.of(mark));
    }

    /** Passes on what begins at an index, and returns the index after that. */
    private int take(int i) {
        Token token = in.get(i);
        Level level = levels.element();
        if (token.kind == EQ && kind(i + 1) == EQ) {
            out.add(token);
            return i + 2;
        } else if (token.kind == COLON && kind(i + 1) == COLON && i + 2 < in.size()) {
            return cast(i);
        } else if (token.kind == COMMA && isTrailing(i, level)) {
            return i + 1;
        } else if (token.kind == ALL
                && kind(i - 1) == BY
                && (CLAUSES.contains(word(i + 1)) || AFTER_ALL.contains(word(i + 1)))) {
            addMark(token, ALL_MARK);
            return i + 1;
        } else if ((token.kind == EXCLUDE || (token.kind == EXCEPT && kind(i + 1) == LPAREN))
                && kind(i - 1) == STAR
                && level.clause.equals("select")
                && (kind(i - 2) == DOT || kind(i - 2) == COMMA || kind(i - 2) == SELECT || kind(i - 2) == DISTINCT)) {
            return exclude(i);
        } else if (token.kind == ASOF) {
            level.awaitsMatch = true;
            return asOf(i);
        } else if (token.kind == ON && level.awaitsMatch) {
            add(token, MATCH_CONDITION, "MATCH_CONDITION");
            addMark(token, ON_MARK);
        }
        follow(i, level);
        out.add(token);
        return i + 1;
    }

    private void follow(int i, Level level) {
        int kind = kind(i);
        if (kind == LPAREN) {
            levels.push(new Level());
            levels.element().clause = kind(i - 1) == IN ? "in" : "";
        } else if (kind == RPAREN && levels.size() > 1) {
            levels.pop();
        } else if (kind == ON || kind == USING || kind == MATCH_CONDITION) {
            level.awaitsMatch = false;
        } else if (CLAUSES.contains(word(i)) && !(kind == FROM && kind(i - 1) == DISTINCT)) {
            level.clause = word(i);
        }
    }

    private boolean isTrailing(int comma, Level level) {
        int next = kind(comma + 1);
        return switch (level.clause) {
            case "select" -> next == FROM;
            case "in" -> next == RPAREN;
            case "group" -> next == EOF || next == RPAREN || next == SEMICOLON || CLAUSES.contains(word(comma + 1));
            default -> false;
        };
    }

    /** {@code x::T} becomes {@code x[CAST($CAST AS T)]}, since a subscript binds as tightly. */
    private int cast(int colon) {
        int end = colon + (kind(colon + 3) == PRECISION ? 4 : 3);
        if (kind(end) == LPAREN) {
            while (end < in.size() && kind(end - 1) != RPAREN) {
                end++;
            }
        }
        Token first = in.get(colon);
        add(first, LBRACKET, "[");
        add(first, CAST, "CAST");
        add(first, LPAREN, "(");
        addMark(first, CAST_MARK);
        add(first, AS, "AS");
        out.addAll(in.subList(colon + 2, end));
        add(in.get(end - 1), RPAREN, ")");
        add(in.get(end - 1), RBRACKET, "]");
        return end;
    }

    /** {@code * EXCLUDE (a, b)} becomes {@code *, $EXCLUDE(a, b)}. One name needs no parentheses. */
    private int exclude(int i) {
        add(in.get(i), COMMA, ",");
        addMark(in.get(i), EXCLUDE_MARK);
        if (kind(i + 1) == LPAREN || kind(i + 1) == EOF) {
            return i + 1;
        }
        int last = kind(i + 2) == DOT && i + 3 < in.size() ? i + 3 : i + 1;
        add(in.get(i), LPAREN, "(");
        out.addAll(in.subList(i + 1, last + 1));
        add(in.get(last), RPAREN, ")");
        return last + 1;
    }

    /** {@code ASOF LEFT [OUTER] JOIN} becomes {@code LEFT ASOF JOIN}. */
    private int asOf(int i) {
        boolean isLeft = kind(i + 1) == LEFT;
        if (isLeft) {
            add(in.get(i), LEFT, "LEFT");
        }
        out.add(in.get(i));
        return i + (isLeft && kind(i + 2) == OUTER ? 3 : isLeft || kind(i + 1) == INNER ? 2 : 1);
    }

    private int kind(int i) {
        return i >= 0 && i < in.size() ? in.get(i).kind : EOF;
    }

    private String word(int i) {
        return i < in.size() ? wordOf(in.get(i)) : "";
    }

    private void add(Token written, int kind, String image) {
        out.add(inPlaceOf(written, kind, image));
    }

    private void addMark(Token written, String mark) {
        add(written, QUOTED_IDENTIFIER, '"' + mark + '"');
    }

    /** Replaces, in place, the marks of casts and of EXCLUDE among the operands of a call that has been parsed. */
    static void complete(SqlCall call) {
        if (call instanceof SqlBasicCall item
                && item.getKind() == SqlKind.ITEM
                && item.operand(1) instanceof SqlCall cast
                && cast.getKind() == SqlKind.CAST
                && isMark(cast.operand(0), CAST_MARK)) {
            item.setOperator(SqlStdOperatorTable.CAST);
            item.setOperand(1, cast.operand(1));
        } else if (call instanceof SqlSelect select) {
            SqlNodeList items = select.getSelectList();
            for (int i = items.size() - 1; i > 0; i--) {
                if (items.get(i) instanceof SqlCall exclude
                        && exclude.getOperator().getName().equals(EXCLUDE_MARK)
                        && items.get(i - 1) instanceof SqlIdentifier star) {
                    if (exclude.operandCount() == 0
                            || !exclude.getOperandList().stream().allMatch(SqlIdentifier.class::isInstance)) {
                        throw SqlText.refuse(
                                exclude, "EXCLUDE takes the names of columns, as in * EXCLUDE (price, size).");
                    }
                    items.remove(i);
                    items.set(
                            i - 1,
                            new SqlStarExclude(
                                    star.getParserPosition(),
                                    star,
                                    new SqlNodeList(exclude.getOperandList(), exclude.getParserPosition())));
                }
            }
        }
    }
}
