package io.millrace.sql.internal.expression;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;

/** The five operators on numbers. A result that its type proves to fit 64 bits is computed in them. */
final class Arithmetic {
    private Arithmetic() {}

    /** Adds for a sign of 1, and subtracts for -1. */
    static Value sum(Call call, int sign) {
        if (isReal(call)) {
            Value left = call.real(0);
            Value right = call.real(1);
            return Value.looped(ColumnType.FLOAT64, ArithmeticLoops.realSum(left, right, sign), left, right);
        }
        Value left = call.number(0);
        Value right = call.number(1);
        if (areIntegers(left, right)) {
            return Value.looped(ColumnType.INT64, ArithmeticLoops.integerSum(left, right, sign), left, right);
        }
        int scale = Math.max(left.type.scale(), right.type.scale());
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

    static Value multiply(Call call) {
        if (isReal(call)) {
            Value left = call.real(0);
            Value right = call.real(1);
            return Value.looped(ColumnType.FLOAT64, ArithmeticLoops.realProduct(left, right), left, right);
        }
        Value left = call.number(0);
        Value right = call.number(1);
        if (areIntegers(left, right)) {
            return Value.looped(ColumnType.INT64, ArithmeticLoops.integerProduct(left, right), left, right);
        }
        ColumnType type =
                SqlTypes.decimal(left.wholeDigits() + right.wholeDigits(), left.type.scale() + right.type.scale());
        if (fitsWord(type, left, right)) {
            return Value.looped(type, ArithmeticLoops.narrowProduct(left, right), left, right);
        }
        Value.Formula formula = out -> {
            out.decimal.set(left.exact()).multiply(right.exact());
            out.settle();
        };
        return isWide(type) && type.scale() == left.type.scale() + right.type.scale()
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

    static Value divide(Call call) {
        if (isReal(call)) {
            Value left = call.real(0);
            Value right = call.real(1);
            return Value.of(ColumnType.FLOAT64, left, right, out -> {
                Checked.requireDivisor(right.real != 0);
                out.real = left.real / right.real;
            });
        }
        Value left = call.number(0);
        Value right = call.number(1);
        if (areIntegers(left, right)) {
            return Value.of(ColumnType.INT64, left, right, out -> out.word = Checked.divide(left.word, right.word));
        }
        // One more digit, for a quotient that rounds up to a power of ten.
        ColumnType type = SqlTypes.decimal(left.wholeDigits() + right.type.scale() + 1, TypeRules.QUOTIENT_SCALE);
        return Value.of(type, left, right, out -> {
            Decimal divisor = right.exact();
            Checked.requireDivisor(divisor.signum() != 0);
            out.decimal.set(left.exact()).divide(divisor, TypeRules.QUOTIENT_SCALE);
            out.settle();
        });
    }

    /** The remainder, which has the sign of the dividend. */
    static Value remainder(Call call) {
        if (isReal(call)) {
            Value left = call.real(0);
            Value right = call.real(1);
            return Value.of(ColumnType.FLOAT64, left, right, out -> {
                Checked.requireDivisor(right.real != 0);
                out.real = left.real % right.real;
            });
        }
        Value left = call.number(0);
        Value right = call.number(1);
        if (areIntegers(left, right)) {
            return Value.of(ColumnType.INT64, left, right, out -> {
                Checked.requireDivisor(right.word != 0);
                out.word = left.word % right.word;
            });
        }
        ColumnType type = SqlTypes.decimal(
                Math.min(left.wholeDigits(), right.wholeDigits()), Math.max(left.type.scale(), right.type.scale()));
        Decimal multiple = new Decimal();
        return Value.of(type, left, right, out -> {
            Decimal dividend = left.exact();
            Decimal divisor = right.exact();
            Checked.requireDivisor(divisor.signum() != 0);
            Decimal rest = out.decimal
                    .set(dividend)
                    .subtract(multiple.set(dividend).divide(divisor, 0).multiply(divisor));
            // The quotient was rounded to the nearest, and so may have gone one too far.
            if (rest.signum() == -dividend.signum() && rest.signum() != 0) {
                multiple.set(divisor).abs();
                rest.add(dividend.signum() < 0 ? multiple.negate() : multiple);
            }
            out.settle();
        });
    }

    private static boolean isReal(Call call) {
        return call.number(0).is(ColumnType.Family.FLOAT64) || call.number(1).is(ColumnType.Family.FLOAT64);
    }

    private static boolean areIntegers(Value left, Value right) {
        return left.is(ColumnType.Family.INT64) && right.is(ColumnType.Family.INT64);
    }

    private static boolean fitsWord(ColumnType result, Value left, Value right) {
        return !isWide(result) && left.inWord && right.inWord;
    }

    private static boolean isWide(ColumnType decimal) {
        return decimal.precision() > ColumnType.MAX_NARROW_DIGITS;
    }
}
