package io.millrace.parquet.internal.read;

/** {@code DELTA_LENGTH_BYTE_ARRAY}: the lengths of all arrays, and then their bytes. */
final class DeltaLengthDecoder implements Decoder {
    private final PageBytes page;
    private final DeltaDecoder lengths;

    DeltaLengthDecoder(PageBytes page) throws FormatException {
        this.page = page;
        lengths = DeltaDecoder.ofLengths(page);
    }

    @Override
    public void read(long[] into, int from, int to) throws FormatException {
        lengths.read(into, from, to);
        for (int i = from; i < to; i++) {
            into[i] = Bytes.slice(page.take(into[i]), page.position());
        }
    }

    @Override
    public byte[] bytes() {
        return page.array;
    }
}
