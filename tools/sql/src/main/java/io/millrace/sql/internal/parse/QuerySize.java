package io.millrace.sql.internal.parse;

import io.millrace.sql.query.SqlException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.jspecify.annotations.Nullable;

/**
 * How large a query is once Calcite has written it out. It repeats a query of WITH wherever that is read, and some operands, such as the
 * first of NULLIF, so a short text can take exponential time to plan.
 *
 * @param terms its names, literals and operators
 * @param reads how many times it reads a source, by way of other queries too
 * @param layers the most queries that lie on the way from a source to its results
 */
public record QuerySize(long terms, long reads, long layers) {
    public static final QuerySize OF_SOURCE = new QuerySize(1, 1, 0);

    private static final int MAX_TERMS = 200_000;
    private static final int MAX_READS = 1_000;
    private static final int MAX_LAYERS = 200;
    private static final QuerySize LEAF = new QuerySize(1, 0, 0);
    private static final String TOO_MANY_TERMS =
            "Written out in full, this has over 200,000 terms, which is the limit. NULLIF, COALESCE, BETWEEN and the like repeat their operands, and so does each use of a subquery's column or a query of WITH. Compute the inner part in a named query of its own.";

    /** The size that a later query takes on by reading this one, whose terms are planned only once. */
    public QuerySize asTable() {
        return new QuerySize(1, reads, layers);
    }

    /** Refuses an expression that has grown too large by taking the place of others. */
    public static RexNode requireSmall(RexNode expression) {
        requireFew(expression.nodeCount());
        return expression;
    }

    static void requireFew(long terms) {
        if (terms > MAX_TERMS) {
            throw new SqlException(1, 1, TOO_MANY_TERMS);
        }
    }

    /**
     * Measures a parsed query or expression, and refuses it at the first part that is past a limit.
     *
     * @param tables by name in lower case
     */
    static QuerySize of(@Nullable SqlNode node, Map<String, QuerySize> tables) {
        if (node instanceof SqlWith with) {
            Map<String, QuerySize> visible = new HashMap<>(tables);

            for (SqlNode item : with.withList) {
                QuerySize size = of(((SqlWithItem) item).query, visible);
                visible.put(((SqlWithItem) item).name.getSimple().toLowerCase(Locale.ROOT), size);
            }
            return of(with.body, visible);
        }
        QuerySize size = LEAF;
        if (node instanceof SqlNodeList list) {
            for (SqlNode item : list) {
                size = size.plus(of(item, tables), 1);
            }
        } else if (node instanceof SqlCall call) {
            for (int i = 0; i < call.operandCount(); i++) {
                SqlNode operand = call.getOperandList().get(i);
                size = size.plus(
                        isTable(call, operand) ? ofTable(operand, tables) : of(operand, tables), repeats(call, i));
            }
            size = new QuerySize(size.terms, size.reads, size.layers + (call instanceof SqlSelect ? 1 : 0))
                    .checked(call);
        }
        return size;
    }

    @SuppressWarnings("ReferenceEquality") // It asks which operand this is.
    private static boolean isTable(SqlCall call, @Nullable SqlNode operand) {
        return call.getKind() == SqlKind.EXPLICIT_TABLE
                || (call instanceof SqlSelect select && operand == select.getFrom())
                || (call.isA(Set.of(SqlKind.MATCH_RECOGNIZE, SqlKind.SNAPSHOT)) && operand == call.operand(0))
                || (call instanceof SqlJoin join && (operand == join.getLeft() || operand == join.getRight()));
    }

    private static QuerySize ofTable(@Nullable SqlNode table, Map<String, QuerySize> tables) {
        if (table instanceof SqlCall alias && alias.getKind() == SqlKind.AS) {
            return ofTable(alias.operand(0), tables);
        }
        return table instanceof SqlIdentifier name
                ? tables.getOrDefault(name.toString().toLowerCase(Locale.ROOT), OF_SOURCE)
                : of(table, tables);
    }

    /** How many times an operand stands in what Calcite makes of a call. */
    private static int repeats(SqlCall call, int operand) {
        return switch (call.getKind()) {
            case IN, NOT_IN -> operand == 0 && call.operand(1) instanceof SqlNodeList list ? list.size() : 1;
            case BETWEEN ->
                ((SqlBetweenOperator) call.getOperator()).flag == SqlBetweenOperator.Flag.SYMMETRIC
                        ? 4
                        : operand == 0 ? 2 : 1;
            case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> 3;
            default ->
                switch (call.getOperator().getName().toUpperCase(Locale.ROOT)) {
                    case "NULLIF", "COALESCE" -> operand < call.operandCount() - 1 ? 2 : 1;
                    default -> 1;
                };
        };
    }

    private QuerySize plus(QuerySize part, int times) {
        return new QuerySize(terms + part.terms * times, reads + part.reads * times, Math.max(layers, part.layers));
    }

    private QuerySize checked(SqlNode node) {
        if (terms > MAX_TERMS) {
            throw SqlText.refuse(node, TOO_MANY_TERMS);
        }
        if (reads > MAX_READS) {
            throw SqlText.refuse(
                    node,
                    "By way of the queries that it reads, this reads its sources over 1,000 times, which is the limit. Each query that reads another twice doubles that: read it once, and tell its rows apart with CASE or FILTER.");
        }
        if (layers > MAX_LAYERS) {
            throw SqlText.refuse(
                    node,
                    "This is the last of over " + MAX_LAYERS
                            + " queries that each read the one before, which is the limit. Merge some of them.");
        }
        return this;
    }
}
