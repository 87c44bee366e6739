package io.millrace.sql.internal.expression.function;

import io.millrace.internal.batch.BatchCall;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.eval.Strict;
import io.millrace.sql.internal.expression.eval.Value;
import io.millrace.sql.internal.type.JavaFunction;
import io.millrace.sql.internal.type.SqlTypes;

/** Calls of the functions that users register. Each is null where an argument is, without being called. */
final class JavaCalls {
    private JavaCalls() {}

    static Value compile(BoundCall call, JavaFunction function) {
        Value[] arguments = function.arguments().columns().stream()
                .map(parameter -> argument(call, function, parameter))
                .toArray(Value[]::new);
        BatchCall body = new BatchCall(function.getName(), function.arguments(), function.result(), function.body());
        Strict.Loop loop = (rows, out) -> {
            for (int i = 0; i < arguments.length; i++) {
                arguments[i].requireFit(rows);
                body.useArgument(i, arguments[i].results.vector());
            }
            try {
                body.apply(rows.positions, rows.count, out.results.vector());
            } catch (RuntimeException e) {
                throw new IllegalArgumentException("The function " + function.getName() + " threw " + e, e);
            }
        };
        return Value.looped(function.result(), loop, arguments);
    }

    /** An operand in its parameter's type, with a place for each row. No value is rounded or cut, but to a double. */
    private static Value argument(BoundCall call, JavaFunction function, Column parameter) {
        Value given = call.get(parameter.index());
        ColumnType type = parameter.type();
        boolean suits = given.isAlwaysNull()
                || given.is(type.family())
                || (SqlTypes.isExact(given.type) && SqlTypes.isNumber(type));
        if (!suits) {
            throw call.refuse(
                    function.usage() + " was given " + given.type + " for '" + parameter.name() + "'. Use CAST.");
        }
        if (given.is(ColumnType.Family.TEXT)
                && type.family() == ColumnType.Family.TEXT
                && given.type.precision() > type.precision()) {
            return Value.of(type, given, out -> {
                if (given.text.length > type.precision()) {
                    throw new IllegalArgumentException(function.usage() + " was given " + given.text.length
                            + " bytes for '" + parameter.name() + "'. Declare it wider.");
                }
                out.text.clear().append(given.text);
            });
        }
        Value value = Casts.widen(given, type);
        return value.isConstant() ? Value.copyOf(type, value) : value;
    }
}
