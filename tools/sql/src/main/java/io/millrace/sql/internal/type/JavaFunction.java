package io.millrace.sql.internal.type;

import io.millrace.extension.ColumnFunction;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.sql.type.SqlOperandCountRanges;

/** A scalar function that a user has written. */
public final class JavaFunction extends NamedFunction {
    private final Schema arguments;
    private final ColumnType result;
    private final ColumnFunction body;

    public JavaFunction(String name, Schema arguments, ColumnType result, ColumnFunction body) {
        super(
                arguments.columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(Collectors.joining(", ", name + "(", ")")),
                call -> SqlTypes.of(result, call.getTypeFactory()),
                SqlOperandCountRanges.of(arguments.columns().size()));
        this.arguments = arguments;
        this.result = Objects.requireNonNull(result, "result");
        this.body = Objects.requireNonNull(body, "body");
    }

    public Schema arguments() {
        return arguments;
    }

    public ColumnType result() {
        return result;
    }

    public ColumnFunction body() {
        return body;
    }
}
