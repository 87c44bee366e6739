package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.BatchCondition;
import io.millrace.sql.internal.expression.eval.ComparisonLoops;
import io.millrace.sql.internal.expression.eval.InList;
import io.millrace.sql.internal.expression.eval.Orderings;
import io.millrace.sql.internal.expression.eval.Strict;
import io.millrace.sql.internal.expression.eval.Value;
import java.util.function.IntSupplier;
import org.apache.calcite.rex.RexNode;

/** Compares exact numbers exactly, text by bytes, and doubles with NaN above all and both zeros equal. */
final class Comparisons {
    private Comparisons() {}

    /** A comparison that is true where the left operand stands in one of some {@code Orderings} to the right one. */
    static Value compare(BoundCall call, int orders) {
        Value left = call.get(0);
        Value right = call.get(1);
        if (!left.isAlwaysNull() && !right.isAlwaysNull()) {
            call.commonType(left.type, right.type);
        }
        return Value.truth(
                left.isConstant() && !left.isAlwaysNull()
                        ? compare(call.node().getOperands().get(1), right, left, Orderings.mirror(orders))
                        : compare(call.node().getOperands().get(0), left, right, orders));
    }

    /** Compares two comparable values. The left was compiled from {@code subject}. */
    private static BatchCondition compare(RexNode subject, Value left, Value right, int orders) {
        if (left.isAlwaysNull() || right.isAlwaysNull()) {
            return Strict.condition((rows, truth, into) -> 0, left, right);
        }
        if (left.is(ColumnType.Family.FLOAT64) || right.is(ColumnType.Family.FLOAT64)) {
            return compareAlike(
                    subject, Casts.widen(left, ColumnType.FLOAT64), Casts.widen(right, ColumnType.FLOAT64), orders);
        }
        boolean asWords =
                left.inWord && (right.isConstant() || (right.inWord && left.type.scale() == right.type.scale()));
        if (asWords || left.is(ColumnType.Family.TEXT)) {
            return compareAlike(subject, left, right, orders);
        }
        if (Arithmetic.eitherFloats(left, right)) {
            return compareAlike(
                    subject, Casts.widen(left, ColumnType.DECFLOAT), Casts.widen(right, ColumnType.DECFLOAT), orders);
        }
        int scale = Math.max(left.type.scale(), right.type.scale());
        return compareAlike(subject, wide(left, scale), wide(right, scale), orders);
    }

    private static Value wide(Value number, int scale) {
        return !number.inWord && number.type.scale() == scale
                ? number
                : Casts.widen(number, ColumnType.decimal(ColumnType.MAX_DIGITS, scale));
    }

    private static BatchCondition compareAlike(RexNode subject, Value left, Value right, int orders) {
        boolean negated = orders == Orderings.complement(Orderings.EQUAL);
        if (right.isConstant() && (orders == Orderings.EQUAL || negated)) {
            return new InList(subject, left, right, negated);
        }
        Strict.Test test;
        if (left.is(ColumnType.Family.TEXT)) {
            test = ComparisonLoops.texts(left, right, orders);
        } else if (left.results.isWide()) {
            test = ComparisonLoops.wideDecimals(left, right, orders);
        } else if (right.isConstant()) {
            return Strict.condition(ComparisonLoops.withConstant(left, right, orders), left);
        } else {
            test = ComparisonLoops.words(left, right, orders);
        }
        return Strict.condition(test, left, right);
    }

    static Value distinct(BoundCall call) {
        Value left = call.get(0);
        Value right = call.get(1);
        IntSupplier order = order(call, left, right);
        return Value.truth((in, rows, truth, matching, unknown) -> {
            left.evaluate(in, rows);
            right.evaluate(in, rows);
            int kept = 0;
            for (int i = 0; i < rows.count; i++) {
                int position = rows.positions[i];
                boolean isNull = left.results.isNull(position);
                boolean distinct = isNull != right.results.isNull(position);
                if (!isNull && !distinct) {
                    left.load(position);
                    right.load(position);
                    distinct = order.getAsInt() != 0;
                }
                matching.positions[kept] = position;
                kept += distinct == truth ? 1 : 0;
            }
            matching.count = kept;
            unknown.count = 0;
        });
    }

    /** Tells the order of two values once both are loaded and neither is null. */
    static IntSupplier order(BoundCall call, Value left, Value right) {
        if (left.isAlwaysNull() || right.isAlwaysNull()) {
            return () -> 0;
        }
        ColumnType common = call.commonType(left.type, right.type);
        if (left.inWord && right.inWord && left.type.scale() == right.type.scale()) {
            return () -> Long.compare(left.word, right.word);
        }
        return switch (common.family()) {
            case TEXT -> () -> left.text.compare(right.text);
            case FLOAT64 -> () -> Double.compare(real(left), real(right));
            default -> () -> left.exact().compareTo(right.exact());
        };
    }

    private static double real(Value number) {
        // Adding zero makes a negative zero positive.
        return number.is(ColumnType.Family.FLOAT64)
                ? number.real + 0.0
                : number.exact().toDouble();
    }
}
