package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.CheckedMath;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.eval.Value.Formula;
import io.millrace.sql.internal.type.SqlTypes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;

/** Functions of one number. Those that can be exact keep an exact operand so. */
final class NumberFunctions {
    /** From here on every double is a whole number. */
    private static final double WHOLE = 0x1p52;

    private NumberFunctions() {}

    static Value negate(BoundCall call) {
        Value number = call.number(0);
        if (number.is(ColumnType.Family.FLOAT64)) {
            return real(call, x -> -x);
        }
        Formula ofWord = out -> out.word = CheckedMath.subtract(0, number.word);
        Formula ofWide = out -> out.decimal.set(number.decimal).negate();
        return Value.of(number.type, number, number.inWord ? ofWord : ofWide);
    }

    static Value abs(BoundCall call) {
        Value number = call.number(0);
        if (number.is(ColumnType.Family.FLOAT64)) {
            return real(call, Math::abs);
        }
        Formula ofWord = out -> out.word = number.word < 0 ? CheckedMath.subtract(0, number.word) : number.word;
        Formula ofWide = out -> out.decimal.set(number.decimal).abs();
        return Value.of(number.type, number, number.inWord ? ofWord : ofWide);
    }

    static Value sign(BoundCall call) {
        Value number = call.number(0);
        if (number.is(ColumnType.Family.FLOAT64)) {
            return real(call, Math::signum);
        }
        ColumnType type = number.is(ColumnType.Family.INT64) ? ColumnType.INT64 : ColumnType.decimal(1, 0);
        return Value.of(type, number, out -> out.word = number.exact().signum());
    }

    /** Rounds to the decimals that a second operand gives, or to none. */
    static Value round(BoundCall call, RoundingMode mode) {
        Value number = call.number(0);
        Value places = call.size() > 1 ? call.integer(1) : Literals.number(BigDecimal.ZERO);
        if (number.is(ColumnType.Family.FLOAT64)) {
            return Value.of(number.type, number, places, out -> out.real = round(number.real, clamp(places), mode));
        }
        ColumnType type = roundedType(number, places);
        return Value.of(type, number, places, out -> {
            out.decimal.set(number.exact());
            if (places.word < out.decimal.scale()) {
                out.decimal.round(clamp(places), mode);
            }
            out.settle();
        });
    }

    private static ColumnType roundedType(Value number, Value places) {
        if (number.is(ColumnType.Family.INT64) || number.type.isFloating()) {
            return number.type;
        }
        int scale =
                places.isConstant() ? Math.max(0, Math.min(clamp(places), number.type.scale())) : number.type.scale();
        return SqlTypes.decimal(number.wholeDigits() + 1, scale);
    }

    private static int clamp(Value places) {
        return (int) Math.max(-ColumnType.MAX_DIGITS, Math.min(ColumnType.MAX_DIGITS, places.word));
    }

    private static double round(double number, int places, RoundingMode mode) {
        double power = Math.pow(10, Math.abs(places));
        double scaled = places < 0 ? number / power : number * power;
        if (!(Math.abs(scaled) < WHOLE)) {
            return number;
        }
        double cut = scaled < 0 ? Math.ceil(scaled) : Math.floor(scaled);
        double whole = switch (mode) {
            case FLOOR -> Math.floor(scaled);
            case CEILING -> Math.ceil(scaled);
            case DOWN -> cut;
            default -> Math.abs(scaled - cut) >= 0.5 ? cut + Math.signum(scaled) : cut;
        };
        return places < 0 ? whole * power : whole / power;
    }

    static Value power(BoundCall call) {
        Value base = call.real(0);
        Value exponent = call.real(1);
        // StrictMath.pow allocates on Java 17.
        return Value.of(ColumnType.FLOAT64, base, exponent, out -> out.real = Math.pow(base.real, exponent.real));
    }

    static Value real(BoundCall call, DoubleUnaryOperator function) {
        Value number = call.real(0);
        return Value.of(ColumnType.FLOAT64, number, out -> out.real = function.applyAsDouble(number.real));
    }

    /** Exact for the powers of two. */
    static double log2(double x) {
        int exponent = Math.getExponent(x);
        return x == Math.scalb(1.0, exponent) && Double.isFinite(x) ? exponent : StrictMath.log(x) / StrictMath.log(2);
    }

    static Value isNan(BoundCall call) {
        Value number = call.real(0);
        return Value.of(ColumnType.BOOL, number, out -> out.set(Double.isNaN(number.real)));
    }
}
