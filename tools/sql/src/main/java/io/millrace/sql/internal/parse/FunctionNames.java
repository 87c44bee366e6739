package io.millrace.sql.internal.parse;

import io.millrace.Flow;
import io.millrace.Parameter;
import io.millrace.Parameters;
import io.millrace.extension.ColumnFunction;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.internal.type.JavaFunction;
import io.millrace.sql.internal.type.NamedFunction;
import io.millrace.sql.internal.type.ScalarFunctions;
import io.millrace.sql.query.SqlException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.jspecify.annotations.Nullable;

/** The scalar functions that one pipeline's queries can call by name: Millrace's own, those registered from Java, and its parameters. */
public final class FunctionNames {
    private final Map<String, NamedFunction> functions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private @Nullable Parameters parameters;

    public FunctionNames() {
        ScalarFunctions.named().forEach(function -> functions.put(function.getName(), function));
    }

    /** Adds a function. It refuses a name that is taken, or that a query could not call. */
    public void register(String name, Schema arguments, ColumnType result, ColumnFunction body) {
        if (functions.containsKey(name) || UnknownFunction.isKnown(name) || name.equalsIgnoreCase("PROCTIME")) {
            throw new IllegalArgumentException(
                    "There is already a function named '" + name + "'. Choose another name.");
        }
        if (!name.matches("[A-Za-z_]\\w*") || !parsesAsCall(name)) {
            throw new IllegalArgumentException("A function cannot be named '" + name
                    + "'. Use letters, digits and underscores, and no word that SQL reserves.");
        }
        functions.put(name, new JavaFunction(name, arguments, result, body));
    }

    private static boolean parsesAsCall(String name) {
        try {
            return new SqlText(name + "(1)").expression() instanceof SqlCall call
                    && call.getOperator() instanceof SqlUnresolvedFunction;
        } catch (SqlException e) {
            return false;
        }
    }

    @Nullable
    NamedFunction find(String name) {
        return functions.get(name);
    }

    /** Lets queries read the parameters of a pipeline, be they declared before or after this. */
    public void useParametersOf(Flow rows) {
        parameters = rows.parameters();
    }

    List<Parameter<?>> parameters() {
        return parameters == null ? List.of() : parameters.all();
    }
}
