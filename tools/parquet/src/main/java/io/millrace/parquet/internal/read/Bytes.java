package io.millrace.parquet.internal.read;

import io.millrace.row.ColumnType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads words from arrays, and packs a part of an array into a long, so that texts are decoded by the same loops as numbers. */
final class Bytes {
    /** What an array of page data has beyond its content, so that a word can be read at any of its bytes. */
    static final int SLACK = 2 * Long.BYTES;

    /** One more than a text column can hold, so that a longer text is still seen to be too long. */
    static final int LONGEST_KEPT = ColumnType.MAX_TEXT_BYTES + 1;

    static final byte[] NONE = new byte[SLACK];

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    /** The array, or a longer copy, with room for some bytes and the slack. */
    static byte[] withRoom(byte[] bytes, int length) {
        return bytes.length - SLACK >= length ? bytes : Arrays.copyOf(bytes, length + length / 4 + SLACK);
    }

    /** A slice of 0 is empty. */
    static long slice(int start, int end) {
        return (long) start << Integer.SIZE | end;
    }

    static int start(long slice) {
        return (int) (slice >>> Integer.SIZE);
    }

    static int end(long slice) {
        return (int) slice;
    }

    static int length(long slice) {
        return end(slice) - start(slice);
    }
}
