package io.millrace.row;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The type of a column. Every type has a fixed width, and every column may be null.
 *
 * @param family what kind of value it is
 * @param precision the digits of a decimal, the UTF-8 bytes of text, and otherwise 0
 * @param scale the digits of a decimal that follow the point, -1 for {@link #DECFLOAT}, and otherwise 0
 */
public record ColumnType(Family family, int precision, int scale) {
    /** The most digits that a decimal can have. */
    public static final int MAX_DIGITS = 38;

    /** The most digits of a decimal that is stored in 64 bits. */
    public static final int MAX_NARROW_DIGITS = 18;

    /** The most bytes that text can have. */
    public static final int MAX_TEXT_BYTES = 4096;

    /** Signed nanoseconds since the epoch. */
    public static final ColumnType TIMESTAMP = new ColumnType(Family.TIMESTAMP, 0, 0);

    /** A signed 64-bit integer. */
    public static final ColumnType INT64 = new ColumnType(Family.INT64, 0, 0);

    /** An IEEE 754 double. */
    public static final ColumnType FLOAT64 = new ColumnType(Family.FLOAT64, 0, 0);

    /** True or false. */
    public static final ColumnType BOOL = new ColumnType(Family.BOOL, 0, 0);

    private static final int FLOATING_DIGITS = 36;
    private static final int FLOATING_SCALE = -1;

    /**
     * A decimal of up to 36 significant digits, whose point lies wherever each value needs it: within 38 places of either end. It holds products that no one scale could. A sum or product with more digits is rounded half-even. Read it as a {@link Decimal} or a {@code BigDecimal}, since it has no unscaled form.
     */
    public static final ColumnType DECFLOAT = new ColumnType(Family.DECIMAL, FLOATING_DIGITS, FLOATING_SCALE);

    private static final Pattern SPELLING =
            Pattern.compile("([a-z0-9]+)\\s*(?:\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\))?");

    /** The kinds of value. Later versions may add to these. */
    public enum Family {
        /** Signed nanoseconds since the epoch. */
        TIMESTAMP,
        /** A signed 64-bit integer. */
        INT64,
        /** An IEEE 754 double. */
        FLOAT64,
        /** True or false. */
        BOOL,
        /** An exact number, of a precision and a scale. */
        DECIMAL,
        /** UTF-8, of at most so many bytes. */
        TEXT
    }

    /** Checks that the widths suit the family. */
    public ColumnType {
        switch (family) {
            case DECIMAL -> {
                boolean floating = precision == FLOATING_DIGITS && scale == FLOATING_SCALE;
                if (!floating && (precision < 1 || precision > MAX_DIGITS || scale < 0 || scale > precision)) {
                    throw new IllegalArgumentException("decimal(" + precision + "," + scale + ") is no type: give 1 to "
                            + MAX_DIGITS + " digits, of which none to all follow the point");
                }
            }
            case TEXT -> {
                if (precision < 1 || precision > MAX_TEXT_BYTES || scale != 0) {
                    throw new IllegalArgumentException(
                            "text(" + precision + ") is no type: give 1 to " + MAX_TEXT_BYTES + " bytes");
                }
            }
            default -> {
                if (precision != 0 || scale != 0) {
                    throw new IllegalArgumentException(family + " has no precision or scale");
                }
            }
        }
    }

    /**
     * An exact number of {@code precision} digits, {@code scale} of them after the point.
     *
     * @throws IllegalArgumentException unless {@code precision} is 1 to 38, and {@code scale} is 0 to {@code precision}
     */
    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Family.DECIMAL, precision, scale);
    }

    /**
     * Up to {@code bytes} bytes of UTF-8, with no NUL among them.
     *
     * @throws IllegalArgumentException unless {@code bytes} is 1 to {@link #MAX_TEXT_BYTES}
     */
    public static ColumnType text(int bytes) {
        return new ColumnType(Family.TEXT, bytes, 0);
    }

    /**
     * Reads a type as {@link #toString} writes it, in any letter case. The SQL names {@code bigint}, {@code double},
     * {@code boolean} and {@code varchar(n)} are taken too.
     *
     * @throws IllegalArgumentException if the text names no type
     */
    public static ColumnType parse(String spelling) {
        Matcher parts = SPELLING.matcher(spelling.strip().toLowerCase(Locale.ROOT));
        if (parts.matches()) {
            String first = parts.group(2);
            String second = parts.group(3);
            String shape = parts.group(1) + (first == null ? "" : second == null ? "(n)" : "(n,n)");
            ColumnType type = switch (shape) {
                case "timestamp" -> TIMESTAMP;
                case "int64", "bigint" -> INT64;
                case "float64", "double" -> FLOAT64;
                case "bool", "boolean" -> BOOL;
                case "decfloat" -> DECFLOAT;
                case "decimal(n)" -> decimal(Integer.parseInt(first), 0);
                case "decimal(n,n)" -> decimal(Integer.parseInt(first), Integer.parseInt(second));
                case "text(n)", "varchar(n)" -> text(Integer.parseInt(first));
                default -> null;
            };
            if (type != null) {
                return type;
            }
        }
        throw new IllegalArgumentException(
                "'" + spelling + "' is no type: use timestamp, int64, float64, bool, decimal(p,s) or text(n)");
    }

    /** Whether this is {@link #DECFLOAT}. */
    public boolean isFloating() {
        return scale == FLOATING_SCALE;
    }

    /**
     * Whether a stored column of another type can be changed to this one. That holds for the same type, for wider text, for a decimal in
     * place of an int64, and for a decimal whose precision and scale are both at least the stored ones. If that leaves fewer digits before
     * the point, the stored values must still fit.
     */
    public boolean widens(ColumnType stored) {
        if (isFloating() || stored.isFloating()) {
            return equals(stored);
        }
        if (family == Family.DECIMAL && stored.family == Family.INT64) {
            return true;
        }
        return family == stored.family && precision >= stored.precision && scale >= stored.scale;
    }

    @Override
    public String toString() {
        return switch (family) {
            case DECIMAL -> isFloating() ? "decfloat" : "decimal(" + precision + "," + scale + ")";
            case TEXT -> "text(" + precision + ")";
            default -> family.name().toLowerCase(Locale.ROOT);
        };
    }
}
