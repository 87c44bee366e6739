package io.millrace.benchmarks.rig;

/** The one mixing function behind the generator and the checksum. */
public final class Bits {
    private Bits() {}

    /** SplitMix64's finaliser: one to one, and every input bit reaches every output bit. */
    public static long mix(long value) {
        long bits = (value ^ (value >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D0_49BB_1331_11EBL;
        return bits ^ (bits >>> 31);
    }
}
