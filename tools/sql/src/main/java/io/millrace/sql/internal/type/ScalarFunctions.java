package io.millrace.sql.internal.type;

import static org.apache.calcite.sql.fun.SqlLibraryOperators.CONCAT_FUNCTION;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.GREATEST;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.ILIKE;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.LEAST;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.LENGTH;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.LTRIM;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.NOT_ILIKE;
import static org.apache.calcite.sql.fun.SqlLibraryOperators.RTRIM;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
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

    private static final List<NamedFunction> NAMED = Stream.of(
                    giving(
                            SqlTypeName.VARCHAR,
                            "DATE_FORMAT(timestamp, pattern)",
                            "STRFTIME(timestamp, pattern)",
                            "REGEXP_EXTRACT(text, pattern [, group [, options]])",
                            "REGEXP_REPLACE(text, pattern, replacement [, options])",
                            "SPLIT_INDEX(text, separator, index)",
                            "SPLIT_PART(text, separator, number)",
                            "LEFT(text, count)",
                            "RIGHT(text, count)",
                            "LPAD(text, length, fill)",
                            "RPAD(text, length, fill)",
                            "REVERSE(text)",
                            "CONCAT_WS(separator, text, ...)"),
                    giving(
                            SqlTypeName.BOOLEAN,
                            "REGEXP_LIKE(text, pattern [, options])",
                            "REGEXP_FULL_MATCH(text, pattern [, options])",
                            "STARTS_WITH(text, part)",
                            "ENDS_WITH(text, part)",
                            "CONTAINS(text, part)",
                            "ISNAN(number)"),
                    giving(
                            SqlTypeName.BIGINT,
                            "STRPOS(text, part)",
                            "DATE_PART(field, timestamp)",
                            "DATE_DIFF(unit, from, to)",
                            "EPOCH_MS(timestamp)",
                            "EPOCH_US(timestamp)",
                            "EPOCH_NS(timestamp)"),
                    giving(SqlTypeName.DOUBLE, "EPOCH(timestamp)", "LOG2(number)"),
                    giving(
                            SqlTypeName.TIMESTAMP,
                            "TIME_BUCKET(interval, timestamp [, offset or origin])",
                            "TO_TIMESTAMP(seconds or text)"))
            .flatMap(Function.identity())
            .toList();

    private ScalarFunctions() {}

    private static Stream<NamedFunction> giving(SqlTypeName type, String... usages) {
        SqlReturnTypeInference result = ReturnTypes.explicit(type).andThen(SqlTypeTransforms.FORCE_NULLABLE);
        return Stream.of(usages).map(usage -> new NamedFunction(usage, result));
    }

    /** The functions that calls are bound to by name, before Calcite sees them. */
    public static List<NamedFunction> named() {
        return NAMED;
    }

    /** The standard operators, and those of other dialects that are evaluated. */
    public static SqlOperatorTable table() {
        return SqlOperatorTables.chain(
                SqlStdOperatorTable.instance(),
                SqlOperatorTables.of(DATE_TRUNC, DIV, WHOLE, NOW),
                SqlOperatorTables.of(
                        GREATEST,
                        LEAST,
                        CONCAT_FUNCTION,
                        LENGTH,
                        LTRIM,
                        RTRIM,
                        ILIKE,
                        NOT_ILIKE,
                        SqlLibraryOperators.TRY_CAST));
    }
}
