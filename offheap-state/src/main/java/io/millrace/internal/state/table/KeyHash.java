package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Memory;
import java.util.BitSet;

/**
 * The hash of a key, and the key group and worker that follow from it. Stored state is filed by group, so a change to
 * any result here needs a new {@link #VERSION}.
 *
 * <p>Each word is mixed into the state by a 128-bit multiply whose halves are folded together. One factor is always a
 * constant, so no word can zero the product and so wipe out the others. The hash is not keyed, and is no defence against
 * keys made to collide.
 */
public final class KeyHash {
    public static final int VERSION = 1;

    /** The number of key groups, and so the most workers that can share a keyed operator. */
    public static final int GROUPS = 1024;

    private static final int GROUP_BITS = Integer.numberOfTrailingZeros(GROUPS);

    // The fractions of pi, the golden ratio and the root of 3: odd, with well-spread bits.
    private static final long SEED = 0x243F6A8885A308D3L;
    private static final long WORD_FACTOR = 0x9E3779B97F4A7C15L;
    private static final long FINAL_FACTOR = 0xBB67AE8584CAA73BL;

    private KeyHash() {}

    /** Hashes a key of whole words, which may be none. */
    public static long of(long keyAddress, int keyBytes) {
        long state = SEED;
        int offset = 0;
        // Keys are short, and straight code spares them the set-up of an unrolled loop.
        if (keyBytes >= 2 * Long.BYTES) {
            state = absorb(absorb(state, keyAddress), keyAddress + Long.BYTES);
            offset = 2 * Long.BYTES;
        }
        if (offset < keyBytes) {
            state = absorb(state, keyAddress + offset);
            for (offset += Long.BYTES; offset < keyBytes; offset += Long.BYTES) {
                state = absorb(state, keyAddress + offset);
            }
        }
        return fold(state, FINAL_FACTOR);
    }

    /** The same hash, of a key of one word. */
    public static long ofWord(long word) {
        return fold(fold(SEED ^ word, WORD_FACTOR), FINAL_FACTOR);
    }

    /** A hash's key group, from 0 to {@link #GROUPS} - 1. */
    public static int group(long hash) {
        return (int) (hash >>> (Long.SIZE - GROUP_BITS));
    }

    /** The worker, from 0 to {@code workers} - 1, that owns a hash's group. Each owns one even range of groups. */
    public static int owner(long hash, int workers) {
        return (group(hash) * workers) >>> GROUP_BITS;
    }

    /** The groups for which {@link #owner} gives this worker. */
    public static BitSet groupsOf(int worker, int workers) {
        if (worker < 0 || worker >= workers || workers > GROUPS) {
            throw new IllegalArgumentException("There is no worker " + worker + " of " + workers);
        }
        BitSet groups = new BitSet(GROUPS);
        groups.set((worker * GROUPS + workers - 1) / workers, ((worker + 1) * GROUPS + workers - 1) / workers);
        return groups;
    }

    private static long absorb(long state, long wordAddress) {
        return fold(state ^ Memory.getLong(wordAddress), WORD_FACTOR);
    }

    private static long fold(long value, long factor) {
        return Math.multiplyHigh(value, factor) ^ (value * factor);
    }
}
