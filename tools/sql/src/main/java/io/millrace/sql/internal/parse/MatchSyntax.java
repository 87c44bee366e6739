package io.millrace.sql.internal.parse;

import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlMatchRecognize;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Refuses the forms of MATCH_RECOGNIZE that cannot run, and turns all that reads a variable's rows into a {@link MatchValue}. */
final class MatchSyntax extends SqlShuttle {
    private static final Map<String, SqlAggFunction> STANDARD_AGGREGATES =
            Map.of("COUNT", SqlStdOperatorTable.COUNT, "MIN", SqlStdOperatorTable.MIN, "MAX", SqlStdOperatorTable.MAX);

    private static final int MAX_OFFSET = 99;

    private final SqlMatchRecognize match;
    private final List<String> variables = new ArrayList<>();
    private boolean inDefine;

    private MatchSyntax(SqlMatchRecognize match) {
        this.match = match;
    }

    /** Changes the clause in place. Its aggregates must already be bound to ours. */
    static SqlNode bind(SqlMatchRecognize match) {
        MatchSyntax syntax = new MatchSyntax(match);
        syntax.refuseClauses();
        syntax.readPattern(match.getPattern());
        syntax.bindClauses();
        return match;
    }

    private void refuseClauses() {
        SqlLiteral rows = match.getRowsPerMatch();
        if (rows != null && rows.getValue() == SqlMatchRecognize.RowsPerMatchOption.ALL_ROWS) {
            throw SqlText.refuse(
                    rows, "ALL ROWS PER MATCH is not supported. Use ONE ROW PER MATCH, with aggregates in MEASURES.");
        }
        if (!match.getSubsetList().isEmpty()) {
            throw SqlText.refuse(
                    match.getSubsetList().get(0),
                    "SUBSET is not supported. Name one variable, or none for all rows of the match.");
        }
        if (match.getStrictStart().booleanValue() || match.getStrictEnd().booleanValue()) {
            throw SqlText.refuse(
                    match.getPattern(),
                    "The anchors ^ and $ are not supported. For a key's first row, test PREV(ts) IS NULL.");
        }
        if (match.getMeasureList().isEmpty()) {
            throw SqlText.refuse(match, "MATCH_RECOGNIZE needs MEASURES, as in MEASURES LAST(price) AS price.");
        }
        SqlNodeList order = match.getOrderList();
        if (order.size() != 1 || !(order.get(0) instanceof SqlIdentifier)) {
            throw SqlText.refuse(
                    order.isEmpty() ? match : order.get(order.size() - 1),
                    "MATCH_RECOGNIZE needs ORDER BY the event time alone, ascending. Rows of one time are taken as they arrived.");
        }
        for (SqlNode key : match.getPartitionList()) {
            if (!(key instanceof SqlIdentifier)) {
                throw SqlText.refuse(key, "MATCH_RECOGNIZE is partitioned by columns. Compute this one in a subquery.");
            }
        }
        Unsupported.refuseSubquery(match.getMeasureList());
        Unsupported.refuseSubquery(match.getPatternDefList());
    }

    private void readPattern(SqlNode pattern) {
        if (pattern instanceof SqlIdentifier variable) {
            if (indexOf(variable.getSimple()) >= 0) {
                throw SqlText.refuse(
                        variable,
                        "The variable " + variable
                                + " is in PATTERN twice. Give the second another name, with the same condition.");
            }
            variables.add(variable.getSimple());
        } else if (pattern.getKind() == SqlKind.PATTERN_CONCAT) {
            ((SqlCall) pattern).getOperandList().forEach(this::readPattern);
        } else if (pattern.getKind() == SqlKind.PATTERN_QUANTIFIER
                && ((SqlCall) pattern).operand(0) instanceof SqlIdentifier variable) {
            readPattern(variable);
        } else {
            throw SqlText.refuse(
                    pattern,
                    "PATTERN takes a sequence of variables, each with any quantifier, and no repeated group, |, PERMUTE or exclusion. For a choice, use OR in DEFINE.");
        }
    }

    private void bindClauses() {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        match.getPartitionList().forEach(key -> names.add(Util.last(((SqlIdentifier) key).names)));
        for (SqlNode item : match.getMeasureList()) {
            SqlCall measure = (SqlCall) item;
            if (!names.add(measure.operand(1).toString())) {
                throw SqlText.refuse(
                        measure.<SqlNode>operand(1),
                        "The match already has a column " + measure.operand(1) + ". Give this measure another name.");
            }
            measure.setOperand(0, bound(measure.operand(0)));
        }
        inDefine = true;
        for (SqlNode item : match.getPatternDefList()) {
            SqlCall definition = (SqlCall) item;
            definition.setOperand(0, bound(definition.operand(0)));
            definition.setOperand(1, asInPattern(definition.operand(1)));
        }
        if (match.getAfter() instanceof SqlCall skip) {
            SqlIdentifier target = asInPattern(skip.operand(0));
            if (skip.getKind() == SqlKind.SKIP_TO_FIRST && indexOf(target.getSimple()) == 0) {
                throw SqlText.refuse(
                        target,
                        "Skipping to the first row of a match would find that match again. Use SKIP TO NEXT ROW.");
            }
            skip.setOperand(0, target);
        }
    }

    private SqlNode bound(SqlNode expression) {
        return Objects.requireNonNull(
                Objects.requireNonNull(expression.accept(new InListsAsOr())).accept(this));
    }

    /** Calcite cannot convert IN inside MATCH_RECOGNIZE. */
    private static final class InListsAsOr extends SqlShuttle {
        @Override
        public @Nullable SqlNode visit(SqlCall written) {
            SqlCall call = (SqlCall) Objects.requireNonNull(super.visit(written));
            if (!call.isA(Set.of(SqlKind.IN, SqlKind.NOT_IN))) {
                return call;
            }
            SqlNode any = equalsAny(call.operand(0), call.<SqlNodeList>operand(1), call.getParserPosition());
            return call.getKind() == SqlKind.IN
                    ? any
                    : SqlStdOperatorTable.NOT.createCall(call.getParserPosition(), any);
        }

        private static SqlNode equalsAny(SqlNode value, List<SqlNode> list, SqlParserPos place) {
            int half = list.size() / 2;
            return half == 0
                    ? SqlStdOperatorTable.EQUALS.createCall(place, SqlNode.clone(value), list.get(0))
                    : SqlStdOperatorTable.OR.createCall(
                            place,
                            equalsAny(value, list.subList(0, half), place),
                            equalsAny(value, list.subList(half, list.size()), place));
        }
    }

    private int indexOf(String name) {
        return Iterables.indexOf(variables, name::equalsIgnoreCase);
    }

    private SqlIdentifier asInPattern(SqlIdentifier name) {
        return new SqlIdentifier(variables.get(variableOf(name)), name.getParserPosition());
    }

    /** The variable that a name is, or begins with. */
    private int variableOf(SqlIdentifier name) {
        int variable = indexOf(name.names.get(0));
        if (variable < 0) {
            throw SqlText.refuse(name, Suggestion.unknown("pattern variable", name.names.get(0), variables));
        }
        return variable;
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
        return name.isSimple()
                ? name
                : read(name, List.of(name), variable -> MatchValue.ofRow(MatchValue.Reading.LAST, variable, 0));
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        String name = nameOf(call);
        SqlAggFunction aggregate = aggregateOf(call);
        if (aggregate != null) {
            if (call.getFunctionQuantifier() != null
                    && call.getFunctionQuantifier().getValue() == SqlSelectKeyword.DISTINCT) {
                throw SqlText.refuse(
                        call,
                        "DISTINCT is not supported in MATCH_RECOGNIZE, since each partial match would have to keep its values.");
            }
            return read(call, call.getOperandList(), variable -> MatchValue.of(aggregate, variable));
        }
        return switch (name) {
            case "FIRST", "LAST", "PREV" ->
                read(
                        call,
                        List.of(call.<SqlNode>operand(0)),
                        variable -> MatchValue.ofRow(MatchValue.Reading.valueOf(name), variable, offsetOf(call)));
            case "MATCH_ROWTIME" ->
                MatchValue.ofRow(MatchValue.Reading.ROWTIME, MatchValue.ALL, 0)
                        .createCall(
                                call.getParserPosition(),
                                SqlNode.clone(match.getOrderList().get(0)));
            case "RUNNING", "FINAL" -> {
                if (inDefine && name.equals("FINAL")) {
                    throw SqlText.refuse(call, "DEFINE sees only the rows so far. Leave out FINAL.");
                }
                yield call.operand(0).accept(this);
            }
            case "NEXT" -> throw SqlText.refuse(call, "NEXT is not supported. Add a variable for the next row.");
            case "CLASSIFIER", "MATCH_NUMBER", "MATCH_PROCTIME", "OVER", "FILTER" ->
                throw SqlText.refuse(
                        call,
                        name
                                + " is not supported in MATCH_RECOGNIZE. There are FIRST, LAST, PREV, MATCH_ROWTIME and plain aggregates.");
            default -> super.visit(call);
        };
    }

    private static String nameOf(SqlCall call) {
        return call.getOperator().getName().toUpperCase(Locale.ROOT);
    }

    private static @Nullable SqlAggFunction aggregateOf(SqlCall call) {
        return call.getOperator() instanceof SqlAggFunction own ? own : STANDARD_AGGREGATES.get(nameOf(call));
    }

    private static int offsetOf(SqlCall call) {
        BigDecimal offset = call.<SqlLiteral>operand(1).getValueAs(BigDecimal.class);
        if (offset.scale() > 0 || offset.compareTo(BigDecimal.valueOf(MAX_OFFSET)) > 0) {
            throw SqlText.refuse(
                    call, "The offset of " + nameOf(call) + " is a whole number from 0 to " + MAX_OFFSET + ".");
        }
        return offset.intValue();
    }

    /** The call that reads some expressions from the rows of the one variable that they name. */
    private SqlNode read(SqlNode written, List<SqlNode> arguments, IntFunction<MatchValue> ofVariable) {
        Set<Integer> named = new HashSet<>();
        SqlShuttle unqualify = new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier name) {
                if (name.names.size() != 2) {
                    return name;
                }
                named.add(variableOf(name));
                return name.isStar() ? name : name.getComponent(1);
            }

            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                if (aggregateOf(call) != null
                        || call.isA(Set.of(SqlKind.FIRST, SqlKind.LAST, SqlKind.PREV, SqlKind.NEXT))) {
                    throw SqlText.refuse(
                            call,
                            "FIRST, LAST, PREV and aggregates cannot hold one another. Compute the inner value in a subquery, as with LAG.");
                }
                return super.visit(call);
            }
        };
        List<SqlNode> values = arguments.stream()
                .map(argument -> Objects.requireNonNull(argument.accept(unqualify)))
                .filter(value -> !(written instanceof SqlCall call
                        && nameOf(call).equals("COUNT")
                        && value instanceof SqlIdentifier name
                        && name.isStar()))
                .toList();
        if (named.size() > 1) {
            throw SqlText.refuse(
                    written, "This reads several variables, and can read the rows of only one. Write a call for each.");
        }
        return ofVariable
                .apply(named.isEmpty() ? MatchValue.ALL : named.iterator().next())
                .createCall(written.getParserPosition(), values);
    }
}
