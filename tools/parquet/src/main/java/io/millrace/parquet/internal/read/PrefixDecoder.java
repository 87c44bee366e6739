package io.millrace.parquet.internal.read;

/** {@code DELTA_BYTE_ARRAY}: each array is the start of the one before, and a suffix. It keeps {@link Bytes#LONGEST_KEPT} bytes of each. */
final class PrefixDecoder implements Decoder {
    private final int fixedWidth;
    private final DeltaDecoder prefixLengths;
    private final DeltaLengthDecoder suffixes;
    private final long[] prefixes = new long[ParquetReader.BATCH_ROWS];
    private byte[] joined = Bytes.NONE;
    private long previous;
    private long previousLength;

    /** @param fixedWidth the length that each array must have, or 0 for any */
    PrefixDecoder(PageBytes page, int fixedWidth) throws FormatException {
        this.fixedWidth = fixedWidth;
        prefixLengths = DeltaDecoder.ofLengths(page);
        suffixes = new DeltaLengthDecoder(page);
    }

    @Override
    public void read(long[] into, int from, int to) throws FormatException {
        prefixLengths.read(prefixes, from, to);
        suffixes.read(into, from, to);
        int at = 0;
        for (int i = from; i < to; i++) {
            long length = prefixes[i] + Bytes.length(into[i]);
            FormatException.require(
                    prefixes[i] >= 0 && prefixes[i] <= previousLength && (fixedWidth == 0 || length == fixedWidth),
                    "a value has a wrong length");
            int kept = (int) Math.min(length, Bytes.LONGEST_KEPT);
            int shared = (int) Math.min(prefixes[i], kept);
            joined = Bytes.withRoom(joined, at + kept);
            System.arraycopy(joined, Bytes.start(previous), joined, at, shared);
            System.arraycopy(suffixes.bytes(), Bytes.start(into[i]), joined, at + shared, kept - shared);
            previous = Bytes.slice(at, at + kept);
            previousLength = length;
            into[i] = previous;
            at += kept;
        }
    }

    @Override
    public byte[] bytes() {
        return joined;
    }
}
