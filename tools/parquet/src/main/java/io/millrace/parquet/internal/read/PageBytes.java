package io.millrace.parquet.internal.read;

import static io.millrace.parquet.internal.read.FormatException.require;

/** The unread part of a page. Its array has {@link Bytes#SLACK} after the end. */
final class PageBytes {
    final byte[] array;
    private final int end;
    private int at;

    PageBytes(byte[] array, int from, int to) {
        this.array = array;
        at = from;
        end = to;
    }

    int position() {
        return at;
    }

    int remaining() {
        return end - at;
    }

    /** Passes over some bytes, and returns where they start. */
    int take(long length) throws FormatException {
        require(length >= 0 && length <= end - at, "a page ends too soon");
        at += (int) length;
        return at - (int) length;
    }

    /** Passes over some bytes, and returns a view of them. */
    PageBytes split(int length) throws FormatException {
        return new PageBytes(array, take(length), at);
    }

    PageBytes duplicate() {
        return new PageBytes(array, at, end);
    }

    int readInt() throws FormatException {
        return Bytes.intAt(array, take(Integer.BYTES));
    }

    int readByte() throws FormatException {
        return array[take(1)] & 0xFF;
    }

    long readVarint() throws FormatException {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new FormatException("a number is too long");
    }

    long readZigzag() throws FormatException {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }

    /** Reads numbers of {@code width} bits each, from a bit of the array on. They must lie before the end. */
    void unpack(long firstBit, int width, long[] into, int from, int to) throws FormatException {
        require(firstBit + (long) width * (to - from) <= (long) end * Byte.SIZE, "a page ends too soon");
        int base = (int) (firstBit >>> 3);
        int bit = (int) firstBit & 7;
        if (width <= Long.SIZE - Byte.SIZE) {
            long mask = (1L << width) - 1;
            for (int i = from; i < to; i++, bit += width) {
                into[i] = Bytes.longAt(array, base + (bit >>> 3)) >>> (bit & 7) & mask;
            }
        } else {
            for (int i = from; i < to; i++, bit += width) {
                int first = base + (bit >>> 3);
                long ninthByte = (long) array[first + Long.BYTES] << 1 << (63 - (bit & 7));
                into[i] = (Bytes.longAt(array, first) >>> (bit & 7) | ninthByte) & -1L >>> -width;
            }
        }
    }
}
