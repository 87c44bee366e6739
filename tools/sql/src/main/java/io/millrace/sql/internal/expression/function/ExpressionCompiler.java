package io.millrace.sql.internal.expression.function;

import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.ResultsById;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.time.LocalClock;
import io.millrace.sql.internal.expression.time.TimeText;
import io.millrace.sql.internal.type.JavaFunction;
import io.millrace.sql.internal.type.ParameterFunction;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.QuerySettings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;

/** Walks an expression and makes a new tree of values for it. It never changes, so any thread may call it. */
public record ExpressionCompiler(List<Column> inputs, LocalClock clock, QuerySettings settings) {
    private static final Pattern GENERATED_NAME =
            Pattern.compile("(\\$f\\d+|EXPR\\$\\d+|expression|measure|group)(_\\d+)*");

    /** The functions of text that take longer than copying their result. */
    private static final Pattern COSTLY =
            Pattern.compile("REGEXP_.*|SPLIT_.*|\\$(TRY_)?CAST|UPPER|LOWER|REPLACE|I?LIKE");

    /** Whether the planner named a column, and not the user. */
    public static boolean isGeneratedName(String name) {
        return GENERATED_NAME.matcher(name).matches();
    }

    /** The columns that some expressions read. */
    public List<Column> columnsOf(List<RexNode> nodes) {
        return RelOptUtil.InputFinder.bits(nodes, null).asList().stream()
                .map(inputs::get)
                .toList();
    }

    /** Compiles an expression as a column holds it: the engine has no type for a time of day, which becomes text. */
    public Value result(RexNode node) {
        if (node instanceof RexInputRef reference) {
            return read(inputs.get(reference.getIndex()));
        }
        Value value = compile(node);
        return isTimeOfDay(node) ? TimeText.ofTime(value) : value;
    }

    public Value compile(RexNode node) {
        if (node instanceof RexInputRef reference) {
            Value column = read(inputs.get(reference.getIndex()));
            return isTimeOfDay(node) && column.is(ColumnType.Family.TEXT) ? TimeText.toTime(column) : column;
        }
        if (node instanceof RexLiteral literal) {
            return Literals.compile(literal, clock);
        }
        if (!(node instanceof RexCall call)) {
            throw new UnsupportedExpressionException(
                    node,
                    "A ?, nested fields and references to an outer query are not supported. Use a literal, a parameter such as :name, a column or a join.");
        }
        if (call.isA(SqlKind.SEARCH)) {
            return compile(RexUtil.expandSearch(new RexBuilder(SqlTypes.factory()), null, call));
        }
        if (call instanceof RexSubQuery) {
            throw new UnsupportedExpressionException(
                    call, "A subquery cannot stand in an expression. Put it in FROM, and join it.");
        }
        if (call instanceof RexOver) {
            throw new UnsupportedExpressionException(
                    call, "OVER cannot stand here. Select it in a subquery, and use that column.");
        }
        // A stream would take ten stack frames for each level of the expression.
        List<Value> values = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            values.add(compile(operand));
        }
        BoundCall bound = new BoundCall(call, values, this);
        try {
            Value value = FunctionCatalog.compile(bound);
            if (call.getOperator() instanceof JavaFunction
                    || COSTLY.matcher(bound.name()).matches()) {
                value = ResultsById.of(value, values);
            }
            boolean isConstant = !(call.getOperator() instanceof ParameterFunction)
                    && values.stream().allMatch(Value::isConstant);
            return isConstant ? value.fold() : value;
        } catch (ArithmeticException | IllegalArgumentException e) {
            throw bound.refuse(String.valueOf(e.getMessage()));
        }
    }

    private static boolean isTimeOfDay(RexNode node) {
        return node.getType().getSqlTypeName() == SqlTypeName.TIME;
    }

    private static Value read(Column column) {
        return Value.column(column.type(), column.index());
    }
}
