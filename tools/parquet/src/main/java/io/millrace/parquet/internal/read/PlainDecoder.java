package io.millrace.parquet.internal.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Values that lie one after another. */
final class PlainDecoder implements Decoder {
    private final PageBytes page;
    private final Field field;
    private long truthsRead;

    PlainDecoder(PageBytes page, Field field) {
        this.page = page;
        this.field = field;
    }

    /** For {@code BYTE_STREAM_SPLIT}, which stores the first bytes of all values, then their second bytes, and so on. */
    static PlainDecoder ofStreams(PageBytes page, Field field) throws FormatException {
        int width = field.width();
        int length = page.remaining();
        FormatException.require(width > 0 && length % width == 0, "a page has a part of a value");
        int count = length / width;
        byte[] joined = new byte[length + Bytes.SLACK];
        for (int stream = 0; stream < width && count > 0; stream++) {
            int start = page.take(count);
            for (int i = 0; i < count; i++) {
                joined[i * width + stream] = page.array[start + i];
            }
        }
        return new PlainDecoder(new PageBytes(joined, 0, length), field);
    }

    @Override
    public void read(long[] into, int from, int to) throws FormatException {
        int start = page.take((long) (to - from) * field.width());
        switch (field.physical()) {
            case BOOLEAN -> {
                page.unpack((long) start * Byte.SIZE + truthsRead, 1, into, from, to);
                truthsRead += to - from;
            }
            case INT64, DOUBLE ->
                ByteBuffer.wrap(page.array, start, (to - from) * Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asLongBuffer()
                        .get(into, from, to - from);
            case INT32 -> readInts(start, into, from, to);
            case FLOAT -> {
                readInts(start, into, from, to);
                ShortFloats.widenSingles(into, from, to);
            }
            case INT96, FIXED_LEN_BYTE_ARRAY -> sliceFixed(start, into, from, to);
            case BYTE_ARRAY -> sliceArrays(into, from, to);
        }
    }

    private void readInts(int start, long[] into, int from, int to) {
        for (int i = from, at = start; i < to; i++, at += Integer.BYTES) {
            into[i] = Bytes.intAt(page.array, at);
        }
    }

    private void sliceFixed(int start, long[] into, int from, int to) {
        int width = field.width();
        for (int i = from, at = start; i < to; i++, at += width) {
            into[i] = Bytes.slice(at, at + width);
        }
    }

    private void sliceArrays(long[] into, int from, int to) throws FormatException {
        for (int i = from; i < to; i++) {
            into[i] = Bytes.slice(page.take(page.readInt()), page.position());
        }
    }

    @Override
    public byte[] bytes() {
        return page.array;
    }
}
