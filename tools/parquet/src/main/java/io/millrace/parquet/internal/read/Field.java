package io.millrace.parquet.internal.read;

import io.millrace.row.ColumnType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column of a file: how it is stored, and what its values mean.
 *
 * @param width the bytes of each stored value, or 0 for truths and for arrays of any length
 * @param unitNanos the unit of a timestamp or a time of day
 * @param scale that of a decimal
 */
record Field(
        String name,
        Type physical,
        int width,
        boolean isOptional,
        Kind kind,
        long unitNanos,
        int precision,
        int scale) {
    private static final long MILLI_NANOS = 1_000_000;
    private static final long MICRO_NANOS = 1_000;
    private static final int UINT64_DIGITS = 20;

    /** No number of a greater scale could be spelled within the limit on text. */
    private static final int MOST_DIGITS = ColumnType.MAX_TEXT_BYTES;

    /** What values mean. Those that Millrace has no type for are given as the text that a CSV file would hold. */
    enum Kind {
        BOOL,
        INTEGER,
        UINT32,
        UINT64,
        FLOAT,
        FLOAT16,
        DECIMAL,
        WIDE_DECIMAL,
        TIMESTAMP,
        LOCAL_TIMESTAMP,
        INT96,
        DATE,
        TIME,
        UUID,
        TEXT,
        NULL,
        NESTED,
        FOREIGN;

        @Nullable
        String whyUnreadable() {
            return switch (this) {
                case NESTED -> "is nested (a list, a map or a struct)";
                case FOREIGN -> "is of a type that Millrace lacks, such as an interval or a geometry";
                default -> null;
            };
        }

        /** Whether its pages are ever read. Otherwise every value is null. */
        boolean hasValues() {
            return this != NULL && whyUnreadable() == null;
        }
    }

    static Field of(SchemaElement element) {
        if (element.getNum_children() > 0
                || !element.isSetType()
                || element.getRepetition_type() == FieldRepetitionType.REPEATED) {
            return new Field(element.getName(), Type.BYTE_ARRAY, 0, true, Kind.NESTED, 1, 0, 0);
        }
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        int width = switch (element.getType()) {
            case BOOLEAN, BYTE_ARRAY -> 0;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
        int precision = logical.isSetDECIMAL() ? logical.getDECIMAL().getPrecision() : element.getPrecision();
        int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().getScale() : element.getScale();
        Kind kind = kindOf(element, logical);
        if (!canHold(element.getType(), width, kind)
                || (kind == Kind.DECIMAL && (precision < 1 || scale < 0 || scale > MOST_DIGITS))) {
            kind = Kind.FOREIGN;
        } else if (kind == Kind.DECIMAL && Math.max(precision, scale) > ColumnType.MAX_DIGITS) {
            kind = Kind.WIDE_DECIMAL;
        }
        boolean isOptional = element.getRepetition_type() == FieldRepetitionType.OPTIONAL;
        return new Field(
                element.getName(),
                element.getType(),
                width,
                isOptional,
                kind,
                unitOf(element, logical),
                precision,
                kind == Kind.UINT64 ? 0 : scale);
    }

    /** Newer writers give a logical type, and older ones only a converted type. */
    private static Kind kindOf(SchemaElement element, LogicalType logical) {
        Kind unsigned = element.getType() == Type.INT64 ? Kind.UINT64 : Kind.UINT32;
        if (logical.isSet()) {
            return switch (logical.getSetField()) {
                case STRING, ENUM, JSON -> Kind.TEXT;
                case DECIMAL -> Kind.DECIMAL;
                case DATE -> Kind.DATE;
                case TIME -> Kind.TIME;
                case TIMESTAMP -> logical.getTIMESTAMP().isIsAdjustedToUTC() ? Kind.TIMESTAMP : Kind.LOCAL_TIMESTAMP;
                case INTEGER -> logical.getINTEGER().isIsSigned() ? Kind.INTEGER : unsigned;
                case UNKNOWN -> Kind.NULL;
                case UUID -> Kind.UUID;
                case FLOAT16 -> Kind.FLOAT16;
                default -> Kind.FOREIGN;
            };
        }
        if (element.isSetConverted_type()) {
            return switch (element.getConverted_type()) {
                case UTF8, ENUM, JSON -> Kind.TEXT;
                case DECIMAL -> Kind.DECIMAL;
                case DATE -> Kind.DATE;
                case TIME_MILLIS, TIME_MICROS -> Kind.TIME;
                case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> Kind.TIMESTAMP;
                case INT_8, INT_16, INT_32, INT_64 -> Kind.INTEGER;
                case UINT_8, UINT_16, UINT_32, UINT_64 -> unsigned;
                default -> Kind.FOREIGN;
            };
        }
        return switch (element.getType()) {
            case BOOLEAN -> Kind.BOOL;
            case INT32, INT64 -> Kind.INTEGER;
            case INT96 -> Kind.INT96;
            case FLOAT, DOUBLE -> Kind.FLOAT;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Kind.TEXT;
        };
    }

    private static boolean canHold(Type physical, int width, Kind kind) {
        boolean isInteger = physical == Type.INT32 || physical == Type.INT64;
        boolean isFixed = physical == Type.FIXED_LEN_BYTE_ARRAY && width > 0;
        boolean isArray = isFixed || physical == Type.BYTE_ARRAY;
        return switch (kind) {
            case INTEGER, UINT32, UINT64, TIME -> isInteger;
            case TIMESTAMP, LOCAL_TIMESTAMP -> physical == Type.INT64;
            case DATE -> physical == Type.INT32;
            case DECIMAL -> isInteger || isArray;
            case TEXT -> isArray;
            case UUID -> isFixed && width == 2 * Long.BYTES;
            case FLOAT16 -> isFixed && width == Short.BYTES;
            default -> true;
        };
    }

    private static long unitOf(SchemaElement element, LogicalType logical) {
        if (logical.isSetTIMESTAMP() || logical.isSetTIME()) {
            TimeUnit unit = logical.isSetTIME()
                    ? logical.getTIME().getUnit()
                    : logical.getTIMESTAMP().getUnit();
            return unit.isSetMILLIS() ? MILLI_NANOS : unit.isSetMICROS() ? MICRO_NANOS : 1;
        }
        ConvertedType converted = element.getConverted_type();
        return converted == ConvertedType.TIME_MILLIS || converted == ConvertedType.TIMESTAMP_MILLIS
                ? MILLI_NANOS
                : MICRO_NANOS;
    }

    /** Whether values are decoded as {@linkplain Bytes#slice slices} of an array, and not as numbers. */
    boolean isSliced() {
        return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY || physical == Type.INT96;
    }

    ColumnType type() {
        return switch (kind) {
            case BOOL -> ColumnType.BOOL;
            case INTEGER, UINT32 -> ColumnType.INT64;
            case UINT64 -> ColumnType.decimal(UINT64_DIGITS, 0);
            case FLOAT, FLOAT16 -> ColumnType.FLOAT64;
            case DECIMAL -> ColumnType.decimal(Math.max(precision, scale), scale);
            case TIMESTAMP, LOCAL_TIMESTAMP, INT96 -> ColumnType.TIMESTAMP;
            case WIDE_DECIMAL, DATE, TIME, UUID, TEXT, NULL, NESTED, FOREIGN ->
                ColumnType.text(ColumnType.MAX_TEXT_BYTES);
        };
    }
}
