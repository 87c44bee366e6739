package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.time.LocalClock;
import io.millrace.sql.internal.expression.time.TimeText;
import io.millrace.sql.internal.type.SqlTypes;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.NlsString;

/** Constants, each in the narrowest type that holds it. */
final class Literals {
    private static final int MILLI_TO_NANO_DIGITS = 6;

    private Literals() {}

    static Value compile(RexLiteral literal, LocalClock clock) {
        if (literal.getTypeName() == SqlTypeName.SYMBOL) {
            // A keyword, which its function reads from the call.
            return Value.constant(ColumnType.BOOL, out -> out.set(true));
        }
        Object value = literal.getValueAs(Comparable.class);
        try {
            return value == null ? Value.nullOf(holder(literal)) : of(value, literal, clock);
        } catch (ArithmeticException | IllegalArgumentException e) {
            throw new UnsupportedExpressionException(literal, "Cannot use " + value + ". " + e.getMessage());
        }
    }

    /** A constant of an expression's type, from the object that Calcite keeps it in. */
    private static Value of(Object value, RexNode typed, LocalClock clock) {
        SqlTypeName name = typed.getType().getSqlTypeName();
        ColumnType type = holder(typed);
        return switch (type.family()) {
            case BOOL -> Value.constant(type, out -> out.set((Boolean) value));
            case FLOAT64 -> Value.constant(type, out -> out.real = ((Number) value).doubleValue());
            case TEXT -> text(((NlsString) value).getValue());
            case TIMESTAMP ->
                TimeText.toTimestamp(text(value.toString()), clock).fold();
            case DECIMAL -> decimal(new BigDecimal(value.toString()));
            case INT64 -> {
                if (name == SqlTypeName.TIME) {
                    yield TimeText.toTime(text(value.toString())).fold();
                }
                BigDecimal number = new BigDecimal(value.toString());
                yield SqlTypeName.DAY_INTERVAL_TYPES.contains(name)
                        ? Casts.widen(decimal(number.movePointRight(MILLI_TO_NANO_DIGITS)), type)
                        : number(number);
            }
        };
    }

    /** An integer if it is one and fits 64 bits, and else a decimal. */
    static Value number(BigDecimal number) {
        return number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE
                ? Value.constant(ColumnType.INT64, out -> out.word = number.longValueExact())
                : decimal(number);
    }

    static Value decimal(BigDecimal number) {
        Decimal exact = new Decimal().set(number);
        return Value.constant(
                SqlTypes.decimal(Math.max(0, number.precision() - number.scale()), exact.scale()), out -> {
                    out.decimal.set(exact);
                    out.settle();
                });
    }

    private static Value text(String text) {
        return Value.constant(
                SqlTypes.text(text.getBytes(StandardCharsets.UTF_8).length),
                out -> text.codePoints().forEach(out.text::appendCodePoint));
    }

    /** The engine's type that holds values of an expression's SQL type. */
    static ColumnType holder(RexNode node) {
        RelDataType type = node.getType();
        return switch (type.getSqlTypeName()) {
            case BOOLEAN, NULL -> ColumnType.BOOL;
            case TINYINT, SMALLINT, INTEGER, BIGINT, TIME -> ColumnType.INT64;
            case REAL, FLOAT, DOUBLE -> ColumnType.FLOAT64;
            case DECIMAL -> SqlTypes.decimal(Math.max(0, type.getPrecision() - type.getScale()), type.getScale());
            case CHAR, VARCHAR -> SqlTypes.text(type.getPrecision());
            case DATE, TIMESTAMP -> ColumnType.TIMESTAMP;
            default -> {
                if (SqlTypeName.INTERVAL_TYPES.contains(type.getSqlTypeName())) {
                    yield ColumnType.INT64;
                }
                String supported = "BOOLEAN, BIGINT, DECIMAL, DOUBLE, VARCHAR, TIMESTAMP, DATE or TIME";
                throw new UnsupportedExpressionException(
                        node, "The type " + type + " is not supported. Use " + supported + ".");
            }
        };
    }
}
