package io.millrace.parquet.internal.read;

import java.util.Arrays;

/** Parquet's hybrid of repeated and bit-packed runs, which holds dictionary indexes, truths, and which rows are null. */
final class RleDecoder implements Decoder {
    private final PageBytes page;
    private final int width;
    private long leftInRun;
    private boolean isPacked;
    private long repeated;
    private long bit;

    RleDecoder(PageBytes page, int width) throws FormatException {
        FormatException.require(width <= Integer.SIZE, "a width in bits is too great");
        this.page = page;
        this.width = width;
    }

    /** Passes over some values if they are one run of ones, as where no row is null. */
    boolean skipOnes(int count) throws FormatException {
        if (leftInRun == 0) {
            nextRun();
        }
        boolean areOnes = !isPacked && repeated == 1 && leftInRun >= count;
        leftInRun -= areOnes ? count : 0;
        return areOnes;
    }

    @Override
    public void read(long[] into, int from, int to) throws FormatException {
        for (int at = from; at < to; ) {
            if (leftInRun == 0) {
                nextRun();
            }
            int count = (int) Math.min(leftInRun, to - at);
            if (isPacked) {
                page.unpack(bit, width, into, at, at + count);
                bit += (long) count * width;
            } else {
                Arrays.fill(into, at, at + count, repeated);
            }
            leftInRun -= count;
            at += count;
        }
    }

    private void nextRun() throws FormatException {
        long header = page.readVarint();
        FormatException.require(header >>> Integer.SIZE == 0, "a run is too long");
        isPacked = (header & 1) != 0;
        if (isPacked) {
            leftInRun = (header >>> 1) * Byte.SIZE;
            // Some writers leave out the padding of the last run.
            bit = (long) page.take(Math.min((header >>> 1) * width, page.remaining())) * Byte.SIZE;
        } else {
            leftInRun = header >>> 1;
            int length = (width + 7) / Byte.SIZE;
            repeated = Bytes.longAt(page.array, page.take(length)) & ((1L << (length * Byte.SIZE)) - 1);
            FormatException.require(repeated >>> width == 0, "a value is wider than its run allows");
        }
    }
}
