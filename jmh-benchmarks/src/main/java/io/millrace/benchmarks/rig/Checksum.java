package io.millrace.benchmarks.rig;

import java.io.Serializable;

/**
 * Sums a hash of each result, so the order of results does not matter, while that of a result's fields does. The
 * checksums of two parts of an output add up to that of the whole. One thread at a time may use it.
 */
public final class Checksum implements Serializable {
    private static final long serialVersionUID = 1;
    private static final long EMPTY_HASH = 0x6A09_E667_F3BC_C909L;
    private static final long ODD_FACTOR = 0xD6E8_FEB8_6659_FD93L;

    private long hash = EMPTY_HASH;
    private long sum;

    /** Takes the next field of the result in hand. Each step is one to one, so a single wrong field always shows. */
    public Checksum field(long value) {
        hash = next(hash, value);
        return this;
    }

    /** One step of a result's hash. */
    public static long next(long soFar, long value) {
        return Long.rotateLeft((soFar ^ value) * ODD_FACTOR, 29);
    }

    /** Takes so many whole results, from an array for each field. It overwrites the first array. */
    public void addResults(long[][] fields, int count) {
        long[] hashes = fields[0];
        for (int i = 0; i < count; i++) {
            hashes[i] = next(EMPTY_HASH, hashes[i]);
        }
        for (int field = 1; field < fields.length; field++) {
            long[] values = fields[field];
            for (int i = 0; i < count; i++) {
                hashes[i] = next(hashes[i], values[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            sum += Bits.mix(hashes[i]);
        }
    }

    public void endResult() {
        sum += Bits.mix(hash);
        hash = EMPTY_HASH;
    }

    public long value() {
        return sum;
    }
}
