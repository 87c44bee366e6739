package io.millrace.sql.internal.expression.eval;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Well-formed UTF-8 in an array that is used again for every row. Offsets count bytes. */
public final class Utf8Text {
    public final byte[] bytes;
    public int length;

    public Utf8Text(int capacity) {
        bytes = new byte[capacity];
    }

    public Utf8Text clear() {
        length = 0;
        return this;
    }

    public Utf8Text append(Utf8Text other) {
        return append(other, 0, other.length);
    }

    public Utf8Text append(Utf8Text other, int from, int to) {
        reserve(to - from);
        System.arraycopy(other.bytes, from, bytes, length, to - from);
        length += to - from;
        return this;
    }

    public Utf8Text appendAscii(CharSequence ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            appendCodePoint(ascii.charAt(i));
        }
        return this;
    }

    public Utf8Text appendCodePoint(int codePoint) {
        int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        reserve(following + 1);
        bytes[length++] = (byte) (following == 0 ? codePoint : (0xFF80 >> following) | (codePoint >> (6 * following)));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            bytes[length++] = (byte) (0x80 | ((codePoint >> shift) & 0x3F));
        }
        return this;
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            throw new IllegalArgumentException(
                    "The text would be longer than " + bytes.length + " bytes. Shorten its parts with SUBSTRING.");
        }
    }

    /** The offset of the character after the one at an offset. */
    public int next(int offset) {
        int lead = bytes[offset];
        return offset + (lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead << 24));
    }

    /** The offset that lies so many characters on, or the end. */
    public int skip(int offset, long characters) {
        int at = offset;
        for (long left = characters; left > 0 && at < length; left--) {
            at = next(at);
        }
        return at;
    }

    public int codePointAt(int offset) {
        int size = next(offset) - offset;
        int codePoint = size == 1 ? bytes[offset] : bytes[offset] & (0x7F >> size);
        for (int i = 1; i < size; i++) {
            codePoint = (codePoint << 6) | (bytes[offset + i] & 0x3F);
        }
        return codePoint;
    }

    public int charactersBefore(int offset) {
        int count = 0;
        for (int at = 0; at < offset; at = next(at)) {
            count++;
        }
        return count;
    }

    public boolean contains(int codePoint) {
        for (int at = 0; at < length; at = next(at)) {
            if (codePointAt(at) == codePoint) {
                return true;
            }
        }
        return false;
    }

    /** The first offset, from this one on, at which a part stands, or -1. */
    public int indexOf(Utf8Text part, int from) {
        if (part.length == 0) {
            return from <= length ? from : -1;
        }
        byte first = part.bytes[0];
        for (int at = from, last = length - part.length; at <= last; at++) {
            if (bytes[at] == first && (part.length == 1 || hasAt(at, part))) {
                return at;
            }
        }
        return -1;
    }

    /** Whether a part stands at an offset, which may be any number. */
    public boolean hasAt(int offset, Utf8Text part) {
        return offset >= 0
                && offset + part.length <= length
                && Arrays.equals(bytes, offset, offset + part.length, part.bytes, 0, part.length);
    }

    public int compare(Utf8Text other) {
        return Arrays.compareUnsigned(bytes, 0, length, other.bytes, 0, other.length);
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }
}
