package io.millrace.connectors.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes in an array that grows as they are added, and is kept when they are dropped. Equal to another with the same bytes. */
public final class MutableBytes {
    private byte[] bytes = new byte[32];
    private int size;

    /** The array, which is good until more is added. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** Drops all but the first bytes. */
    public MutableBytes keep(int count) {
        size = Math.min(size, count);
        return this;
    }

    public MutableBytes add(int next) {
        reserve(1);
        bytes[size++] = (byte) next;
        return this;
    }

    public MutableBytes add(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
        return this;
    }

    public MutableBytes add(MutableBytes other) {
        return add(other.bytes, 0, other.size);
    }

    public MutableBytes add(Records record, int cell) {
        return add(record.bytes(), record.start(cell), record.end(cell));
    }

    /** Adds text in UTF-8. Allocates. */
    public MutableBytes add(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        return add(encoded, 0, encoded.length);
    }

    /** Whether these are the bytes of a cell. */
    public boolean matches(Records record, int cell) {
        return Arrays.equals(bytes, 0, size, record.bytes(), record.start(cell), record.end(cell));
    }

    private void reserve(int count) {
        if (size + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size + count);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MutableBytes run && Arrays.equals(bytes, 0, size, run.bytes, 0, run.size);
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int at = 0; at < size; at++) {
            hash = 31 * hash + bytes[at];
        }
        return hash;
    }

    /** The bytes as UTF-8. */
    @Override
    public String toString() {
        return new String(bytes, 0, size, UTF_8);
    }
}
