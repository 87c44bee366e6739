package io.millrace.parquet.internal.read;

import static io.millrace.parquet.internal.read.FormatException.require;

/** {@code DELTA_BINARY_PACKED}: a first integer, and then blocks of differences, each packed in miniblocks of their own widths. */
final class DeltaDecoder implements Decoder {
    private final PageBytes page;
    private final boolean isInt32;
    private final int miniblocks;
    private final int miniblockValues;
    private long left;
    private boolean isAtFirst = true;
    private long last;
    private long leastDelta;
    private int nextWidthAt;
    private int miniblocksLeft;
    private int leftInMiniblock;
    private int width;
    private long bit;

    DeltaDecoder(PageBytes page, boolean isInt32) throws FormatException {
        this.page = page;
        this.isInt32 = isInt32;
        long blockValues = page.readVarint();
        long parts = page.readVarint();
        require(
                parts > 0
                        && parts <= blockValues
                        && blockValues <= Integer.MAX_VALUE
                        && blockValues % (parts * Byte.SIZE) == 0,
                "a block of differences has a wrong size");
        miniblocks = (int) parts;
        miniblockValues = (int) (blockValues / parts);
        left = page.readVarint();
        last = page.readZigzag();
    }

    /** Decodes the lengths at the start of a page, and moves the page on to what follows them. */
    static DeltaDecoder ofLengths(PageBytes page) throws FormatException {
        DeltaDecoder lengths = new DeltaDecoder(page.duplicate(), true);
        DeltaDecoder skipped = new DeltaDecoder(page, true);
        for (long deltas = skipped.left - 1; deltas > 0; deltas -= skipped.miniblockValues) {
            skipped.nextMiniblock();
        }
        return lengths;
    }

    @Override
    public void read(long[] into, int from, int to) throws FormatException {
        require(to - from <= left, "a page ends too soon");
        left -= to - from;
        int at = from;
        if (isAtFirst && at < to) {
            isAtFirst = false;
            into[at++] = last;
        }
        while (at < to) {
            if (leftInMiniblock == 0) {
                nextMiniblock();
            }
            int count = Math.min(leftInMiniblock, to - at);
            page.unpack(bit, width, into, at, at + count);
            addUp(into, at, at + count);
            bit += (long) count * width;
            leftInMiniblock -= count;
            at += count;
        }
        for (int i = from; isInt32 && i < to; i++) {
            into[i] = (int) into[i];
        }
    }

    private void addUp(long[] deltas, int from, int to) {
        long value = last;
        for (int i = from; i < to; i++) {
            value += leastDelta + deltas[i];
            deltas[i] = value;
        }
        last = value;
    }

    private void nextMiniblock() throws FormatException {
        if (miniblocksLeft == 0) {
            leastDelta = page.readZigzag();
            nextWidthAt = page.take(miniblocks);
            miniblocksLeft = miniblocks;
        }
        miniblocksLeft--;
        width = page.array[nextWidthAt++] & 0xFF;
        require(width <= Long.SIZE, "a width in bits is too great");
        leftInMiniblock = miniblockValues;
        bit = (long) page.take(Math.min((long) miniblockValues * width / Byte.SIZE, page.remaining())) * Byte.SIZE;
    }
}
