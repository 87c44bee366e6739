package io.millrace.sql.internal.type;

import io.millrace.row.ColumnType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Makes the types that Calcite derives match the engine's as closely as its type system allows. */
public final class TypeRules extends RelDataTypeSystemImpl {
    public static final int TIME_DIGITS = 9;

    /**
     * To Calcite a quotient of exact numbers is a decimal with this scale, even where it is computed as a double. A cast that Calcite then
     * adds leaves a double as it is, whereas its casts to DOUBLE would spoil the quotients that are exact.
     */
    public static final int QUOTIENT_SCALE = 12;

    @Override
    public int getMaxPrecision(SqlTypeName name) {
        return switch (name) {
            case DECIMAL -> ColumnType.MAX_DIGITS;
            case TIME, TIMESTAMP -> TIME_DIGITS;
            default -> super.getMaxPrecision(name);
        };
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
        if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
            // The standard's two digits would refuse INTERVAL '300' SECOND.
            return 9;
        }
        return name == SqlTypeName.TIME || name == SqlTypeName.TIMESTAMP
                ? TIME_DIGITS
                : super.getDefaultPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
        return name == SqlTypeName.DECIMAL ? ColumnType.MAX_DIGITS : super.getMaxScale(name);
    }

    @Override
    public int getDefaultScale(SqlTypeName name) {
        return SqlTypeName.INTERVAL_TYPES.contains(name) ? TIME_DIGITS : super.getDefaultScale(name);
    }

    /** Keeps the shorter texts of a CASE or UNION from being padded. */
    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
        return true;
    }

    @Override
    public @Nullable RelDataType deriveDecimalDivideType(
            RelDataTypeFactory factory, RelDataType dividend, RelDataType divisor) {
        return super.deriveDecimalDivideType(factory, dividend, divisor) == null
                ? null
                : factory.createSqlType(SqlTypeName.DECIMAL, ColumnType.MAX_DIGITS, QUOTIENT_SCALE);
    }
}
