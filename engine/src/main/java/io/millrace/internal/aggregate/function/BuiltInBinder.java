package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Total;
import io.millrace.internal.plan.Identity;
import io.millrace.row.ColumnType;
import java.util.List;
import java.util.function.Function;

/** Chooses the folds, the output and the result type of one built-in aggregate, by the types of its columns. */
record BuiltInBinder(StatePlan plan, List<String> columns, Identity identity) {
    /** A sum of products with this many decimals would end below 100. */
    private static final int FLOATING_PRODUCT_SCALE = 36;

    BoundFormula count() {
        ExactTotal count = ValueCount.claim(plan, columns.isEmpty() ? null : operand());
        return result(ColumnType.INT64, target -> new BuiltInOutputs.Count(count, target));
    }

    BoundFormula sum() {
        NumberColumn value = number(0);
        if (value.isFloat()) {
            return floatTotal(FloatSum.claim(plan, value, value));
        }
        ExactTotal sum = ExactSum.claim(plan, value, value);
        if (value.isDecfloat()) {
            return decfloatTotal(sum);
        }
        return exactTotal(sum, type().equals(ColumnType.INT64) ? ColumnType.INT64 : decimal(sum.scale()));
    }

    BoundFormula sumProduct(boolean mayFloat) {
        NumberColumn a = number(0);
        NumberColumn b = number(1);
        if (a.isFloat() || b.isFloat()) {
            return floatTotal(FloatSum.claimProducts(plan, a, b));
        }
        ExactTotal total = ExactProductSum.claim(plan, a, b);
        boolean floats = total.scale() > ColumnType.MAX_DIGITS
                || a.isDecfloat()
                || b.isDecfloat()
                || (mayFloat && total.scale() >= FLOATING_PRODUCT_SCALE);
        return floats ? decfloatTotal(total) : exactTotal(total, decimal(total.scale()));
    }

    BoundFormula minOrMax(boolean greatest) {
        return kept(MinOrMax.claim(plan, operand(), type().family(), greatest));
    }

    BoundFormula firstOrLast(boolean last) {
        return kept(FirstOrLast.claim(plan, operand(), last));
    }

    BoundFormula average(int decimals) {
        NumberColumn value = number(0);
        ExactTotal count = ValueCount.claim(plan, value.operand());
        return value.isFloat()
                ? floatQuotient(FloatSum.claim(plan, value, value), count)
                : exactQuotient(ExactSum.claim(plan, value, value), count, decimals);
    }

    /** The volume is not that of {@code sum(size)}, which also counts rows without a price. */
    BoundFormula vwap(int decimals) {
        NumberColumn price = number(0);
        NumberColumn size = number(1);
        if (size.isFloat()) {
            return floatQuotient(FloatSum.claimProducts(plan, price, size), FloatSum.claim(plan, size, price));
        }
        ExactTotal volume = ExactSum.claim(plan, size, price);
        return price.isFloat()
                ? floatQuotient(FloatSum.claimProducts(plan, price, size), volume)
                : exactQuotient(ExactProductSum.claim(plan, price, size), volume, decimals);
    }

    BoundFormula timeWeightedAverage(int decimals) {
        StepArea steps = StepArea.of(number(0));
        TimeWeightedAverage.Steps fold = TimeWeightedAverage.claim(plan, steps);
        ExactTotal duration = TimeWeightedAverage.durationAfter(steps);
        if (steps.value().isFloat()) {
            return result(ColumnType.FLOAT64, target -> new TimeWeightedAverage(fold, steps, duration, null, target));
        }
        BoundFormula quotient = exactQuotient(steps.area(), duration, decimals);
        return result(
                quotient.type(),
                target -> new TimeWeightedAverage(
                        fold, steps, duration, quotient.output().apply(target), target));
    }

    BoundFormula variance(BuiltIn kind) {
        NumberColumn value = number(0);
        if (value.isFloat()) {
            FloatMoments moments = FloatMoments.claim(plan, value.operand());
            return result(ColumnType.FLOAT64, target -> new BuiltInOutputs.FloatVariance(moments, kind, target));
        }
        ExactTotal count = ValueCount.claim(plan, value.operand());
        ExactTotal sum = ExactSum.claim(plan, value, value);
        ExactTotal squares = ExactProductSum.claim(plan, value, value);
        return result(
                ColumnType.FLOAT64, target -> new BuiltInOutputs.ExactVariance(count, sum, squares, kind, target));
    }

    BoundFormula coMoment(BuiltIn kind) {
        CoMoments moments = CoMoments.claim(plan, number(0), number(1));
        return result(ColumnType.FLOAT64, target -> new CoMoments.Output(moments, kind, target));
    }

    BoundFormula argMinOrMax(boolean greatest) {
        ColumnType.Family family =
                plan.input().schema().column(columns.get(1)).type().family();
        return kept(ArgMinOrMax.claim(plan, operand(), plan.operand(columns.get(1)), family, greatest));
    }

    private BoundFormula kept(StoredValue kept) {
        return result(type(), target -> new BuiltInOutputs.KeptValue(kept, target));
    }

    private BoundFormula exactTotal(ExactTotal total, ColumnType type) {
        return result(type, target -> new BuiltInOutputs.ExactTotalOutput(total, target));
    }

    private BoundFormula decfloatTotal(ExactTotal total) {
        return result(ColumnType.DECFLOAT, target -> new BuiltInOutputs.DecfloatTotal(total, target));
    }

    private BoundFormula floatTotal(FloatTotal total) {
        return result(ColumnType.FLOAT64, target -> new BuiltInOutputs.FloatTotalOutput(total, target));
    }

    private BoundFormula exactQuotient(ExactTotal dividend, ExactTotal divisor, int decimals) {
        if (decimals == BuiltInFormula.UNROUNDED) {
            return result(ColumnType.FLOAT64, target -> new BuiltInOutputs.ExactRatio(dividend, divisor, target));
        }
        return result(decimal(decimals), target -> new BuiltInOutputs.ExactQuotient(dividend, divisor, target));
    }

    private BoundFormula floatQuotient(FloatTotal dividend, Total divisor) {
        return result(ColumnType.FLOAT64, target -> new BuiltInOutputs.FloatQuotient(dividend, divisor, target));
    }

    private BoundFormula result(ColumnType type, Function<ResultColumn, AggregateOutput> output) {
        return new BoundFormula(identity, type, output);
    }

    private NumberColumn number(int argument) {
        return NumberColumn.of(plan, columns.get(argument));
    }

    private InputColumn operand() {
        return plan.operand(columns.get(0));
    }

    private ColumnType type() {
        return plan.input().schema().column(columns.get(0)).type();
    }

    private static ColumnType decimal(int scale) {
        return ColumnType.decimal(ColumnType.MAX_DIGITS, scale);
    }
}
