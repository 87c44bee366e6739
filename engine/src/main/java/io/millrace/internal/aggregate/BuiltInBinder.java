package io.millrace.internal.aggregate;

import io.millrace.row.ColumnType;
import java.util.List;
import java.util.function.Function;

/** Chooses the folds, the output and the result type of one built-in aggregate, by the types of its columns. */
final class BuiltInBinder {
    /** A sum of products with this many decimals would end below 100. */
    private static final int FLOATING_PRODUCT_SCALE = 36;

    private final StatePlan plan;
    private final List<String> columns;
    private final String description;

    BuiltInBinder(StatePlan plan, List<String> columns, String description) {
        this.plan = plan;
        this.columns = columns;
        this.description = description;
    }

    Binding count() {
        Tally count = columns.isEmpty() ? RowCount.claim(plan) : ValueCount.claim(plan, operand());
        return result(ColumnType.INT64, target -> new Outputs.Count(count, target));
    }

    Binding sum() {
        NumberColumn value = number(0);
        if (value.isFloat()) {
            return floatTotal(FloatSum.claim(plan, value, value));
        }
        Tally sum = ExactSum.claim(plan, value, value);
        if (value.isDecfloat()) {
            return decfloatTotal(sum);
        }
        return type().equals(ColumnType.INT64)
                ? result(ColumnType.INT64, target -> new Outputs.Int64Total(sum, target))
                : decimalTotal(sum);
    }

    Binding sumProduct(boolean mayFloat) {
        NumberColumn a = number(0);
        NumberColumn b = number(1);
        if (a.isFloat() || b.isFloat()) {
            return floatTotal(FloatProductSum.claim(plan, a, b));
        }
        Tally total = ExactProductSum.claim(plan, a, b);
        boolean floats = total.scale() > ColumnType.MAX_DIGITS
                || a.isDecfloat()
                || b.isDecfloat()
                || (mayFloat && total.scale() >= FLOATING_PRODUCT_SCALE);
        return floats ? decfloatTotal(total) : decimalTotal(total);
    }

    Binding extreme(boolean greatest) {
        return kept(
                WordExtreme.suits(operand(), type())
                        ? WordExtreme.claim(plan, operand(), greatest)
                        : Extreme.claim(plan, operand(), type(), greatest));
    }

    Binding endpoint(boolean last) {
        return kept(Endpoint.claim(plan, operand(), last));
    }

    Binding average(int decimals) {
        NumberColumn value = number(0);
        Tally count = ValueCount.claim(plan, value.operand());
        return value.isFloat()
                ? floatQuotient(FloatSum.claim(plan, value, value), count)
                : exactQuotient(ExactSum.claim(plan, value, value), count, decimals);
    }

    /** The volume is not that of {@code sum(size)}, which also counts rows without a price. */
    Binding vwap(int decimals) {
        NumberColumn price = number(0);
        NumberColumn size = number(1);
        if (size.isFloat()) {
            return floatQuotient(FloatProductSum.claim(plan, price, size), FloatSum.claim(plan, size, price));
        }
        Tally volume = ExactSum.claim(plan, size, price);
        return price.isFloat()
                ? floatQuotient(FloatProductSum.claim(plan, price, size), volume)
                : exactQuotient(ExactProductSum.claim(plan, price, size), volume, decimals);
    }

    Binding spread(Spread spread) {
        NumberColumn value = number(0);
        if (value.isFloat()) {
            FloatMoments moments = FloatMoments.claim(plan, value.operand());
            return result(ColumnType.FLOAT64, target -> new Outputs.FloatSpread(moments, spread, target));
        }
        Tally count = ValueCount.claim(plan, value.operand());
        Tally sum = ExactSum.claim(plan, value, value);
        Tally squares = ExactProductSum.claim(plan, value, value);
        return result(ColumnType.FLOAT64, target -> new Outputs.ExactSpread(count, sum, squares, spread, target));
    }

    private Binding kept(Kept kept) {
        return result(type(), target -> new Outputs.KeptValue(kept, target));
    }

    private Binding decimalTotal(Tally total) {
        return result(decimal(total.scale()), target -> new Outputs.DecimalTotal(total, target));
    }

    private Binding decfloatTotal(Tally total) {
        return result(ColumnType.DECFLOAT, target -> new Outputs.DecfloatTotal(total, target));
    }

    private Binding floatTotal(FloatTally total) {
        return result(ColumnType.FLOAT64, target -> new Outputs.FloatTotal(total, target));
    }

    private Binding exactQuotient(Tally dividend, Tally divisor, int decimals) {
        if (decimals == BuiltInFormula.UNROUNDED) {
            return result(ColumnType.FLOAT64, target -> new Outputs.ExactRatio(dividend, divisor, target));
        }
        return result(decimal(decimals), target -> new Outputs.ExactQuotient(dividend, divisor, target));
    }

    private Binding floatQuotient(FloatTally dividend, Total divisor) {
        return result(ColumnType.FLOAT64, target -> new Outputs.FloatQuotient(dividend, divisor, target));
    }

    private Binding result(ColumnType type, Function<Target, Output> output) {
        return new Binding(description, type, output);
    }

    private NumberColumn number(int argument) {
        return NumberColumn.of(plan, columns.get(argument));
    }

    private Operand operand() {
        return plan.operand(columns.get(0));
    }

    private ColumnType type() {
        return plan.input().schema().column(columns.get(0)).type();
    }

    private static ColumnType decimal(int scale) {
        return ColumnType.decimal(ColumnType.MAX_DIGITS, scale);
    }
}
