package io.millrace.sql.internal.type;

import static io.millrace.row.ColumnType.MAX_DIGITS;

import io.millrace.row.ColumnType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** Translates between the engine's types and Calcite's. */
public final class SqlTypes {
    /** Decimals of 38 digits, times in nanoseconds, and the engine's rule for quotients. */
    public static final RelDataTypeSystem SYSTEM = new TypeRules();

    private SqlTypes() {}

    /** A factory for {@link #SYSTEM} whose text is any Unicode. Calcite's own takes only Latin-1. */
    public static RelDataTypeFactory factory() {
        return new SqlTypeFactoryImpl(SYSTEM) {
            @Override
            public Charset getDefaultCharset() {
                return StandardCharsets.UTF_8;
            }
        };
    }

    /** The nullable SQL type of a column. */
    public static RelDataType of(ColumnType type, RelDataTypeFactory factory) {
        RelDataType plain = switch (type.family()) {
            case TIMESTAMP -> factory.createSqlType(SqlTypeName.TIMESTAMP, TypeRules.TIME_DIGITS);
            case INT64 -> factory.createSqlType(SqlTypeName.BIGINT);
            case FLOAT64 -> factory.createSqlType(SqlTypeName.DOUBLE);
            case BOOL -> factory.createSqlType(SqlTypeName.BOOLEAN);
            case DECIMAL ->
                type.isFloating()
                        ? factory.createSqlType(SqlTypeName.DECIMAL, MAX_DIGITS, ColumnType.MAX_NARROW_DIGITS)
                        : factory.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
            case TEXT -> factory.createSqlType(SqlTypeName.VARCHAR, type.precision());
        };
        return factory.createTypeWithNullability(plain, true);
    }

    /** The narrowest type for the values of both types, if there is one. */
    public static Optional<ColumnType> common(ColumnType left, ColumnType right) {
        if (left.equals(right)) {
            return Optional.of(left);
        }
        if (isExact(left) && isExact(right)) {
            int wholeDigits = Math.max(wholeDigits(left), wholeDigits(right));
            int scale = Math.max(left.scale(), right.scale());
            return Optional.of(
                    left.isFloating() || right.isFloating() ? ColumnType.DECFLOAT : decimal(wholeDigits, scale));
        }
        if (isNumber(left) && isNumber(right)) {
            return Optional.of(ColumnType.FLOAT64);
        }
        return left.family() == right.family()
                ? Optional.of(text(Math.max(left.precision(), right.precision())))
                : Optional.empty();
    }

    public static boolean isExact(ColumnType type) {
        return type.family() == ColumnType.Family.INT64 || type.family() == ColumnType.Family.DECIMAL;
    }

    public static boolean isNumber(ColumnType type) {
        return isExact(type) || type.family() == ColumnType.Family.FLOAT64;
    }

    /** The most digits that an exact number has before its point. */
    public static int wholeDigits(ColumnType type) {
        if (type.isFloating()) {
            return MAX_DIGITS;
        }
        return type.family() == ColumnType.Family.INT64 ? 19 : type.precision() - type.scale();
    }

    /** A decimal type as near to this as there is. Where it is narrower, values are checked as they come. */
    public static ColumnType decimal(int wholeDigits, int scale) {
        return ColumnType.decimal(Math.max(1, Math.min(MAX_DIGITS, wholeDigits + scale)), Math.min(MAX_DIGITS, scale));
    }

    /** A text type as near to this as there is. */
    public static ColumnType text(long bytes) {
        return ColumnType.text((int) Math.max(1, Math.min(ColumnType.MAX_TEXT_BYTES, bytes)));
    }
}
