package io.millrace.sql.internal.expression;

import io.millrace.Flow;
import io.millrace.extension.RowFilter;
import io.millrace.extension.RowMapper;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.function.Casts;
import io.millrace.sql.internal.expression.function.ExpressionCompiler;
import io.millrace.sql.internal.expression.time.LocalClock;
import io.millrace.sql.internal.type.ScalarFunctions;
import io.millrace.sql.query.QuerySettings;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;

/**
 * Compiles expressions over the columns of one input. Every method throws {@code UnsupportedExpressionException} for
 * what cannot be evaluated.
 */
public final class Expressions {

    private final ExpressionCompiler compiler;
    private final Function<RexNode, String> wording;
    private final Fingerprints fingerprints;

    /**
     * @param inputs the column that each input reference stands for
     * @param zone the zone of time literals and functions
     * @param wording what an error calls an expression whose column the user has not named
     */
    public Expressions(List<Column> inputs, ZoneId zone, QuerySettings settings, Function<RexNode, String> wording) {
        this.compiler = new ExpressionCompiler(List.copyOf(inputs), new LocalClock(zone), settings);
        this.wording = wording;
        this.fingerprints = new Fingerprints(compiler.inputs(), zone, settings);
    }

    /** Whether an expression has a division or a remainder in it. */
    public static boolean divides(RexNode expression) {
        return anyPart(
                expression,
                part -> part.isA(SqlKind.DIVIDE)
                        || part.isA(SqlKind.MOD)
                        || (part instanceof RexCall call && call.getOperator().equals(ScalarFunctions.DIV)));
    }

    /** Whether a literal in an expression holds a NUL. No column does, and no function makes one. */
    static boolean hasNul(RexNode expression) {
        return anyPart(
                expression,
                part -> part instanceof RexLiteral literal
                        && literal.getValue() instanceof NlsString text
                        && text.getValue().indexOf(0) >= 0);
    }

    private static boolean anyPart(RexNode expression, Predicate<RexNode> test) {
        Deque<RexNode> waiting = new ArrayDeque<>(List.of(expression));
        while (!waiting.isEmpty()) {
            RexNode part = waiting.pop();
            if (test.test(part)) {
                return true;
            }
            if (part instanceof RexCall call) {
                waiting.addAll(call.getOperands());
            }
        }
        return false;
    }

    /** The type of the column that holds an expression's result. A bare input reference keeps its type. */
    public ColumnType typeOf(RexNode expression) {
        return compiler.result(expression).type;
    }

    /** The value of an expression, if it is a constant number. */
    public Optional<Double> constant(RexNode expression) {
        Value value = compiler.compile(expression);
        boolean isNumber = SqlTypeUtil.isNumeric(expression.getType()) && value.isConstant() && !value.isAlwaysNull();
        return isNumber ? Optional.of(Casts.widen(value, ColumnType.FLOAT64).real) : Optional.empty();
    }

    public Fingerprints fingerprints() {
        return fingerprints;
    }

    /** The rows of a flow with these inputs that meet a condition. */
    public Flow filtered(Flow rows, RexNode condition) {
        return rows.filter(filter(condition)).fingerprint(fingerprints.of(List.of(condition)));
    }

    /** A flow with these inputs, {@linkplain #mapper mapped} to some values. */
    public Flow mapped(Flow rows, List<RexNode> values, Schema result) {
        return rows.map(result, mapper(values, result)).fingerprint(fingerprints.of(values, result));
    }

    /** Keeps the rows for which a condition is true, and so neither false nor null. */
    public RowFilter filter(RexNode condition) {
        return new CompiledFilter(compiler, condition);
    }

    /** Fills each column of {@code result}, whose type is what {@link #typeOf} gave or wider, with its expression. */
    public RowMapper mapper(List<RexNode> expressions, Schema result) {

        List<String> labels = result.columns().stream()
                .map(column -> ExpressionCompiler.isGeneratedName(column.name())
                        ? wording.apply(expressions.get(column.index()))
                        : "column '" + column.name() + "'")
                .toList();
        return new CompiledMapper(compiler, List.copyOf(expressions), labels, result);
    }
}
