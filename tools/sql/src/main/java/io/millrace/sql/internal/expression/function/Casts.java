package io.millrace.sql.internal.expression.function;

import io.millrace.internal.number.Digits;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.expression.eval.AsciiScanner;
import io.millrace.sql.internal.expression.eval.CastLoops;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.eval.Value.Formula;
import io.millrace.sql.internal.expression.time.CheckedTime;
import io.millrace.sql.internal.expression.time.DatePart;
import io.millrace.sql.internal.expression.time.TimeText;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.internal.type.TypeRules;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/** Changes of type. Only a CAST that the user wrote may round or cut. */
public final class Casts {
    private static final int MAX_DOUBLE_BYTES = 26;
    private static final int MAX_CHARACTER_BYTES = 4;
    private static final ColumnType TRUTH_TEXT = ColumnType.text("false".length());

    private Casts() {}

    /** The same value in another type of its kind; an exact number that the type cannot hold is an error. */
    public static Value widen(Value value, ColumnType type) {
        if (value.type.equals(type)) {
            return value;
        }
        if (value.isAlwaysNull()) {
            return Value.nullOf(type);
        }
        Value widened;
        if (SqlTypes.isExact(value.type) && type.family() == ColumnType.Family.FLOAT64) {
            widened = CastLoops.toDouble(value, out -> out.real = value.exact().toDouble());
        } else if (SqlTypes.isExact(value.type) && SqlTypes.isExact(type)) {
            widened = CastLoops.rescale(value, type, RoundingMode.UNNECESSARY, out -> {
                out.decimal.set(value.exact());
                out.settle();
            });
        } else if (value.is(type.family())) {
            widened = Value.copyOf(type, value);
        } else {
            throw new IllegalArgumentException(value.type + " cannot become " + type + " without a CAST.");
        }
        return value.isConstant() ? widened.fold() : widened;
    }

    /** A cast that Calcite added. Its idea of widths may be wrong, so it never narrows. */
    static Value implied(BoundCall call) {
        Value value = call.get(0);
        SqlTypeName target = call.node().getType().getSqlTypeName();
        if (value.isAlwaysNull()) {
            return Value.nullOf(Literals.holder(call.node()));
        }
        if (SqlTypeName.EXACT_TYPES.contains(target) && isPlainNumber(call)) {
            ColumnType type = Literals.holder(call.node());
            boolean holdsAll = SqlTypes.isExact(value.type)
                    && !value.type.isFloating()
                    && type.scale() >= value.type.scale()
                    && SqlTypes.wholeDigits(type) >= SqlTypes.wholeDigits(value.type);
            return holdsAll && target == SqlTypeName.DECIMAL ? widen(value, type) : value;
        }
        if (SqlTypeName.EXACT_TYPES.contains(target) && value.is(ColumnType.Family.TEXT)) {
            if (!value.isConstant()) {
                String name = value.isColumn()
                        ? call.compiler().inputs().get(value.columnIndex()).name()
                        : "";
                throw call.refuse("Text is used as a number"
                        + (name.isEmpty() || ExpressionCompiler.isGeneratedName(name) ? "" : ": '" + name + "' is text")
                        + ". If it holds numbers, say which kind: CAST(... AS DECIMAL(18,8)).");
            }
            // This throws our own message if the text is not a number.
            new NumberReader(value.text).read(new Decimal(), 0, false);
            return Literals.number(new BigDecimal(value.text.toString().strip()));
        }
        return convert(call);
    }

    static Value written(BoundCall call) {
        if (call.size() > 1) {
            throw call.refuse("CAST takes no FORMAT. For a time, use DATE_FORMAT.");
        }
        if (call.get(0).isAlwaysNull()) {
            return Value.nullOf(Literals.holder(call.node()));
        }
        RelDataType target = call.node().getType();
        Value value = convert(call);
        return switch (target.getSqlTypeName()) {
            case CHAR, VARCHAR -> target.getPrecision() < 0 ? value : cut(value, target.getPrecision());
            case DATE -> TimeFields.floor(value, DatePart.DAY, call.clock());
            case TIME, TIMESTAMP -> {
                long step = Digits.powerOfTen(TypeRules.TIME_DIGITS - target.getPrecision());
                Formula cut = out -> out.word = CheckedTime.subtract(value.word, Math.floorMod(value.word, step));
                yield Value.of(value.type, value, cut);
            }
            case TINYINT -> within(value, Byte.MAX_VALUE, target);
            case SMALLINT -> within(value, Short.MAX_VALUE, target);
            case INTEGER -> within(value, Integer.MAX_VALUE, target);
            default -> value;
        };
    }

    private static Value convert(BoundCall call) {
        Value value = call.get(0);
        SqlTypeName target = call.node().getType().getSqlTypeName();
        ColumnType type = Literals.holder(call.node());
        boolean fromText = value.is(ColumnType.Family.TEXT);
        if (target == SqlTypeName.TIME) {
            return fromText ? TimeText.toTime(value) : TimeFields.timeOfDay(call);
        }
        if (SqlTypeName.INTERVAL_TYPES.contains(target)) {
            return call.isInterval(0) ? value : TimeArithmetic.toInterval(call);
        }
        return switch (type.family()) {
            case TEXT -> toText(call);
            case BOOL -> toTruth(call);
            case TIMESTAMP -> {
                if (!fromText && !value.is(ColumnType.Family.TIMESTAMP)) {
                    throw call.refuse(
                            call.sqlType(0) == SqlTypeName.TIME
                                    ? "A time of day has no date. Compare it with CAST(t AS TIME)."
                                    : "A number is no timestamp. Use TIMESTAMPADD(SECOND, n, TIMESTAMP '1970-01-01 00:00:00').");
                }
                yield fromText ? TimeText.toTimestamp(value, call.clock()) : value;
            }
            case INT64, DECIMAL, FLOAT64 -> toNumber(call, type);
        };
    }

    private static Value toNumber(BoundCall call, ColumnType type) {
        if (TimeArithmetic.isTime(call, 0)) {
            throw call.refuse(
                    "A time is no number. Use EXTRACT(EPOCH FROM t) or TIMESTAMPDIFF, or compare it with a TIMESTAMP literal.");
        }
        Value operand = call.isInterval(0) ? TimeArithmetic.fromInterval(call) : call.get(0);
        Value value = operand.is(ColumnType.Family.BOOL)
                ? Value.of(ColumnType.INT64, operand, out -> out.word = operand.word)
                : operand;
        if (type.family() == ColumnType.Family.FLOAT64) {
            NumberReader reader = new NumberReader(value.text);
            return value.is(ColumnType.Family.TEXT)
                    ? Value.of(type, value, out -> out.real = reader.readDouble())
                    : widen(value, type);
        }
        boolean round = type.family() == ColumnType.Family.DECIMAL;
        if (SqlTypes.isExact(value.type)) {
            RoundingMode mode = round ? RoundingMode.HALF_UP : RoundingMode.DOWN;
            return CastLoops.rescale(value, type, mode, out -> {
                out.decimal.set(value.exact()).round(type.scale(), mode);
                out.word = out.fitted().low();
            });
        }
        if (!round && value.is(ColumnType.Family.FLOAT64)) {
            return Value.of(type, value, out -> out.word = toLong(value.real));
        }
        // A double goes by the digits that it prints as, so that 0.1e0 becomes 0.1.
        Value text = value.is(ColumnType.Family.TEXT) ? value : printDouble(value);
        NumberReader reader = new NumberReader(text.text);
        return Value.of(type, text, out -> {
            reader.read(out.decimal, type.scale(), round);
            out.word = out.fitted().low();
        });
    }

    private static long toLong(double real) {
        if (!(real >= -0x1p63 && real < 0x1p63)) {
            throw new ArithmeticException(real + " does not fit int64. Keep it a DOUBLE.");
        }
        return (long) real;
    }

    private static Value toTruth(BoundCall call) {
        Value value = call.get(0);
        if (value.is(ColumnType.Family.TEXT)) {
            AsciiScanner cursor = new AsciiScanner(value.text, "true or false");
            return Value.of(ColumnType.BOOL, value, out -> {
                out.set(cursor.start().takeRest("true"));
                cursor.require(out.word != 0 || cursor.takeRest("false"));
            });
        }
        if (isPlainNumber(call)) {
            Value real = call.real(0);
            return Value.of(ColumnType.BOOL, real, out -> out.set(real.real != 0));
        }
        return call.truth(0);
    }

    private static Value toText(BoundCall call) {
        Value value = call.get(0);
        if (call.isInterval(0)) {
            throw call.refuse("An interval cannot become text. CAST it to DECIMAL first.");
        }
        if (call.sqlType(0) == SqlTypeName.TIME) {
            return TimeText.ofTime(value);
        }
        return switch (value.type.family()) {
            case TEXT -> value;
            case BOOL ->
                Value.of(TRUTH_TEXT, value, out -> out.text.clear().appendAscii(Boolean.toString(value.word != 0)));
            case TIMESTAMP -> TimeText.ofTimestamp(value, call.clock(), call.sqlType(0) != SqlTypeName.DATE);
            case FLOAT64 -> printDouble(value);
            case INT64, DECIMAL -> printExact(value);
        };
    }

    private static Value printExact(Value value) {
        ColumnType type = ColumnType.text(Decimal.MAX_FORMAT_BYTES);
        return Value.of(type, value, out -> out.text.length = value.exact().format(out.text.bytes, 0));
    }

    private static Value printDouble(Value value) {
        StringBuilder digits = new StringBuilder(MAX_DOUBLE_BYTES);
        return Value.of(ColumnType.text(MAX_DOUBLE_BYTES), value, out -> {
            digits.setLength(0);
            out.text.clear().appendAscii(digits.append(value.real));
        });
    }

    private static Value cut(Value value, int characters) {
        ColumnType type = SqlTypes.text(Math.min(value.type.precision(), (long) characters * MAX_CHARACTER_BYTES));
        return Value.of(type, value, out -> out.text.clear().append(value.text, 0, value.text.skip(0, characters)));
    }

    private static Value within(Value value, long most, RelDataType type) {
        return Value.of(value.type, value, out -> {
            if (value.word > most || value.word < -most - 1) {
                throw new ArithmeticException(value.word + " does not fit " + type + ". CAST to BIGINT.");
            }
            out.word = value.word;
        });
    }

    private static boolean isPlainNumber(BoundCall call) {
        return SqlTypes.isNumber(call.get(0).type) && !call.isInterval(0) && !TimeArithmetic.isTime(call, 0);
    }
}
