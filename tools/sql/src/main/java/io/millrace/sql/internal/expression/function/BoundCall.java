package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.expression.time.LocalClock;
import io.millrace.sql.internal.expression.time.TimeText;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.QuerySettings;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeName;

/** A call with its operands compiled. Its getters refuse an operand of the wrong type. */
record BoundCall(RexCall node, List<Value> operands, ExpressionCompiler compiler) {
    LocalClock clock() {
        return compiler.clock();
    }

    QuerySettings settings() {
        return compiler.settings();
    }

    String name() {
        return node.getOperator().getName().toUpperCase(Locale.ROOT);
    }

    int size() {
        return operands.size();
    }

    Value get(int index) {
        return operands.get(index);
    }

    /** An operand's SQL type. The engine holds dates, times of day and intervals in other types, so only this tells them apart. */
    SqlTypeName sqlType(int index) {
        return node.getOperands().get(index).getType().getSqlTypeName();
    }

    boolean isInterval(int index) {
        return SqlTypeName.INTERVAL_TYPES.contains(sqlType(index));
    }

    Value number(int index) {
        return SqlTypes.isNumber(get(index).type) ? get(index) : as(index, ColumnType.INT64, "a number");
    }

    /** An operand of arithmetic: a double if either operand is one, and otherwise exact. */
    Value arithmetic(int index) {
        return number(0).is(ColumnType.Family.FLOAT64) || number(1).is(ColumnType.Family.FLOAT64)
                ? real(index)
                : number(index);
    }

    Value real(int index) {
        return Casts.widen(number(index), ColumnType.FLOAT64);
    }

    Value integer(int index) {
        Value number = get(index);
        if (number.is(ColumnType.Family.FLOAT64) && !number.isAlwaysNull()) {
            throw refuse("An integer is needed here, and this is a DOUBLE. Divide with DIV, or CAST to BIGINT.");
        }
        return SqlTypes.isExact(number.type)
                ? Casts.widen(number, ColumnType.INT64)
                : as(index, ColumnType.INT64, "an integer");
    }

    Value text(int index) {
        return as(index, ColumnType.text(1), "text");
    }

    Value truth(int index) {
        return as(index, ColumnType.BOOL, "true or false");
    }

    Value timestamp(int index) {
        return as(index, ColumnType.TIMESTAMP, "a timestamp");
    }

    /** A timestamp, or text that is read as one. */
    Value instant(int index) {
        return get(index).is(ColumnType.Family.TEXT) ? TimeText.toTimestamp(get(index), clock()) : timestamp(index);
    }

    /** An operand that must be the same text for every row. */
    String constantText(int index) {
        Value value = text(index);
        if (!value.isConstant() || value.isAlwaysNull()) {
            throw refuse(
                    "Operand " + (index + 1) + " of " + name()
                            + " must be constant text, and so no column or parameter. To choose between several, use CASE around the calls.");
        }
        return value.text.toString();
    }

    private Value as(int index, ColumnType type, String wanted) {
        Value operand = get(index);
        if (operand.is(type.family())) {
            return operand;
        }
        if (operand.isAlwaysNull()) {
            return Value.nullOf(type);
        }
        throw refuse(name() + " needs " + wanted + ", and was given " + operand.type + ". Use CAST.");
    }

    /** An operand that is a keyword or a text literal, in upper case. */
    String keyword(int index) {
        if (node.getOperands().get(index) instanceof RexLiteral literal) {
            Object word = literal.getTypeName() == SqlTypeName.SYMBOL ? literal.getValue() : literal.getValue2();
            return String.valueOf(word).toUpperCase(Locale.ROOT);
        }
        throw refuse(name() + " needs its unit written out, such as 'minute'.");
    }

    /** These operands, all brought to the narrowest type that holds each. */
    List<Value> alike(List<Value> values) {
        boolean decimals = values.stream().anyMatch(value -> value.is(ColumnType.Family.DECIMAL));
        ColumnType type = values.stream()
                .filter(value -> !value.isAlwaysNull())
                .map(value -> decimals && value.is(ColumnType.Family.INT64)
                        ? SqlTypes.decimal(value.wholeDigits(), 0)
                        : value.type)
                .reduce(this::commonType)
                .orElse(values.get(0).type);
        return values.stream().map(value -> Casts.widen(value, type)).toList();
    }

    /** The narrowest type for the values of two operands. It refuses those that have none. */
    ColumnType commonType(ColumnType left, ColumnType right) {
        return SqlTypes.common(left, right)
                .orElseThrow(() ->
                        refuse(name() + " cannot mix " + left + " with " + right + ". CAST one to the other's type."));
    }

    UnsupportedExpressionException refuse(String problem) {
        return new UnsupportedExpressionException(node, problem);
    }
}
