package io.millrace.connectors.internal.chronicle.write;

import io.millrace.connectors.internal.chronicle.FieldNames;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import net.openhft.chronicle.wire.BinaryWireCode;

/**
 * Builds one document of Chronicle's binary wire. Chronicle's own writer wants text as characters, and drops the sign of a zero.
 *
 * <p>A document ends in a byte of padding, which readers skip. So one that ends in a zero has been torn.
 */
final class DocumentBuffer {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** A name or a text that is shorter has its length in its code. */
    private static final int SHORT_BYTES = 32;

    /** Room for a code and a length, or for a code and a word. */
    private static final int MOST_PREFIX_BYTES = 9;

    private byte[] bytes = new byte[256];
    private int length;

    /** The bytes that come before a field's value. */
    static byte[] field(String column) {
        byte[] name = FieldNames.bytesOf(column);
        DocumentBuffer field = new DocumentBuffer();
        field.prefix(BinaryWireCode.FIELD_NAME0, BinaryWireCode.FIELD_NAME_ANY, name.length);
        field.put(name);
        return Arrays.copyOf(field.bytes, field.length);
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    void clear() {
        length = 0;
    }

    DocumentBuffer put(byte[] encoded) {
        reserve(encoded.length);
        System.arraycopy(encoded, 0, bytes, length, encoded.length);
        length += encoded.length;
        return this;
    }

    void putNull() {
        code(BinaryWireCode.NULL);
    }

    void putBool(boolean value) {
        code(value ? BinaryWireCode.TRUE : BinaryWireCode.FALSE);
    }

    void putLong(long value) {
        word(BinaryWireCode.INT64, value);
    }

    void putDouble(double value) {
        word(BinaryWireCode.FLOAT64, Double.doubleToLongBits(value));
    }

    /** Chronicle spells a character beyond U+FFFF as two surrogates of three bytes each, and refuses the four bytes of UTF-8. */
    void putText(byte[] utf8, int count) {
        int wide = 0;
        for (int at = 0; at < count; at++) {
            wide += isWideLead(utf8[at]) ? 1 : 0;
        }
        prefix(BinaryWireCode.STRING_0, BinaryWireCode.STRING_ANY, count + 2 * wide);
        if (wide == 0) {
            System.arraycopy(utf8, 0, bytes, length, count);
            length += count;
            return;
        }
        for (int at = 0; at < count; ) {
            if (isWideLead(utf8[at])) {
                int character = (utf8[at] & 0x07) << 18
                        | (utf8[at + 1] & 0x3F) << 12
                        | (utf8[at + 2] & 0x3F) << 6
                        | (utf8[at + 3] & 0x3F);
                surrogate(Character.highSurrogate(character));
                surrogate(Character.lowSurrogate(character));
                at += 4;
            } else {
                bytes[length++] = utf8[at++];
            }
        }
    }

    void end() {
        code(BinaryWireCode.PADDING);
    }

    private static boolean isWideLead(byte first) {
        return (first & 0xF0) == 0xF0;
    }

    private void surrogate(char half) {
        bytes[length++] = (byte) (0xE0 | half >> 12);
        bytes[length++] = (byte) (0x80 | (half >> 6 & 0x3F));
        bytes[length++] = (byte) (0x80 | (half & 0x3F));
    }

    /** Writes the code and the length of a name or a text, and makes room for it. */
    private void prefix(int shortCode, int longCode, int count) {
        reserve(MOST_PREFIX_BYTES + count);
        if (count < SHORT_BYTES) {
            bytes[length++] = (byte) (shortCode + count);
            return;
        }
        bytes[length++] = (byte) longCode;
        int rest = count;
        for (; rest > 0x7F; rest >>>= 7) {
            bytes[length++] = (byte) (rest | 0x80);
        }
        bytes[length++] = (byte) rest;
    }

    private void code(int code) {
        reserve(1);
        bytes[length++] = (byte) code;
    }

    private void word(int code, long value) {
        reserve(MOST_PREFIX_BYTES);
        bytes[length] = (byte) code;
        WORDS.set(bytes, length + 1, value);
        length += 1 + Long.BYTES;
    }

    private void reserve(int count) {
        if (length + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length + count);
        }
    }
}
