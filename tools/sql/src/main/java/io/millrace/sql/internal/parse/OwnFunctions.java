package io.millrace.sql.internal.parse;

import io.millrace.sql.internal.type.NamedFunction;
import io.millrace.sql.internal.type.ParameterFunction;
import io.millrace.sql.internal.type.ScalarFunctions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlMatchRecognize;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Binds parameters, DIV and the calls of scalar, window and aggregate functions to ours, before Calcite can bind them to its own. Also accepts decimals as counts. */
final class OwnFunctions extends SqlShuttle {
    static final Set<String> QUANTILES = Set.of("APPROX_QUANTILE", "APPROX_PERCENTILE", "QUANTILE_DISC");

    private final FunctionNames functions;

    OwnFunctions(FunctionNames functions) {
        this.functions = functions;
    }

    @Override
    public @Nullable SqlNode visit(SqlCall written) {
        SqlCall call = (SqlCall) Objects.requireNonNull(super.visit(written));
        SqlParserPos place = call.getParserPosition();
        if (call.getKind() == SqlKind.DIVIDE
                && call.operand(0) instanceof SqlCall left
                && left.getKind() == SqlKind.DIVIDE
                && left.operand(1) instanceof SqlIdentifier mark
                && mark.names.equals(List.of(ColumnWords.DIV_MARK))) {
            return ScalarFunctions.DIV.createCall(place, left.<SqlNode>operand(0), call.<SqlNode>operand(1));
        }
        if (call instanceof SqlMatchRecognize match) {
            return MatchSyntax.bind(match);
        }
        if (call instanceof SqlJoin join) {
            return AsOfSyntax.bind(join);
        }
        if (call.getKind() == SqlKind.COLLECTION_TABLE) {
            return call.getOperator().createCall(place, TableFunctions.bind(call.operand(0)));
        }
        if (call.getKind() == SqlKind.RESPECT_NULLS
                && call.<SqlCall>operand(0).getOperator() instanceof EngineAggregate) {
            throw SqlText.refuse(place, "Aggregates skip nulls. Leave out RESPECT NULLS, or COALESCE the value.");
        }
        if (call.getKind() == SqlKind.OVER
                && call.operand(0) instanceof SqlCall filter
                && filter.getKind() == SqlKind.FILTER
                && filter.operand(0) instanceof SqlCall aggregate
                && takesFilter(aggregate)) {
            call.setOperand(0, Synonyms.filtered(aggregate, filter.operand(1)));
        }
        return call.getOperator() instanceof SqlFunction ? bind(Synonyms.rewritten(call)) : call;
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
        return ParameterSyntax.nameOf(name)
                .map(parameter -> ParameterSyntax.bind(name, parameter, functions.parameters()))
                .orElse(name);
    }

    private static boolean takesFilter(SqlCall call) {
        return (call.getOperator() instanceof EngineAggregate)
                || Set.of("COUNT", "MIN", "MAX").contains(Synonyms.nameOf(call));
    }

    private SqlCall bind(SqlCall call) {
        SqlParserPos place = call.getParserPosition();
        String name = Synonyms.nameOf(call);
        NamedFunction named = functions.find(name);
        if (named != null) {
            if (!named.getOperandCountRange().isValidCount(call.operandCount())
                    || call.getFunctionQuantifier() != null) {
                throw SqlText.refuse(call, "Write " + named.usage() + ".");
            }
            return named.createCall(place, call.getOperandList());
        }
        for (int index : countsOf(name)) {
            if (index < call.operandCount() && readsColumn(call.operand(index))) {
                SqlNode count = call.operand(index);
                call.setOperand(index, ScalarFunctions.WHOLE.createCall(count.getParserPosition(), count));
            }
        }
        if (QUANTILES.contains(name)) {
            return EngineAggregate.quantile(fraction(name, call))
                    .createCall(call.getFunctionQuantifier(), place, call.<SqlNode>operand(0));
        }
        for (EngineAggregate aggregate : EngineAggregate.ALL) {
            if (aggregate.getName().equals(name)) {
                return aggregate.createCall(call.getFunctionQuantifier(), place, call.getOperandList());
            }
        }
        if (name.startsWith("PERCENTILE_")) {
            throw SqlText.refuse(
                    place, name + " is not supported. Use APPROX_QUANTILE(column, 0.99) or MEDIAN(column).");
        }
        return call;
    }

    /** The operands of a function that Calcite takes only as integers. An inferred column of whole numbers is a decimal. */
    private static List<Integer> countsOf(String function) {
        return switch (function) {
            case "TIMESTAMPADD", "ROUND", "TRUNCATE" -> List.of(1);
            case "SUBSTRING" -> List.of(1, 2);
            case "POSITION" -> List.of(2);
            default -> List.of();
        };
    }

    private static boolean readsColumn(SqlNode value) {
        return value instanceof SqlIdentifier
                || SqlText.callsIn(value).stream().anyMatch(call -> call.getOperator() instanceof ParameterFunction)
                || SqlText.callsIn(value).stream()
                        .flatMap(call -> call.getOperandList().stream())
                        .anyMatch(SqlIdentifier.class::isInstance);
    }

    private static BigDecimal fraction(String name, SqlCall call) {
        if (call.operandCount() == 2 && call.operand(1) instanceof SqlNumericLiteral literal) {
            BigDecimal fraction = literal.getValueAs(BigDecimal.class);
            if (fraction.signum() >= 0 && fraction.compareTo(BigDecimal.ONE) <= 0) {
                return fraction;
            }
        }
        throw SqlText.refuse(
                call, name + " takes a value and a constant from 0 to 1, as in " + name + "(price, 0.99).");
    }
}
