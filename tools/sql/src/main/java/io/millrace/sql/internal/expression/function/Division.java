package io.millrace.sql.internal.expression.function;

import io.millrace.internal.batch.Vector;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.expression.eval.ArithmeticLoops;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.eval.Value.Formula;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.internal.type.TypeRules;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Quotients and remainders. Each is null where its divisor is zero, and the {@code EvalContext} counts those rows. */
final class Division {
    private Division() {}

    /** Two integers give an integer. Other exact numbers give the double nearest to their quotient, unless that is sure to end. */
    static Value quotient(BoundCall call) {
        Value left = call.arithmetic(0);
        Value right = nonZero(call.arithmetic(1));
        if (left.is(ColumnType.Family.FLOAT64)) {
            return Value.of(ColumnType.FLOAT64, left, right, out -> out.real = left.real / right.real);
        }
        if (Arithmetic.areIntegers(left, right)) {
            return whole(call);
        }
        if (SqlTypeUtil.isInterval(call.node().getType())) {
            return rounded(left, right, TypeRules.QUOTIENT_SCALE);
        }
        OptionalInt decimals = call.settings().quotientDecimals();
        if (decimals.isPresent()) {
            return rounded(left, right, decimals.getAsInt());
        }
        Formula nearest = out -> out.real = left.exact().ratioTo(right.exact());
        return reciprocal(right)
                .map(factor -> Arithmetic.decimalProduct(left, factor, call.settings()))
                .orElseGet(() -> Value.of(ColumnType.FLOAT64, left, right, nearest));
    }

    private static Value rounded(Value left, Value right, int decimals) {
        // One more digit, for a quotient that rounds up to a power of ten.
        int wholeDigits = right.type.isFloating() ? ColumnType.MAX_DIGITS : left.wholeDigits() + right.type.scale() + 1;
        return Value.of(SqlTypes.decimal(wholeDigits, decimals), left, right, out -> {
            out.decimal.set(left.exact()).divide(right.exact(), decimals);
            out.settle();
        });
    }

    /** One over a constant, if a decimal holds that. It does where the constant's digits have no prime factors but 2 and 5. */
    private static Optional<Value> reciprocal(Value divisor) {
        if (!divisor.isConstant() || divisor.isAlwaysNull()) {
            return Optional.empty();
        }
        try {
            BigDecimal exact = BigDecimal.ONE.divide(divisor.exact().toBigDecimal());
            return Optional.of(Literals.decimal(exact.stripTrailingZeros()));
        } catch (ArithmeticException endlessOrTooLong) {
            return Optional.empty();
        }
    }

    /** DIV: the quotient cut towards zero. */
    static Value whole(BoundCall call) {
        Value left = call.arithmetic(0);
        Value right = nonZero(call.arithmetic(1));
        if (left.is(ColumnType.Family.FLOAT64)) {
            return Value.of(ColumnType.FLOAT64, left, right, out -> {
                double quotient = left.real / right.real;
                out.real = quotient < 0 ? Math.ceil(quotient) + 0.0 : Math.floor(quotient);
            });
        }
        if (Arithmetic.areIntegers(left, right)) {
            return Value.looped(ColumnType.INT64, ArithmeticLoops.integerQuotient(left, right), left, right);
        }
        Decimal rest = new Decimal();
        Decimal scratch = new Decimal();
        return Value.of(ColumnType.decimal(ColumnType.MAX_DIGITS, 0), left, right, out -> {
            setRemainder(rest, left.exact(), right.exact(), scratch);
            out.decimal.set(left.exact()).subtract(rest).divide(right.exact(), 0);
        });
    }

    /** The remainder, which has the sign of the dividend. */
    static Value remainder(BoundCall call) {
        Value left = call.arithmetic(0);
        Value right = nonZero(call.arithmetic(1));
        if (left.is(ColumnType.Family.FLOAT64)) {
            return Value.of(ColumnType.FLOAT64, left, right, out -> out.real = left.real % right.real);
        }
        if (Arithmetic.areIntegers(left, right)) {
            return Value.looped(ColumnType.INT64, ArithmeticLoops.integerRemainder(left, right), left, right);
        }
        int wholeDigits = Math.min(left.wholeDigits(), right.wholeDigits());
        int scale = Math.max(left.type.scale(), right.type.scale());
        ColumnType type =
                Arithmetic.eitherFloats(left, right) ? ColumnType.DECFLOAT : SqlTypes.decimal(wholeDigits, scale);
        Decimal scratch = new Decimal();
        return Value.of(type, left, right, out -> {
            setRemainder(out.decimal, left.exact(), right.exact(), scratch);
            out.settle();
        });
    }

    private static void setRemainder(Decimal rest, Decimal dividend, Decimal divisor, Decimal scratch) {
        rest.set(dividend).subtract(scratch.set(dividend).divide(divisor, 0).multiply(divisor));
        // The quotient was rounded to the nearest, and so may have gone one too far.
        if (rest.signum() == -dividend.signum() && rest.signum() != 0) {
            scratch.set(divisor).abs();
            rest.add(dividend.signum() < 0 ? scratch.negate() : scratch);
        }
    }

    /** A divisor with null in place of zero. */
    private static Value nonZero(Value divisor) {
        if (divisor.isConstant() && !isZero(divisor, 0)) {
            return divisor;
        }
        return new Value(divisor.type, (in, rows, out) -> {
            divisor.evaluate(in, rows);
            out.results.begin(in.capacity());
            out.results.copy(divisor.results, rows);
            for (int i = 0; i < rows.count; i++) {
                int position = rows.positions[i];
                if (isZero(divisor, position)) {
                    out.results.vector().setNull(position);
                    in.markZeroDivisor(position);
                }
            }
        });
    }

    private static boolean isZero(Value number, int position) {
        Vector vector = number.results.vector();
        int at = position & number.results.mask();
        long word = vector.words()[at];
        // The shift drops a double's sign.
        long bits = number.is(ColumnType.Family.FLOAT64) ? word << 1 : word | vector.high(at);
        return bits == 0 && !vector.isNull(at);
    }
}
