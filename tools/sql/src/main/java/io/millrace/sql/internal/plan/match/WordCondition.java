package io.millrace.sql.internal.plan.match;

import io.millrace.internal.number.Digits;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A shortcut for conditions that compare sums and products of exact numbers, or times. It tests one row in 64-bit words, without the
 * set-up that a compiled expression spreads over a batch. At a null, or a number beyond a word, it leaves the row to that expression.
 * One thread uses it.
 */
final class WordCondition {
    /** In place of a value that the shortcut cannot give. */
    static final long UNDECIDED = Long.MIN_VALUE;

    private enum Op {
        COLUMN,
        CONSTANT,
        ADD,
        SUBTRACT,
        MULTIPLY,
        COMPARE,
        AND,
        OR
    }

    /**
     * One step, whose operands are the results of earlier steps. A number's result is its digits, and a condition's is 1 or 0.
     *
     * @param value a constant, a column's index, or for a comparison a bit each for less, equal and greater
     */
    private record Step(Op op, int left, int right, long value, int scale) {}

    private final Step[] steps;
    private final long[] results;

    /** The indexes of the steps that are no constants. */
    private final int[] computed;

    private WordCondition(Step[] steps) {
        this.steps = steps;
        results = Arrays.stream(steps).mapToLong(Step::value).toArray();
        computed = IntStream.range(0, steps.length)
                .filter(i -> steps[i].op != Op.CONSTANT)
                .toArray();
    }

    /** The shortcut for a condition over some columns, if it has one. */
    static Optional<WordCondition> of(RexNode condition, List<Column> columns) {
        Builder builder = new Builder(columns);
        return builder.condition(condition) == Builder.NONE
                ? Optional.empty()
                : Optional.of(new WordCondition(builder.steps.toArray(Step[]::new)));
    }

    WordCondition forWorker() {
        return new WordCondition(steps);
    }

    /** Returns 1 for true, 0 for false, or {@link #UNDECIDED}. */
    long test(MatchRow row) {
        long result = UNDECIDED;
        for (int i : computed) {
            Step step = steps[i];
            result = step.op == Op.COLUMN
                    ? row.word((int) step.value)
                    : apply(step, results[step.left], results[step.right]);
            if (result == UNDECIDED) {
                break;
            }
            results[i] = result;
        }
        return result;
    }

    private static long apply(Step step, long left, long right) {
        if (step.op == Op.COMPARE) {
            return (step.value >> ((left > right ? 1 : 0) + (left >= right ? 1 : 0))) & 1;
        } else if (step.op == Op.MULTIPLY) {
            return Math.multiplyHigh(left, right) == (left * right) >> 63 ? left * right : UNDECIDED;
        } else if (step.op == Op.AND || step.op == Op.OR) {
            return step.op == Op.AND ? left & right : left | right;
        }
        long term = step.op == Op.ADD ? right : -right;
        long sum = left + term;
        return ((left ^ sum) & (term ^ sum)) < 0 ? UNDECIDED : sum;
    }

    /** Each method adds the steps of an expression, and returns the index of the last, or {@link #NONE} if it has no shortcut. */
    private static final class Builder {
        static final int NONE = -1;

        private static final Map<SqlKind, Integer> ORDERS = Map.of(
                SqlKind.LESS_THAN, 0b001,
                SqlKind.EQUALS, 0b010,
                SqlKind.LESS_THAN_OR_EQUAL, 0b011,
                SqlKind.GREATER_THAN, 0b100,
                SqlKind.NOT_EQUALS, 0b101,
                SqlKind.GREATER_THAN_OR_EQUAL, 0b110);
        private static final Map<SqlKind, Op> ARITHMETIC =
                Map.of(SqlKind.PLUS, Op.ADD, SqlKind.MINUS, Op.SUBTRACT, SqlKind.TIMES, Op.MULTIPLY);

        final List<Step> steps = new ArrayList<>();
        private final List<Column> columns;

        Builder(List<Column> columns) {
            this.columns = columns;
        }

        int condition(RexNode node) {
            if (!(node instanceof RexCall call)) {
                return NONE;
            }
            List<RexNode> operands = call.getOperands();
            if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
                int all = condition(operands.get(0));
                for (RexNode operand : operands.subList(1, operands.size())) {
                    all = combine(call.isA(SqlKind.AND) ? Op.AND : Op.OR, all, condition(operand), 0);
                }
                return all;
            }
            Integer orders = ORDERS.get(call.getKind());
            if (orders == null) {
                return NONE;
            }
            return operands.stream()
                            .allMatch(each -> each instanceof RexInputRef field
                                    && columns.get(field.getIndex()) instanceof TimestampColumn)
                    ? combine(Op.COMPARE, column(operands.get(0)), column(operands.get(1)), orders)
                    : combine(Op.COMPARE, number(operands.get(0)), number(operands.get(1)), orders);
        }

        private int number(RexNode node) {
            if (!SqlTypeUtil.isExactNumeric(node.getType())) {
                return NONE;
            } else if (node instanceof RexInputRef field) {
                Column column = columns.get(field.getIndex());
                boolean hasDigits = column instanceof Int64Column
                        || (column instanceof DecimalColumn && !column.type().isFloating());
                return hasDigits ? column(field) : NONE;
            } else if (node instanceof RexLiteral literal && literal.getValue() instanceof BigDecimal number) {
                return constant(number);
            } else if (node instanceof RexCall call && call.getOperands().size() == 2) {
                Op op = ARITHMETIC.get(call.getKind());
                return op == null
                        ? NONE
                        : combine(
                                op,
                                number(call.getOperands().get(0)),
                                number(call.getOperands().get(1)),
                                0);
            }
            return NONE;
        }

        private int column(RexNode field) {
            Column column = columns.get(((RexInputRef) field).getIndex());
            return add(new Step(
                    Op.COLUMN,
                    0,
                    0,
                    column.index(),
                    column instanceof DecimalColumn ? column.type().scale() : 0));
        }

        private int constant(BigDecimal number) {
            return number.scale() < 0 || number.precision() > ColumnType.MAX_NARROW_DIGITS
                    ? NONE
                    : add(new Step(Op.CONSTANT, 0, 0, number.unscaledValue().longValueExact(), number.scale()));
        }

        private int combine(Op op, int left, int right, long value) {
            if (left == NONE || right == NONE) {
                return NONE;
            } else if (op == Op.MULTIPLY) {
                return add(new Step(op, left, right, value, scale(left) + scale(right)));
            }
            int scale = Math.max(scale(left), scale(right));
            return add(
                    new Step(op, rescaled(left, scale), rescaled(right, scale), value, op == Op.COMPARE ? 0 : scale));
        }

        private int rescaled(int step, int scale) {
            if (scale(step) == scale) {
                return step;
            }
            int factor = add(new Step(Op.CONSTANT, 0, 0, Digits.powerOfTen(scale - scale(step)), 0));
            return add(new Step(Op.MULTIPLY, step, factor, 0, scale));
        }

        private int scale(int step) {
            return steps.get(step).scale;
        }

        private int add(Step step) {
            steps.add(step);
            return step.scale > ColumnType.MAX_NARROW_DIGITS ? NONE : steps.size() - 1;
        }
    }
}
