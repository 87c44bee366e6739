package io.millrace.internal.entry;

import io.millrace.internal.state.Memory;

/**
 * Owns the form of a run of words, and is a flyweight that writes one. Each is stored as its distance above the least, in
 * as many little-endian bytes as the greatest distance needs, which may be none.
 *
 * <pre>
 * | least (8) | width (1) | distances (width each) |
 * </pre>
 *
 * Whole words are read and written, so seven more bytes must follow a run.
 */
final class PackedWords {
    static final int HEADER_BYTES = Long.BYTES + 1;

    private long least;
    private long greatest;
    private int width;

    /** Finds the range of some words, and returns the bytes that they will take. */
    int measure(long[] words, int count) {
        long low = count == 0 ? 0 : words[0];
        long high = low;
        for (int i = 1; i < count; i++) {
            long word = words[i];
            if (word < low) {
                low = word;
            }
            if (word > high) {
                high = word;
            }
        }
        least = low;
        greatest = high;
        width = (Long.SIZE + Byte.SIZE - 1 - Long.numberOfLeadingZeros(high - low)) / Byte.SIZE;
        return HEADER_BYTES + count * width;
    }

    long least() {
        return least;
    }

    long greatest() {
        return greatest;
    }

    /** Writes the words that were measured, and returns the address after them. */
    long write(long[] words, int count, long address) {
        Memory.putLong(address, least);
        Memory.putByte(address + Long.BYTES, (byte) width);
        long base = least;
        long step = width;
        long at = address + HEADER_BYTES;
        if (step != 0) {
            for (int i = 0; i < count; i++, at += step) {
                Memory.putLong(at, words[i] - base);
            }
        }
        return at;
    }

    /** The address after the run at an address, or -1 if it is malformed or would pass a limit. */
    static long end(long run, int count, long limit) {
        if (run + HEADER_BYTES > limit) {
            return -1;
        }
        int width = Memory.getByte(run + Long.BYTES);
        long end = run + HEADER_BYTES + (long) count * width;
        return width < 0 || width > Long.BYTES || end > limit ? -1 : end;
    }

    /** Reads some of a run's words to the start of an array. */
    static void read(long run, int first, int count, long[] words) {
        long base = Memory.getLong(run);
        long step = Memory.getByte(run + Long.BYTES);
        long mask = step == Long.BYTES ? -1 : (1L << (step * Byte.SIZE)) - 1;
        long at = run + HEADER_BYTES + first * step;
        for (int i = 0; i < count; i++, at += step) {
            words[i] = base + (Memory.getLong(at) & mask);
        }
    }
}
