package io.millrace.parquet.internal.read;

import java.util.Arrays;

/** The distinct values of a chunk, which its pages give by index. */
final class Dictionary {
    private final long[] values;
    private final byte[] bytes;

    /** It keeps nothing of the page's array. */
    Dictionary(PageBytes page, int count, Field field) throws FormatException {
        long leastBits =
                field.isSliced() && field.width() == 0 ? Integer.SIZE : Math.max(1, (long) field.width() * Byte.SIZE);
        FormatException.require(
                count >= 0 && count <= (long) page.remaining() * Byte.SIZE / leastBits, "a dictionary ends too soon");
        int length = page.remaining();
        bytes = field.isSliced()
                ? Arrays.copyOfRange(page.array, page.position(), page.position() + length + Bytes.SLACK)
                : Bytes.NONE;
        values = new long[count];
        PlainDecoder plain = new PlainDecoder(field.isSliced() ? new PageBytes(bytes, 0, length) : page, field);
        for (int at = 0; at < count; at += ParquetReader.BATCH_ROWS) {
            plain.read(values, at, Math.min(count, at + ParquetReader.BATCH_ROWS));
        }
    }

    Decoder decoder(PageBytes page) throws FormatException {
        RleDecoder indexes = new RleDecoder(page, page.readByte());
        return new Decoder() {
            @Override
            public void read(long[] into, int from, int to) throws FormatException {
                indexes.read(into, from, to);
                lookUp(into, from, to);
            }

            @Override
            public byte[] bytes() {
                return bytes;
            }
        };
    }

    private void lookUp(long[] indexes, int from, int to) throws FormatException {
        for (int i = from; i < to; i++) {
            int index = (int) indexes[i];
            if (index < 0 || index >= values.length) {
                throw new FormatException("an index lies outside its dictionary");
            }
            indexes[i] = values[index];
        }
    }
}
