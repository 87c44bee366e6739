package io.millrace.connectors.internal.layout.types;

import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import java.util.Arrays;

/** The widest values seen in one column, in all inputs, and the type that holds them. */
public final class ValueWidths {
    private static final int LEAST_TEXT_BYTES = 16;
    private static final int LEAST_LIVE_TEXT_BYTES = 48;
    private static final int ROOMY_SCALE = 8;
    private static final int LIVE_SCALE = 18;
    private static final int SPARE_INTEGER_DIGITS = 3;
    private static final int SPARE_DECIMALS = 2;

    private final long[] valuesByIntegerDigits = new long[ColumnType.MAX_DIGITS + 1];
    private final long[] valuesByDecimals = new long[ColumnType.MAX_DIGITS + 1];
    private int textBytes;

    /** How much of the data has been seen, and so how much room is left for the rest. */
    enum Seen {
        ALL,
        SAMPLE,
        LIVE
    }

    /** A type that also holds a value with these digits, and still holds all that {@code present} does if that is possible. */
    public static ColumnType widened(ColumnType present, int integerDigits, int decimals) {
        int scale = Math.min(Math.max(present.scale(), decimals), ColumnType.MAX_DIGITS - integerDigits);
        return decimal(Math.max(integerDigits, present.precision() - present.scale()), scale);
    }

    /** Text is stored in whole words, so less would save nothing. */
    public static ColumnType text(int bytes) {
        return ColumnType.text(Math.min((bytes + 7) / 8 * 8, ColumnType.MAX_TEXT_BYTES));
    }

    private static ColumnType decimal(int integerDigits, int scale) {
        boolean narrow = integerDigits + scale <= ColumnType.MAX_NARROW_DIGITS;
        return ColumnType.decimal(narrow ? ColumnType.MAX_NARROW_DIGITS : ColumnType.MAX_DIGITS, scale);
    }

    /** Takes note of text, unless no type can hold it. */
    void addText(int bytes) {
        if (bytes <= ColumnType.MAX_TEXT_BYTES) {
            textBytes = Math.max(textBytes, bytes);
        }
    }

    /** Takes note of a number, unless no type can hold it. */
    void addNumber(int integerDigits, int decimals) {
        if (integerDigits + decimals <= ColumnType.MAX_DIGITS) {
            valuesByIntegerDigits[integerDigits]++;
            valuesByDecimals[decimals]++;
        }
    }

    /** Takes note of the widest value of a type. */
    void addAllOf(ColumnType type) {
        if (type.family() == Family.TEXT) {
            addText(type.precision());
        } else if (type.family() == Family.DECIMAL && !type.isFloating()) {
            addNumber(type.precision() - type.scale(), type.scale());
        }
    }

    ColumnType textType(Seen seen) {
        return switch (seen) {
            case ALL -> text(Math.max(LEAST_TEXT_BYTES, textBytes));
            case SAMPLE -> text(Math.max(LEAST_TEXT_BYTES, textBytes + textBytes / 2));
            case LIVE -> text(Math.max(LEAST_LIVE_TEXT_BYTES, 2 * textBytes));
        };
    }

    ColumnType decimalType(Seen seen) {
        int integerDigits = greatest(valuesByIntegerDigits);
        int scale = greatest(valuesByDecimals);
        if (integerDigits + scale > ColumnType.MAX_DIGITS) {
            return ColumnType.decimal(ColumnType.MAX_DIGITS, scaleForMostValues());
        }
        int roomy = integerDigits + SPARE_INTEGER_DIGITS;
        return switch (seen) {
            case ALL -> decimal(integerDigits, scale);
            case SAMPLE -> {
                // Spare decimals are not worth 128 bits, and a column of whole numbers mostly stays so.
                int spare = scale == 0 ? 0 : Math.min(ROOMY_SCALE, ColumnType.MAX_NARROW_DIGITS - roomy);
                yield decimal(integerDigits, Math.max(scale, spare));
            }
            case LIVE -> {
                // A feed cannot start over, so it gets all the room there is, on both sides of the point.
                int generous = Math.min(
                        scale <= LIVE_SCALE ? LIVE_SCALE : scale + SPARE_DECIMALS,
                        ColumnType.MAX_DIGITS - integerDigits);
                boolean floats = generous < LIVE_SCALE && integerDigits + scale <= ColumnType.DECFLOAT.precision();
                yield floats ? ColumnType.DECFLOAT : ColumnType.decimal(ColumnType.MAX_DIGITS, generous);
            }
        };
    }

    /** No scale holds every value, so this picks the one that rejects the fewest. */
    private int scaleForMostValues() {
        int best = 0;
        for (int scale = 1; scale <= ColumnType.MAX_DIGITS; scale++) {
            best = misfits(scale) < misfits(best) ? scale : best;
        }
        return best;
    }

    private long misfits(int scale) {
        return above(valuesByDecimals, scale) + above(valuesByIntegerDigits, ColumnType.MAX_DIGITS - scale);
    }

    private static long above(long[] tally, int digits) {
        return Arrays.stream(tally, digits + 1, tally.length).sum();
    }

    private static int greatest(long[] tally) {
        int digits = tally.length - 1;
        while (digits > 0 && tally[digits] == 0) {
            digits--;
        }
        return digits;
    }
}
