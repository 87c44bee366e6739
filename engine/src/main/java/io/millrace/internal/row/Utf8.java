package io.millrace.internal.row;

import io.millrace.internal.state.memory.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Encodes, checks and measures the text of a column without allocating. NUL is refused, since it pads the column. */
public final class Utf8 {
    /** What the measuring methods return for text that no column can hold. */
    public static final int INVALID = -1;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long SIGNS = 0x8080_8080_8080_8080L;

    private Utf8() {}

    /** The length of text that is padded with zeroes to whole words. */
    public static int paddedLength(long address, int paddedBytes) {
        for (int i = 0; i < paddedBytes; i += Long.BYTES) {
            int spare = Long.numberOfLeadingZeros(Memory.getLong(address + i)) / Byte.SIZE;
            if (spare > 0) {
                return i + Long.BYTES - spare;
            }
        }
        return paddedBytes;
    }

    /** The length that text has in UTF-8, or {@link #INVALID} if it holds a NUL or half a surrogate pair. */
    public static int encodedLength(CharSequence text) {
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int point = Character.codePointAt(text, i);
            if (point == 0 || isSurrogate(point)) {
                return INVALID;
            }
            bytes += bytesOf(point);
            i += Character.charCount(point);
        }
        return bytes;
    }

    /** Encodes text that {@link #encodedLength} has passed. */
    public static void encode(CharSequence text, byte[] into, int offset) {
        int at = offset;
        for (int i = 0; i < text.length(); ) {
            int point = Character.codePointAt(text, i);
            for (int k = 0, bytes = bytesOf(point); k < bytes; k++) {
                into[at++] = byteOf(point, bytes, k);
            }
            i += Character.charCount(point);
        }
    }

    public static boolean equals(byte[] utf8, int length, CharSequence text) {
        int at = 0;
        for (int i = 0; i < text.length(); ) {
            int point = Character.codePointAt(text, i);
            for (int k = 0, bytes = bytesOf(point); k < bytes; k++) {
                if (at == length || utf8[at++] != byteOf(point, bytes, k)) {
                    return false;
                }
            }
            i += Character.charCount(point);
        }
        return at == length;
    }

    /** Whether bytes are well-formed UTF-8, in its shortest form and without a NUL. */
    public static boolean isValid(byte[] bytes, int offset, int length) {
        if (length >= Long.BYTES && isAscii(bytes, offset, length)) {
            return true;
        }
        int end = offset + length;
        for (int i = offset; i < end; ) {
            int lead = bytes[i++];
            if (lead > 0) {
                continue;
            }
            int count = Integer.numberOfLeadingZeros(~lead << 24);
            if (count < 2 || count > 4 || i + count - 1 > end) {
                return false;
            }
            int point = lead & (0x7F >> count);
            for (int k = 1; k < count; k++) {
                if ((bytes[i] & 0xC0) != 0x80) {
                    return false;
                }
                point = point << 6 | (bytes[i++] & 0x3F);
            }
            if (bytesOf(point) != count || isSurrogate(point) || point > Character.MAX_CODE_POINT) {
                return false;
            }
        }
        return true;
    }

    /** Whether each of eight or more bytes is from 1 to 127, as it is when neither it nor it less one has its sign set. */
    private static boolean isAscii(byte[] bytes, int offset, int length) {
        int last = offset + length - Long.BYTES;
        long word = (long) WORD.get(bytes, last);
        long signs = word | (word - ONES);
        for (int at = offset; at < last; at += Long.BYTES) {
            word = (long) WORD.get(bytes, at);
            signs |= word | (word - ONES);
        }
        return (signs & SIGNS) == 0;
    }

    private static boolean isSurrogate(int point) {
        return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
    }

    private static int bytesOf(int point) {
        return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    }

    private static byte byteOf(int point, int bytes, int index) {
        int bits = point >> (6 * (bytes - 1 - index));
        if (bytes == 1) {
            return (byte) bits;
        }
        return (byte) (index == 0 ? (0xFF00 >> bytes) | bits : 0x80 | (bits & 0x3F));
    }
}
