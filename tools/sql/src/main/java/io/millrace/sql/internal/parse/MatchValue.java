package io.millrace.sql.internal.parse;

import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * A value that MATCH_RECOGNIZE reads from the rows of a match. Its operands are expressions over one row. Calcite knows it as a plain
 * function, and so leaves it alone: its own navigation rewrites PREV wrongly, and knows few aggregates.
 */
public final class MatchValue extends SqlFunction {
    public enum Reading {
        FIRST,
        LAST,
        PREV,
        AGGREGATE,
        ROWTIME
    }

    /** In place of a variable's number: the rows of all variables. */
    public static final int ALL = -1;

    private final Reading reading;
    private final int variable;
    private final int offset;
    private final @Nullable SqlAggFunction aggregate;

    /** The name holds all that tells it from others, since Calcite takes calls of the same name and operands for one. */
    private MatchValue(
            String name,
            SqlReturnTypeInference type,
            Reading reading,
            int variable,
            int offset,
            @Nullable SqlAggFunction aggregate) {
        super(
                "$" + name + "_" + variable + "_" + offset,
                SqlKind.OTHER_FUNCTION,
                type,
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.reading = reading;
        this.variable = variable;
        this.offset = offset;
        this.aggregate = aggregate;
    }

    static MatchValue ofRow(Reading reading, int variable, int offset) {
        return new MatchValue(reading.name(), ReturnTypes.ARG0_FORCE_NULLABLE, reading, variable, offset, null);
    }

    static MatchValue of(SqlAggFunction aggregate, int variable) {
        SqlReturnTypeInference type =
                call -> call.getTypeFactory().createTypeWithNullability(aggregate.inferReturnType(call), true);
        return new MatchValue(aggregate.getName(), type, Reading.AGGREGATE, variable, 0, aggregate);
    }

    public Reading reading() {
        return reading;
    }

    /** The place in the pattern of the variable whose rows it reads, or {@link #ALL}. */
    public int variable() {
        return variable;
    }

    public int offset() {
        return offset;
    }

    public SqlAggFunction aggregate() {
        return Objects.requireNonNull(aggregate);
    }

    /** Unlike Calcite's, it does not look the function up, since no table lists it. */
    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        if (aggregate != null && call.operandCount() > 0) {
            aggregate.validateOperands(
                    validator, scope, aggregate.createCall(call.getParserPosition(), call.getOperandList()));
        }
        return validateOperands(validator, scope, call);
    }
}
