package io.millrace.parquet.internal.read;

import io.millrace.parquet.internal.read.Field.Kind;
import io.millrace.row.Decimal;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of the batch in hand, with its stored values turned into those that a {@link BatchReader} gives. */
final class ColumnBatch {
    private final Footer footer;
    private final int column;
    private final Field field;
    private final StoredValues stored;
    private final Spellings spellings = new Spellings();

    /** Each row's value as {@code getLongs} gives it, or its text as a slice of {@link #texts}. Of a wide decimal, the lower half. */
    private final long[] values;

    /** The upper halves of decimals, if they may need them. */
    private final long @Nullable [] highs;

    /** A lost cursor is made again, so the pages of inputs that wait for their turn cannot exhaust the heap. */
    private SoftReference<@Nullable ColumnCursor> cursor = new SoftReference<>(null);

    private byte[] texts = Bytes.NONE;
    private ByteBuffer textView = ByteBuffer.wrap(texts);
    private boolean allFit;

    ColumnBatch(Footer footer, int column, int mostRows) {
        this.footer = footer;
        this.column = column;
        field = footer.fields().get(column);
        stored = new StoredValues(mostRows);
        values = stored.values;
        highs = field.kind() == Kind.UINT64 || (field.kind() == Kind.DECIMAL && field.isSliced())
                ? new long[mostRows]
                : null;
        if (!field.kind().hasValues()) {
            stored.hasNulls = true;
            Arrays.fill(stored.nulls, true);
        }
    }

    /** Decodes some rows of a group. Unless it {@code keepsPage}, the next call has to unpack their page again. */
    void load(int group, long first, int rows, boolean keepsPage) throws IOException {
        if (!field.kind().hasValues()) {
            return;
        }
        ColumnCursor known = cursor.get();
        ColumnCursor pages = known == null ? new ColumnCursor(footer, column) : known;
        try {
            pages.read(group, first, rows, stored);
            if (!keepsPage && field.isSliced()) {
                stored.keep(stored.bytes, 0, rows);
            }
            allFit = convert(rows);
        } catch (FormatException e) {
            cursor.clear();
            throw e.in("column '" + field.name() + "' of row group " + (group + 1));
        }
        if (known == null && keepsPage) {
            cursor = new SoftReference<>(pages);
        }
    }

    /** Returns whether each value fits a long. */
    private boolean convert(int rows) throws FormatException {
        texts = stored.bytes;
        return switch (field.kind()) {
            case TIMESTAMP, LOCAL_TIMESTAMP -> Timestamps.toNanos(stored.values, field.unitNanos(), values, rows);
            case INT96 -> convertInt96(rows);
            case DECIMAL -> highs == null || convertDecimals(highs, rows);
            case UINT64 -> hasNoSign(rows);
            case UINT32, FLOAT16, DATE, TIME, UUID, WIDE_DECIMAL -> {
                spellings.clear();
                for (int row = 0; row < rows; row++) {
                    values[row] = isNull(row) ? 0 : convertOne(values[row]);
                }
                texts = spellings.bytes();
                yield true;
            }
            default -> true;
        };
    }

    private long convertOne(long value) throws FormatException {
        return switch (field.kind()) {
            case UINT32 -> Integer.toUnsignedLong((int) value);
            case FLOAT16 ->
                Double.doubleToLongBits(ShortFloats.widenHalf(Bytes.intAt(stored.bytes, Bytes.start(value))));
            case DATE -> spellings.date(value);
            case TIME -> spellings.timeOfDay(value, field.unitNanos());
            case UUID -> spellings.uuid(stored.bytes, Bytes.start(value));
            default -> spellings.decimal(wideDigits(value), field.scale());
        };
    }

    private BigInteger wideDigits(long value) throws FormatException {
        if (!field.isSliced()) {
            return BigInteger.valueOf(value);
        }
        FormatException.require(
                Bytes.length(value) > 0 && Bytes.length(value) < Bytes.LONGEST_KEPT, "a decimal has a wrong length");
        return new BigInteger(stored.bytes, Bytes.start(value), Bytes.length(value));
    }

    private boolean hasNoSign(int rows) {
        long bits = 0;
        for (int row = 0; row < rows; row++) {
            bits |= values[row];
        }
        return bits >= 0;
    }

    private boolean convertInt96(int rows) {
        boolean fit = true;
        for (int row = 0; row < rows; row++) {
            values[row] = isNull(row) ? 0 : Timestamps.ofInt96(stored.bytes, Bytes.start(stored.values[row]));
            fit &= values[row] != Timestamps.UNFIT;
        }
        return fit;
    }

    /** Their bytes are big-endian two's complement. */
    private boolean convertDecimals(long[] upper, int rows) throws FormatException {
        byte[] bytes = stored.bytes;
        boolean fit = true;
        for (int row = 0; row < rows; row++) {
            int start = Bytes.start(values[row]);
            int length = Bytes.length(values[row]);
            if (length <= Long.BYTES) {
                values[row] = length == 0 ? 0 : bigEndian(bytes, start, length);
                upper[row] = values[row] >> 63;
                continue;
            }
            int end = start + length;
            int upperStart = Math.max(start, end - 2 * Long.BYTES);
            values[row] = bigEndian(bytes, end - Long.BYTES, Long.BYTES);
            upper[row] = bigEndian(bytes, upperStart, end - Long.BYTES - upperStart);
            for (int at = start; at < upperStart; at++) {
                FormatException.require(bytes[at] == upper[row] >> 63, "a decimal has more digits than its type");
            }
            if (upper[row] != values[row] >> 63) {
                FormatException.require(
                        hasAtMost38Digits(upper[row], values[row]), "a decimal has more digits than its type");
                fit = false;
            }
        }
        return fit;
    }

    private static boolean hasAtMost38Digits(long high, long low) {
        // The halves of ten to the power of 38.
        long limitHigh = 0x4B3B_4CA8_5A86_C47AL;
        long limitLow = 0x098A_2240_0000_0000L;
        long sizeLow = high < 0 ? -low : low;
        long sizeHigh = high >= 0 ? high : low == 0 ? -high : ~high;
        return sizeHigh == limitHigh
                ? Long.compareUnsigned(sizeLow, limitLow) < 0
                : Long.compareUnsigned(sizeHigh, limitHigh) < 0;
    }

    private static long bigEndian(byte[] bytes, int start, int length) {
        return Long.reverseBytes(Bytes.longAt(bytes, start)) >> (Long.SIZE - length * Byte.SIZE);
    }

    boolean isNull(int row) {
        return stored.hasNulls && stored.nulls[row];
    }

    long value(int row) {
        return values[row];
    }

    void decimal(int row, Decimal into) {
        into.set(highs == null ? values[row] >> 63 : highs[row], values[row], field.scale());
    }

    @SuppressWarnings("ByteBufferBackingArray")
    ByteBuffer text(int row) {
        if (textView.array() != texts) {
            textView = ByteBuffer.wrap(texts);
        }
        return textView.limit(Bytes.end(values[row])).position(Bytes.start(values[row]));
    }

    boolean copyLongs(int from, int count, long[] into) {
        for (int row = from; (stored.hasNulls || !allFit) && row < from + count; row++) {
            if (isNull(row) || !(allFit || fits(row))) {
                return false;
            }
        }
        System.arraycopy(values, from, into, 0, count);
        return true;
    }

    private boolean fits(int row) {
        return highs == null ? values[row] != Timestamps.UNFIT : highs[row] == values[row] >> 63;
    }

    byte[] locateTexts(int from, int count, int[] starts, int[] ends) {
        for (int i = 0; i < count; i++) {
            starts[i] = Bytes.start(values[from + i]);
            ends[i] = Bytes.end(values[from + i]);
        }
        return texts;
    }

    /** Whether any row has a value in a range, or has no sound value, so that it is to be rejected. */
    boolean mayHave(long least, long greatest, int rows) {
        boolean found = stored.hasNulls || !allFit;
        for (int row = 0; row < rows && !found; row++) {
            found = values[row] >= least && values[row] <= greatest;
        }
        return found;
    }
}
