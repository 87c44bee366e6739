package io.millrace.benchmarks.auction;

import io.millrace.benchmarks.rig.Checksum;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Takes a query's results. Each value is a number: an integer, milliseconds, an unscaled decimal, a double's bits,
 * {@link #NULL} or a {@linkplain #hash hash} of text. Each of an engine's threads has a table of its own.
 */
interface ResultTable {
    long NULL = Long.MIN_VALUE + 1;

    /** Takes so many results, from an array for each column. */
    void accept(long[][] columns, boolean[] isRetraction, int count);

    /** Hashes text in a buffer that has eight bytes to spare after it. */
    static long hash(UnsafeBuffer utf8, int from, int to) {
        long hash = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            int beyond = Math.max(0, at + Long.BYTES - to);
            hash = Checksum.next(hash, utf8.getLong(at, ByteOrder.LITTLE_ENDIAN) << (beyond * Byte.SIZE));
        }
        return hash;
    }
}
