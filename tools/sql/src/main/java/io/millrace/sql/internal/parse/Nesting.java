package io.millrace.sql.internal.parse;

import com.google.common.base.Throwables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;

/**
 * Bounds how deep a query's tree is, since everything that walks it recurses. A parser leaves a list of terms joined by AND or OR as deep
 * as it is long, so those are balanced first.
 */
public final class Nesting {
    private static final int MAX_DEPTH = 500;
    private static final int MAX_UNBALANCED_TERMS = 16;
    private static final long STACK_BYTES = 256L << 20;

    private record Level(SqlNode node, int depth) {}

    private Nesting() {}

    /** Does some parsing or planning on a thread whose stack is large enough for any query within the limits, and waits for it. */
    public static <T> T onLargeStack(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(
                            work, task -> new Thread(null, task, "millrace-sql", STACK_BYTES).start())
                    .join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
            throw e;
        }
    }

    /** Balances a tree in place, with its terms in their order, and refuses it if it is still too deep or too large to walk. */
    static void limit(SqlNode root) {
        Deque<Level> waiting = new ArrayDeque<>(List.of(new Level(root, 0)));
        for (long visited = 0; !waiting.isEmpty(); visited++) {
            Level level = waiting.pop();
            if (level.depth > MAX_DEPTH) {
                throw SqlText.refuse(
                        level.node,
                        "This lies within over " + MAX_DEPTH
                                + " operators and clauses, which is the limit. Group a long sum in parentheses, or compute its parts in a subquery.");
            }
            // The parser repeats the subject of a CASE in each WHEN.
            QuerySize.requireFew(visited);
            if (level.node instanceof SqlCall call) {
                balance(call);
            }
            for (SqlNode part : SqlText.partsOf(level.node)) {
                if (part != null) {
                    waiting.push(new Level(part, level.depth + 1));
                }
            }
        }
    }

    private static void balance(SqlCall call) {
        if (call.getKind() != SqlKind.AND && call.getKind() != SqlKind.OR) {
            return;
        }
        List<SqlNode> terms = new ArrayList<>();
        SqlNode rest = call;
        for (; rest.getKind() == call.getKind(); rest = ((SqlCall) rest).operand(0)) {
            terms.add(((SqlCall) rest).operand(1));
        }
        terms.add(rest);
        if (terms.size() > MAX_UNBALANCED_TERMS) {
            Collections.reverse(terms);
            int half = terms.size() / 2;
            call.setOperand(0, joined(call.getOperator(), terms.subList(0, half)));
            call.setOperand(1, joined(call.getOperator(), terms.subList(half, terms.size())));
        }
    }

    private static SqlNode joined(SqlOperator operator, List<SqlNode> terms) {
        if (terms.size() == 1) {
            return terms.get(0);
        }
        int half = terms.size() / 2;
        SqlNode left = joined(operator, terms.subList(0, half));
        SqlNode right = joined(operator, terms.subList(half, terms.size()));
        return operator.createCall(left.getParserPosition().plus(right.getParserPosition()), left, right);
    }
}
