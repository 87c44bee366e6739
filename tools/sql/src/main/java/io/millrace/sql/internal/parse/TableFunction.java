package io.millrace.sql.internal.parse;

import io.millrace.sql.query.ColumnUses.Use;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlWindowTableFunction;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** One use of a function in {@code FROM TABLE(...)}. Its only operand is the table, and it holds its other arguments itself. */
public abstract class TableFunction extends SqlWindowTableFunction {
    TableFunction(String name) {
        super(
                name,
                OperandTypes.operandMetadata(
                        List.of(SqlTypeFamily.ANY),
                        types -> List.of(types.createSqlType(SqlTypeName.ANY)),
                        i -> "DATA",
                        i -> false));
    }

    /** The index of a column that the call names. */
    public static int field(RelDataType table, SqlIdentifier name) {
        RelDataTypeField field = table.getField(name.getSimple(), false, false);
        if (field == null) {
            throw SqlText.refuse(name, Suggestion.unknown("column", name.getSimple(), table.getFieldNames()));
        }
        return field.getIndex();
    }

    /** The columns that the table must have. */
    abstract List<SqlIdentifier> columns();

    /** What it uses columns as, where that is plain. */
    abstract Map<SqlIdentifier, Use> columnUses();

    abstract RelDataType rowType(RelDataType table, RelDataTypeFactory types);

    @Override
    public final RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        RelDataType table = validator.deriveType(scope, call.operand(0));
        columns().forEach(name -> field(table, name));
        return validator.getTypeFactory().createSqlType(SqlTypeName.CURSOR);
    }

    @Override
    public final SqlReturnTypeInference getRowTypeInference() {
        return binding -> rowType(binding.getOperandType(0), binding.getTypeFactory());
    }
}
