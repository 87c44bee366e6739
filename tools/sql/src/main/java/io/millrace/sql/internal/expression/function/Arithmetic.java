package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.expression.eval.ArithmeticLoops;
import io.millrace.sql.internal.expression.eval.Strict;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.QuerySettings;

/** Sums and products of numbers. A result that its type proves to fit 64 bits is computed in them. */
final class Arithmetic {
    /** A product with this many decimals floats if it might not fit, since a fixed scale would leave it little room before the point. */
    private static final int FLOATING_SCALE = 18;

    private Arithmetic() {}

    /** Adds for a sign of 1, and subtracts for -1. */
    static Value sum(BoundCall call, int sign) {
        Value left = call.arithmetic(0);
        Value right = call.arithmetic(1);
        if (left.is(ColumnType.Family.FLOAT64)) {
            return Value.looped(ColumnType.FLOAT64, ArithmeticLoops.realSum(left, right, sign), left, right);
        }
        if (areIntegers(left, right)) {
            return Value.looped(ColumnType.INT64, ArithmeticLoops.integerSum(left, right, sign), left, right);
        }
        int scale = Math.max(left.type.scale(), right.type.scale());
        if (eitherFloats(left, right)) {
            Decimal term = new Decimal();
            return Value.of(ColumnType.DECFLOAT, left, right, out -> {
                Decimal added =
                        sign > 0 ? right.exact() : term.set(right.exact()).negate();
                out.decimal.set(left.exact()).addAsDecfloat(added);
            });
        }
        ColumnType type = SqlTypes.decimal(Math.max(left.wholeDigits(), right.wholeDigits()) + 1, scale);
        if (fitsWord(type, left, right)) {
            return Value.looped(type, ArithmeticLoops.narrowSum(left, right, sign, scale), left, right);
        }
        Value.Formula formula = out -> {
            out.decimal.set(left.exact());
            if (sign > 0) {
                out.decimal.add(right.exact());
            } else {
                out.decimal.subtract(right.exact());
            }
            out.settle();
        };
        int shift = Math.abs(left.type.scale() - right.type.scale());
        return isWide(type) && shift <= ColumnType.MAX_NARROW_DIGITS
                ? wide(type, left, right, ArithmeticLoops.wideSum(left, right, sign, scale), formula)
                : Value.of(type, left, right, formula);
    }

    static Value multiply(BoundCall call) {
        Value left = call.arithmetic(0);
        Value right = call.arithmetic(1);
        if (left.is(ColumnType.Family.FLOAT64)) {
            return Value.looped(ColumnType.FLOAT64, ArithmeticLoops.realProduct(left, right), left, right);
        }
        if (areIntegers(left, right)) {
            return Value.looped(ColumnType.INT64, ArithmeticLoops.integerProduct(left, right), left, right);
        }
        return decimalProduct(left, right, call.settings());
    }

    /** The product of two exact numbers. */
    static Value decimalProduct(Value left, Value right, QuerySettings settings) {
        int wholeDigits = left.wholeDigits() + right.wholeDigits();
        int scale = left.type.scale() + right.type.scale();
        boolean cramped = scale >= FLOATING_SCALE && wholeDigits + scale > ColumnType.MAX_DIGITS;
        if (eitherFloats(left, right) || (cramped && !settings.hasFixedScaleProducts())) {
            Decimal factor = new Decimal();
            return Value.of(ColumnType.DECFLOAT, left, right, out -> {
                factor.set(right.exact()).stripTrailingZeros();
                out.decimal.set(left.exact()).stripTrailingZeros().multiplyAsDecfloat(factor);
            });
        }
        ColumnType type = SqlTypes.decimal(wholeDigits, scale);
        if (fitsWord(type, left, right)) {
            return Value.looped(type, ArithmeticLoops.narrowProduct(left, right), left, right);
        }
        Value.Formula formula = out -> {
            out.decimal.set(left.exact()).multiply(right.exact());
            out.settle();
        };
        return isWide(type) && type.scale() == scale
                ? wide(type, left, right, ArithmeticLoops.wideProduct(left, right), formula)
                : Value.of(type, left, right, formula);
    }

    /** A wide decimal, by a loop over words for each batch whose operands fit them, and else by a formula. */
    private static Value wide(ColumnType type, Value left, Value right, Strict.Loop ofWords, Value.Formula formula) {
        Strict.Loop general = Strict.eachRow(formula, left, right);
        Strict.Loop either = (rows, out) -> {
            if (left.results.fitWords(rows) && right.results.fitWords(rows)) {
                ofWords.run(rows, out);
            } else {
                general.run(rows, out);
            }
        };
        return Value.looped(type, either, left, right);
    }

    static boolean eitherFloats(Value left, Value right) {
        return left.type.isFloating() || right.type.isFloating();
    }

    static boolean areIntegers(Value left, Value right) {
        return left.is(ColumnType.Family.INT64) && right.is(ColumnType.Family.INT64);
    }

    private static boolean fitsWord(ColumnType result, Value left, Value right) {
        return !isWide(result) && left.inWord && right.inWord;
    }

    private static boolean isWide(ColumnType decimal) {
        return decimal.precision() > ColumnType.MAX_NARROW_DIGITS;
    }
}
