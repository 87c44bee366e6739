package io.millrace.sql.internal.type;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * Keeps calls as they were written wherever Calcite's own conversion would lose something: it counts time in
 * milliseconds, works out casts of literals by its own rules, and does not tell a user's casts from its own.
 */
public final class Convertlets implements SqlRexConvertletTable {
    /** A cast that the user wrote, which may round or cut. */
    static final SqlOperator WRITTEN_CAST = SqlBasicFunction.create("$CAST", ReturnTypes.ARG0, OperandTypes.ANY);

    /** A cast that the validator put around a literal, under a name that the simplifier leaves alone. */
    static final SqlOperator IMPLIED_CAST = SqlBasicFunction.create("$COERCE", ReturnTypes.ARG0, OperandTypes.ANY);

    /** Likewise from TRY_CAST. */
    static final SqlOperator TRIED_CAST = SqlBasicFunction.create("$TRY_CAST", ReturnTypes.ARG0, OperandTypes.ANY);

    private static final long MILLIS_PER_SECOND = 1_000;

    @Override
    public @Nullable SqlRexConvertlet get(SqlCall call) {
        return switch (call.getKind()) {
            case CAST, SAFE_CAST -> Convertlets::cast;
            case PLUS, MINUS -> Convertlets::sum;
            case PRECEDING, TIMES, DIVIDE, GREATEST, LEAST -> Convertlets::asWritten;
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                (context, same) -> comparesExactly(context, same) ? asWritten(context, same) : standard(context, same);
            case BETWEEN ->
                (context, same) -> comparesExactly(context, same) ? between(context, same) : standard(context, same);
            case TIMESTAMP_ADD, TIMESTAMP_DIFF -> Convertlets::withUnit;
            default ->
                call.getOperator().equals(SqlStdOperatorTable.SQRT) || call.getOperator() instanceof NamedFunction
                        ? Convertlets::asWritten
                        : StandardConvertletTable.INSTANCE.get(call);
        };
    }

    private static RexNode standard(SqlRexContext context, SqlCall call) {
        return Objects.requireNonNull(StandardConvertletTable.INSTANCE.get(call))
                .convertCall(context, call);
    }

    private static RexNode cast(SqlRexContext context, SqlCall call) {
        RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(call);
        if (type == null || SqlUtil.isNullLiteral(call.operand(0), false)) {
            return standard(context, call);
        }
        RexBuilder builder = context.getRexBuilder();
        if (!isImpliedCast(call)) {
            List<RexNode> operands = new ArrayList<>(List.of(operand(context, call.operand(0))));
            if (call.operandCount() > 2) {
                operands.add(context.convertExpression(call.operand(2)));
            }
            return builder.makeCall(
                    call.getParserPosition(),
                    type,
                    call.getKind() == SqlKind.CAST ? WRITTEN_CAST : TRIED_CAST,
                    operands);
        }
        RexNode operand = operand(context, call.operand(0));
        if (!(operand instanceof RexLiteral)) {
            return builder.makeAbstractCast(call.getParserPosition(), type, operand, false);
        }
        return builder.makeCast(type, operand) instanceof RexLiteral same
                ? same
                : builder.makeCall(call.getParserPosition(), type, IMPLIED_CAST, List.of(operand));
    }

    /** The type in a cast that the validator added has no place in the text. */
    private static boolean isImpliedCast(SqlNode node) {
        return node.getKind() == SqlKind.CAST
                && ((SqlCall) node).operand(1).getParserPosition().equals(SqlParserPos.ZERO);
    }

    private static RexNode sum(SqlRexContext context, SqlCall call) {
        RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(call);
        if (type == null || call.operandCount() != 2) {
            return standard(context, call);
        }
        if (!SqlTypeUtil.isDatetime(type)) {
            return asWritten(context, call);
        }
        RexNode left = operand(context, call.operand(0));
        RexNode right = operand(context, call.operand(1));
        SqlOperator operator =
                call.getKind() == SqlKind.PLUS ? SqlStdOperatorTable.DATETIME_PLUS : SqlStdOperatorTable.MINUS_DATE;
        List<RexNode> timeFirst = SqlTypeUtil.isInterval(left.getType()) ? List.of(right, left) : List.of(left, right);
        return context.getRexBuilder().makeCall(call.getParserPosition(), type, operator, timeFirst);
    }

    private static boolean comparesExactly(SqlRexContext context, SqlCall call) {
        return call.getOperandList().stream()
                .map(context.getValidator()::getValidatedNodeTypeIfKnown)
                .allMatch(type -> type != null && (SqlTypeUtil.isExactNumeric(type) || SqlTypeUtil.isInterval(type)));
    }

    private static RexNode between(SqlRexContext context, SqlCall call) {
        SqlBetweenOperator between = (SqlBetweenOperator) call.getOperator();
        RexBuilder builder = context.getRexBuilder();
        List<RexNode> operands = operands(context, call.getOperandList());
        RexNode inside = within(builder, operands.get(0), operands.get(1), operands.get(2));
        if (between.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
            inside = builder.makeCall(
                    SqlStdOperatorTable.OR, inside, within(builder, operands.get(0), operands.get(2), operands.get(1)));
        }
        return between.isNegated() ? builder.makeCall(SqlStdOperatorTable.NOT, inside) : inside;
    }

    private static RexNode within(RexBuilder builder, RexNode value, RexNode low, RexNode high) {
        return builder.makeCall(
                SqlStdOperatorTable.AND,
                builder.makeCall(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, low),
                builder.makeCall(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, value, high));
    }

    private static RexNode withUnit(SqlRexContext context, SqlCall call) {
        if (!(call.operand(0) instanceof SqlIntervalQualifier qualifier)) {
            return standard(context, call);
        }
        TimeUnit unit = context.getValidator().validateTimeFrame(qualifier).unit();
        List<RexNode> operands = operands(context, call.getOperandList().subList(1, call.operandCount()));
        operands.add(0, context.getRexBuilder().makeLiteral(unit == null ? qualifier.toString() : unit.name()));
        return callOf(context, call, operands);
    }

    private static RexNode asWritten(SqlRexContext context, SqlCall call) {
        return callOf(context, call, operands(context, call.getOperandList()));
    }

    private static RexNode callOf(SqlRexContext context, SqlCall call, List<RexNode> operands) {
        RexBuilder builder = context.getRexBuilder();
        RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(call);
        if (type == null || call.isA(SqlKind.COMPARISON)) {
            type = builder.deriveReturnType(call.getOperator(), operands);
        }
        return builder.makeCall(call.getParserPosition(), type, call.getOperator(), operands);
    }

    /** The operands, without the casts that the validator put between one exact type and another. */
    private static List<RexNode> operands(SqlRexContext context, List<SqlNode> nodes) {
        List<RexNode> operands = new ArrayList<>();
        for (SqlNode node : nodes) {
            boolean needless =
                    isImpliedCast(node) && isExact(context, node) && isExact(context, ((SqlCall) node).operand(0));
            operands.add(operand(context, needless ? ((SqlCall) node).operand(0) : node));
        }
        return operands;
    }

    private static boolean isExact(SqlRexContext context, SqlNode node) {
        RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(node);
        return type != null && SqlTypeUtil.isExactNumeric(type);
    }

    /** Converts an operand. Calcite would cut an interval to milliseconds, and check it by its default type system. */
    private static RexNode operand(SqlRexContext context, SqlNode node) {
        if (!(node instanceof SqlIntervalLiteral literal)) {
            return context.convertExpression(node);
        }
        SqlIntervalLiteral.IntervalValue interval = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
        SqlIntervalQualifier qualifier = interval.getIntervalQualifier();
        String text = interval.getIntervalLiteral().strip();
        // The sign, and then years and months, or days, hours, minutes and seconds.
        int[] fields = qualifier.evaluateIntervalLiteral(text, node.getParserPosition(), SqlTypes.SYSTEM);
        BigDecimal amount;
        if (qualifier.isYearMonth()) {
            amount = BigDecimal.valueOf(fields[1] * 12L + fields[2]);
        } else {
            long seconds = ((fields[1] * 24L + fields[2]) * 60 + fields[3]) * 60 + fields[4];
            String fraction = text.contains(".") ? text.substring(text.indexOf('.')) : "";
            amount = new BigDecimal(seconds + fraction).multiply(BigDecimal.valueOf(MILLIS_PER_SECOND));
        }
        return context.getRexBuilder()
                .makeIntervalLiteral(fields[0] * interval.getSign() < 0 ? amount.negate() : amount, qualifier);
    }
}
