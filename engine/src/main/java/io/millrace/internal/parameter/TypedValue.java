package io.millrace.internal.parameter;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Objects;

/** One value of a parameter, in each form that a reader may want, so that reading it allocates nothing. Immutable. */
public final class TypedValue {
    private static final int MOST_SHOWN_CHARS = 80;

    private final Object object;
    private final String text;
    private final byte[] utf8;
    private final long word;
    private final Decimal decimal = new Decimal();

    private TypedValue(Object object, String text, long word) {
        this.object = object;
        this.text = text;
        this.utf8 = text.getBytes(StandardCharsets.UTF_8);
        this.word = word;
    }

    /**
     * Takes any object that is written as a value of a type. Nothing is rounded or cut, but to a double.
     *
     * @param name the parameter's, for the error
     * @throws IllegalArgumentException if the type cannot hold it
     */
    public static TypedValue of(String name, ColumnType type, Object given) {
        String text =
                Objects.requireNonNull(given, "A parameter cannot be null.").toString();
        try {
            return switch (type.family()) {
                case INT64 -> ofInteger(new BigDecimal(text.strip()).longValueExact());
                case FLOAT64 -> ofDouble(new BigDecimal(text.strip()).doubleValue());
                case BOOL -> ofBool(text.strip().toLowerCase(Locale.ROOT));
                case TIMESTAMP ->
                    ofTime(OffsetDateTime.parse(text.strip().replace(' ', 'T')).toInstant());
                case DECIMAL -> ofDecimal(new BigDecimal(text.strip()).stripTrailingZeros(), type);
                case TEXT -> ofText(text, type);
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeParseException e) {
            String shown = text.length() > MOST_SHOWN_CHARS ? text.substring(0, MOST_SHOWN_CHARS) + "..." : text;
            throw new IllegalArgumentException("The parameter '" + name + "' is " + type + ", and cannot take '" + shown
                    + "'. Give " + wanted(type) + ".");
        }
    }

    private static TypedValue ofInteger(long value) {
        return new TypedValue(value, Long.toString(value), value);
    }

    private static TypedValue ofDouble(double value) {
        require(Double.isFinite(value));
        // Double.toString differs between versions of Java, but each of its texts reads back as the same double.
        return new TypedValue(value, Double.toString(value), Double.doubleToLongBits(value));
    }

    private static TypedValue ofBool(String text) {
        boolean value = text.equals("true");
        require(value || text.equals("false"));
        return new TypedValue(value, text, value ? 1 : 0);
    }

    private static TypedValue ofTime(Instant time) {
        return new TypedValue(
                time, time.toString(), Duration.between(Instant.EPOCH, time).toNanos());
    }

    private static TypedValue ofDecimal(BigDecimal number, ColumnType type) {
        long wholeDigits = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
        require(number.scale() <= type.scale() && wholeDigits <= type.precision() - type.scale());
        BigDecimal scaled = number.setScale(type.scale());
        TypedValue value = new TypedValue(
                scaled, number.toPlainString(), scaled.unscaledValue().longValue());
        value.decimal.set(scaled.unscaledValue().shiftRight(Long.SIZE).longValue(), value.word, type.scale());
        return value;
    }

    private static TypedValue ofText(String text, ColumnType type) {
        TypedValue value = new TypedValue(text, text, 0);
        require(value.utf8.length <= type.precision()
                && text.indexOf(0) < 0
                && StandardCharsets.UTF_8.newEncoder().canEncode(text));
        return value;
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }

    private static String wanted(ColumnType type) {
        return switch (type.family()) {
            case INT64 -> "a whole number of up to 64 bits";
            case FLOAT64 -> "a finite number";
            case BOOL -> "true or false";
            case TIMESTAMP -> "a time with its offset, such as 2026-01-05T09:30:00Z, from 1678 to 2261";
            case DECIMAL ->
                "a number with up to " + (type.precision() - type.scale()) + " digits before the point and "
                        + type.scale() + " after it";
            case TEXT -> "up to " + type.precision() + " bytes of UTF-8, without a NUL";
        };
    }

    /** A Long, Double, Boolean, Instant, BigDecimal or String. */
    public Object object() {
        return object;
    }

    /** As the journal has it. A number has no zeros at the end of its decimals, so it suits any type that can hold it. */
    public String text() {
        return text;
    }

    /** As a column holds it: an integer, nanoseconds, 0 or 1, a double's bits, or the low word of a decimal's digits. */
    public long word() {
        return word;
    }

    public Decimal decimal(Decimal into) {
        return into.set(decimal);
    }

    /** Copies the text as UTF-8, and returns its length. */
    public int copyUtf8(byte[] into, int offset) {
        System.arraycopy(utf8, 0, into, offset, utf8.length);
        return utf8.length;
    }
}
