package io.millrace.sql.internal.parse;

import io.millrace.sql.query.ColumnUses.Use;
import io.millrace.sql.query.SqlException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;

/** Finds the function that {@code FROM TABLE(...)} calls. */
final class TableFunctions {
    private TableFunctions() {}

    /** The same call, as one whose only operand is its table and whose operator has its other arguments. */
    static SqlCall bind(SqlCall call) {
        String name = call.getOperator().getName();
        if (name.equalsIgnoreCase(BookFunction.NAME)) {
            return BookFunction.bind(call);
        }
        return WindowSyntax.named(name)
                .orElseThrow(() -> SqlText.refuse(
                        call,
                        "There is no table function " + name + ". There are "
                                + Stream.of(WindowSyntax.values())
                                        .map(WindowSyntax::name)
                                        .collect(Collectors.joining(", "))
                                + " and " + BookFunction.NAME + "."))
                .bind(call);
    }

    /** What a call uses columns as, be they named in it or not. A wrong call uses none, and is left for the planner to refuse. */
    static Map<SqlIdentifier, Use> columnUses(SqlCall call) {
        try {
            return ((TableFunction) bind(call).getOperator()).columnUses();
        } catch (SqlException leftToThePlanner) {
            return Map.of();
        }
    }
}
