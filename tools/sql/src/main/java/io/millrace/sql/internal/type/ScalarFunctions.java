package io.millrace.sql.internal.type;

import static org.apache.calcite.sql.fun.SqlLibraryOperators.CONCAT_FUNCTION;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.GREATEST;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.ILIKE;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.LEAST;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.LENGTH;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.LTRIM;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.NOT_ILIKE;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.RTRIM;

import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.util.SqlOperatorTables;

/** What Calcite must be given to validate and convert the expressions that {@code Expressions} evaluates. */
public final class ScalarFunctions {
    /** Division that cuts towards zero. */
    public static final SqlOperator DIV = SqlBasicFunction.create(
            "DIV",
            ReturnTypes.LEAST_RESTRICTIVE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
            OperandTypes.NUMERIC_NUMERIC);

    /** Passes any number off as an integer where Calcite wants one. A value that is not whole is then an error. */
    public static final SqlOperator WHOLE =
            SqlBasicFunction.create("$WHOLE", ReturnTypes.INTEGER_NULLABLE, OperandTypes.NUMERIC);

    private static final SqlOperator DATE_TRUNC = SqlBasicFunction.create(
            "DATE_TRUNC",
            ReturnTypes.ARG1_NULLABLE,
            OperandTypes.family(SqlTypeFamily.CHARACTER, SqlTypeFamily.DATETIME));

    /** Known only so that its refusal can say why. */
    private static final SqlOperator NOW = SqlBasicFunction.create("NOW", ReturnTypes.TIMESTAMP, OperandTypes.NILADIC);

    private ScalarFunctions() {}

    /** The standard operators, and those of other dialects that are evaluated. */
    public static SqlOperatorTable table() {
        return SqlOperatorTables.chain(
                SqlStdOperatorTable.instance(),
                SqlOperatorTables.of(DATE_TRUNC, DIV, WHOLE, NOW),
                SqlOperatorTables.of(GREATEST, LEAST, CONCAT_FUNCTION, LENGTH, LTRIM, RTRIM, ILIKE, NOT_ILIKE));
    }
}
