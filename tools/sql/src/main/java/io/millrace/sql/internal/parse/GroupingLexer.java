package io.millrace.sql.internal.parse;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Puts parentheses around stretches of a long list of terms that are joined by OR, or by AND. That changes no meaning, and the parser's
 * time grows with the square of an expression's length between parentheses.
 */
final class GroupingLexer extends ColumnWords {
    private static final int GROUP_TERMS = 100;

    /** An expression that stands between two operators cannot end, and another begin, without one of these. */
    private static final Set<String> BOUNDARIES = words(
            ", ; when then else select from for where by having qualify on as join match_condition rows range limit offset fetch");

    // By the index of the operator that a parenthesis follows or precedes.
    private final BitSet opensAfter = new BitSet();
    private final BitSet closesBefore = new BitSet();
    private final Deque<Token> waiting = new ArrayDeque<>();
    private final List<Token> tokens;
    private int index;

    /** The operators so far in a stretch. */
    private static final class Stretch {
        int first;
        int operators;
    }

    /** @param tokens the text's, as the parser is to see them */
    GroupingLexer(String sql, List<Token> tokens) {
        super(sql);
        this.tokens = tokens;
        group(OR, Set.of());
        group(AND, Set.of(OR, BETWEEN));
    }

    private void group(int operator, Set<Integer> alsoEndedBy) {
        Deque<Stretch> levels = new ArrayDeque<>(List.of(new Stretch()));
        for (int i = 0; i < tokens.size(); i++) {
            int kind = tokens.get(i).kind;
            Stretch stretch = levels.element();
            if (kind == LPAREN || kind == CASE) {
                levels.push(new Stretch());
            } else if ((kind == RPAREN || kind == END) && levels.size() > 1) {
                levels.pop();
            } else if (BOUNDARIES.contains(wordOf(tokens.get(i))) || alsoEndedBy.contains(kind)) {
                // The AND that follows BETWEEN is no operator, and is not counted.
                stretch.operators = kind == BETWEEN ? -1 : 0;
            } else if (kind == operator && ++stretch.operators == 1) {
                stretch.first = i;
            } else if (kind == operator && stretch.operators > GROUP_TERMS) {
                opensAfter.set(stretch.first);
                closesBefore.set(i);
                stretch.first = i;
                stretch.operators = 1;
            }
        }
    }

    @Override
    public Token getNextToken() {
        if (waiting.isEmpty() && index == tokens.size()) {
            return end();
        }
        if (waiting.isEmpty()) {
            Token token = tokens.get(index);
            if (closesBefore.get(index)) {
                waiting.add(inPlaceOf(token, RPAREN, ")"));
            }
            waiting.add(token);
            if (opensAfter.get(index)) {
                waiting.add(inPlaceOf(token, LPAREN, "("));
            }
            index++;
        }
        return waiting.remove();
    }

    /** Reads on to the end of the text, or fails at the character that has no meaning. */
    private Token end() {
        Token token = super.getNextToken();
        while (token.kind != EOF) {
            token = super.getNextToken();
        }
        return token;
    }
}
