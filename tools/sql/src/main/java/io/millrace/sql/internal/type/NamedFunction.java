package io.millrace.sql.internal.type;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * A scalar function that Calcite lacks, or has in another sense. Calcite is told only the type of its result. Its
 * operands are checked when it is compiled, against the engine's types.
 */
public class NamedFunction extends SqlFunction {
    private final String usage;

    /** @param usage how it is called, as in {@code LPAD(text, length [, fill])}; a last {@code ...} allows any more operands */
    NamedFunction(String usage, SqlReturnTypeInference result) {
        this(usage, result, countsIn(usage));
    }

    NamedFunction(String usage, SqlReturnTypeInference result, SqlOperandCountRange counts) {
        super(
                usage.substring(0, usage.indexOf('(')),
                SqlKind.OTHER_FUNCTION,
                result,
                null,
                OperandTypes.variadic(counts),
                SqlFunctionCategory.SYSTEM);
        this.usage = usage;
    }

    private static SqlOperandCountRange countsIn(String usage) {
        int most = usage.endsWith("()") ? 0 : usage.split(",", -1).length;
        int optional = (int) usage.chars().filter(character -> character == '[').count();
        return usage.endsWith("...)")
                ? SqlOperandCountRanges.from(most - 1)
                : SqlOperandCountRanges.between(most - optional, most);
    }

    public final String usage() {
        return usage;
    }

    /** Unlike Calcite's, it does not look the function up again. */
    @Override
    public final RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        return validateOperands(validator, scope, call);
    }
}
