package io.millrace.sql.internal.parse;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.ColumnUses.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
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

/**
 * One use of a window function. Its only operand is the table, whose rows gain {@code window_start}, {@code
 * window_end} and {@code window_time}. Where the table has these already, its own get the prefix {@code input_}.
 */
public final class WindowFunction extends SqlWindowTableFunction {
    private static final List<String> ADDED = List.of("window_start", "window_end", "window_time");

    private final WindowCall window;

    WindowFunction(WindowCall window) {
        super(
                window.function(),
                OperandTypes.operandMetadata(
                        List.of(SqlTypeFamily.ANY),
                        types -> List.of(types.createSqlType(SqlTypeName.ANY)),
                        i -> "DATA",
                        i -> false));
        this.window = window;
    }

    public WindowCall window() {
        return window;
    }

    Map<SqlIdentifier, Use> columnUses() {
        Map<SqlIdentifier, Use> uses = new LinkedHashMap<>();
        uses.put(window.time(), Use.TIME);
        window.factors().forEach(factor -> uses.put(factor, Use.NUMBER));
        return uses;
    }

    /** The index of a column that the call names. */
    public static int field(RelDataType table, SqlIdentifier name) {
        RelDataTypeField field = table.getField(name.getSimple(), false, false);
        if (field == null) {
            throw SqlText.refuse(name, Suggestion.unknown("column", name.getSimple(), table.getFieldNames()));
        }
        return field.getIndex();
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        RelDataType table = validator.deriveType(scope, call.operand(0));
        Stream.of(List.of(window.time()), window.partition(), window.factors())
                .flatMap(List::stream)
                .forEach(name -> field(table, name));
        return validator.getTypeFactory().createSqlType(SqlTypeName.CURSOR);
    }

    @Override
    public SqlReturnTypeInference getRowTypeInference() {
        return binding -> {
            RelDataTypeFactory.Builder row = binding.getTypeFactory().builder();
            for (RelDataTypeField field : binding.getOperandType(0).getFieldList()) {
                boolean isHidden = ADDED.contains(field.getName().toLowerCase(Locale.ROOT));
                row.add(isHidden ? "input_" + field.getName() : field.getName(), field.getType());
            }
            ADDED.forEach(name -> row.add(name, SqlTypes.of(ColumnType.TIMESTAMP, binding.getTypeFactory())));
            return row.uniquify().build();
        };
    }
}
