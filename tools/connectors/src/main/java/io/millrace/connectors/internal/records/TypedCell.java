package io.millrace.connectors.internal.records;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.millrace.connectors.input.BatchReader;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Decimal;
import java.nio.ByteBuffer;

/**
 * One column's value in the row that a {@link BatchReader} has in hand. It is fetched when it is first asked for, and spelled as text
 * only if that is asked for too. One thread uses it.
 */
public final class TypedCell {
    /** Room for any number, and for one byte more than any text can have, so that a longer one is seen to be too long. */
    static final int TEXT_BYTES = ColumnType.MAX_TEXT_BYTES + 1;

    private static final int NOT_SPELLED = -1;

    private final Column column;
    private final Family family;
    private final byte[] bytes;
    private final int start;
    private final Decimal decimal = new Decimal();
    private final Decimal narrowed = new Decimal();
    private long fetchedFor = -1;
    private boolean isNull;
    private long value;
    private int end;

    /** Its text lies in {@code bytes}, from {@code start}. */
    TypedCell(Column column, byte[] bytes, int start) {
        this.column = column;
        this.bytes = bytes;
        this.start = start;
        family = column.type().family();
    }

    /** Takes its value from a row of the batch, unless it has already for this record. */
    TypedCell fetch(BatchReader reader, int row, long record) {
        if (record != fetchedFor) {
            fetchedFor = record;
            isNull = reader.isNull(column, row);
            end = isNull ? start : NOT_SPELLED;
            value = isNull
                    ? 0
                    : switch (family) {
                        case TIMESTAMP, INT64, BOOL -> reader.getLong(column, row);
                        case FLOAT64 -> Double.doubleToLongBits(reader.getDouble(column, row));
                        case DECIMAL -> {
                            reader.getDecimal(column, row, decimal);
                            yield decimal.low();
                        }
                        case TEXT -> copy(reader.getText(column, row));
                    };
        }
        return this;
    }

    /** Returns a hash of the text. */
    private long copy(ByteBuffer text) {
        end = start + Math.min(text.remaining(), TEXT_BYTES);

        long hash = 0;
        for (int at = start; at < end; at++) {
            bytes[at] = text.get(text.position() + at - start);
            hash = 257 * hash + bytes[at];
        }
        return hash;
    }

    /** Whether it has a value of this kind. */
    public boolean holds(Family kind) {
        return !isNull && family == kind;
    }

    /** Whether it has a value other than text. */
    public boolean hasValue() {
        return !isNull && family != Family.TEXT;
    }

    /** A timestamp, an integer, 1 or 0 for a truth, or the bits of a double. */
    public long value() {
        return value;
    }

    /** Whether {@link #value} is all of it: of a decimal, its digits at the scale of its column. */
    public boolean isWord() {
        return family != Family.DECIMAL
                || (isWord(decimal) && decimal.scale() == column.type().scale());
    }

    /** Differs for nearly all different values. It is journaled, so its recipe must not change. */
    long hash() {
        return isNull ? Long.MIN_VALUE + 1 : value + 31 * decimal.high() + decimal.scale();
    }

    /** Gives its number to a parser, and returns false if it is none. Only numbers of many digits go through text. */
    boolean readInto(DecimalParser parser) {
        if ((holds(Family.INT64) && parser.take(value, 0))
                || (holds(Family.FLOAT64) && parser.take(Double.longBitsToDouble(value)))) {
            return true;
        }
        if (holds(Family.DECIMAL)) {
            Decimal digits = isWord(decimal) ? decimal : narrowed.set(decimal).stripTrailingZeros();
            if (isWord(digits) && parser.take(digits.low(), digits.scale())) {
                return true;
            }
        }
        return parser.parse(bytes, start, end());
    }

    private static boolean isWord(Decimal number) {
        return number.high() == number.low() >> 63;
    }

    /** Where its text starts, once that has been spelled. */
    int start() {
        end();
        return start;
    }

    /** Where its text ends. A timestamp is spelled in nanoseconds, and a null as nothing. */
    int end() {
        if (end == NOT_SPELLED) {
            end = start;
            switch (family) {
                // Double.toString does not always give the shortest digits on Java 17.
                case FLOAT64 -> spell(NumberOutput.toString(Double.longBitsToDouble(value), true));
                case BOOL -> spell(Boolean.toString(value != 0));
                default -> {
                    if (isWord(decimal)) {
                        spell(value, decimal.scale());
                    } else {
                        end += decimal.format(bytes, start);
                    }
                }
            }
        }
        return end;
    }

    /** Writes backwards from the end of its room, and then moves the digits to the start. */
    private void spell(long unscaled, int scale) {
        int at = start + TEXT_BYTES;
        long rest = unscaled;
        for (int place = 0; rest != 0 || place <= scale; place++) {
            if (place == scale && scale > 0) {
                bytes[--at] = '.';
            }
            bytes[--at] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        }
        if (unscaled < 0) {
            bytes[--at] = '-';
        }
        end += start + TEXT_BYTES - at;
        System.arraycopy(bytes, at, bytes, start, end - start);
    }

    private void spell(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            bytes[end++] = (byte) ascii.charAt(i);
        }
    }
}
