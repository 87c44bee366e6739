package io.millrace.internal.entry;

import io.millrace.internal.state.Memory;

/**
 * Owns the form of a run of words, and is a flyweight that writes one. Each is stored as a number of <em>steps</em> above the least.
 * Prices move by ticks and sizes by lots, so a step is often more than 1, and only then is it stored.
 *
 * <pre>
 * | least (8) | has a step (1 bit), bits (7) | step (0 or 8) | numbers (so many bits each, lowest first, up to a whole byte) |
 * </pre>
 *
 * The bits are even up to 16, a multiple of 4 up to 32, and of 8 beyond, so that four, two or one of the numbers fill whole bytes of a
 * word. Whole words are read and written, so seven more bytes must follow a run.
 */
final class PackedWords {
    static final int HEADER_BYTES = Long.BYTES + 1;

    private static final int HAS_STEP = 0x80;
    /** A step is guessed from so many words, and with no more than these it is not worth its bytes. */
    private static final int SAMPLE = 16;

    private final long[] quotients;
    private long leastNumber;
    private long greatestNumber;
    private long least;
    private long step;
    private int bits;

    /** Takes the most words in a run. */
    PackedWords(int capacity) {
        quotients = new long[capacity];
    }

    /** Finds the range and the step of some words, and returns the bytes that they will take. */
    int measure(long[] words, int count) {
        step = count > SAMPLE ? guessStep(words, count) : 1;
        if (step > 1 && divide(words, count)) {
            least = words[0] + leastNumber * step;
        } else {
            step = 1;
            findRange(words, count);
            least = leastNumber;
        }
        bits = roundUp(Long.SIZE - Long.numberOfLeadingZeros(greatestNumber - leastNumber));
        return HEADER_BYTES + (step == 1 ? 0 : Long.BYTES) + (int) bytesOf(count, bits);
    }

    /** The greatest common divisor of the differences in a sample; 1 if they are all equal, or one is too great to be of use. */
    private static long guessStep(long[] words, int count) {
        long divisor = 0;
        for (int i = count - 1; i > 0 && divisor != 1; i -= count / SAMPLE) {
            long rest = Math.abs(words[i] - words[0]);
            if (rest < 0) {
                return 1;
            }
            // Euclid's method.
            while (divisor != 0) {
                long remainder = rest % divisor;
                rest = divisor;
                divisor = remainder;
            }
            divisor = rest;
        }
        return Math.max(1, divisor);
    }

    /**
     * Finds each word's distance from the first in steps, and says whether all are whole. It divides by shifting out the step's factors
     * of two and multiplying by the inverse of the rest. That is exact for a multiple, and gives a number too great for anything else.
     */
    private boolean divide(long[] words, int count) {
        int twos = Long.numberOfTrailingZeros(step);
        long inverse = inverseOf(step >> twos);
        long first = words[0];
        long[] into = quotients;
        long differences = 0;
        long low = 0;
        long high = 0;
        for (int i = 0; i < count; i++) {
            long difference = words[i] - first;
            differences |= difference;
            long quotient = (difference >> twos) * inverse;
            into[i] = quotient;
            if (quotient < low) {
                low = quotient;
            }
            if (quotient > high) {
                high = quotient;
            }
        }
        leastNumber = low;
        greatestNumber = high;
        return Long.numberOfTrailingZeros(differences) >= twos
                && leastNumber >= (Long.MIN_VALUE / 2) / step
                && greatestNumber <= (Long.MAX_VALUE / 2) / step
                && first + leastNumber * step <= first
                && first + greatestNumber * step >= first;
    }

    /** Modulo 2^64. An odd number is its own inverse in three bits, and each round of Newton's method doubles those. */
    private static long inverseOf(long odd) {
        long inverse = odd;
        for (int rightBits = 3; rightBits < Long.SIZE; rightBits *= 2) {
            inverse *= 2 - odd * inverse;
        }
        return inverse;
    }

    private void findRange(long[] words, int count) {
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
        leastNumber = low;
        greatestNumber = high;
    }

    private static int roundUp(int bits) {
        int unit = bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
        return (bits + unit - 1) & -unit;
    }

    private static long bytesOf(long count, int bits) {
        return (count * bits + Byte.SIZE - 1) >>> 3;
    }

    long least() {
        return least;
    }

    long greatest() {
        return least + (greatestNumber - leastNumber) * step;
    }

    /** Writes the words that were measured, and returns the address after them. */
    long write(long[] words, int count, long address) {
        Memory.putLong(address, least);
        Memory.putByte(address + Long.BYTES, (byte) (step == 1 ? bits : bits | HAS_STEP));
        long at = address + HEADER_BYTES;
        if (step != 1) {
            Memory.putLong(at, step);
            at += Long.BYTES;
        }
        if (bits != 0) {
            pack(step == 1 ? words : quotients, count, leastNumber, bits, at);
        }
        return at + bytesOf(count, bits);
    }

    private static void pack(long[] numbers, int count, long base, int bits, long address) {
        long at = address;
        int i = 0;
        if (bits <= 16) {
            long bases = base + (base << bits) + (base << (2 * bits)) + (base << (3 * bits));
            for (; i < count - 3; i += 4, at += bits >> 1) {
                long upper = numbers[i + 2] + (numbers[i + 3] << bits);
                Memory.putLong(at, numbers[i] + ((numbers[i + 1] + (upper << bits)) << bits) - bases);
            }
        } else if (bits <= 32) {
            long bases = base + (base << bits);
            for (; i < count - 1; i += 2, at += bits >> 2) {
                Memory.putLong(at, numbers[i] + (numbers[i + 1] << bits) - bases);
            }
        } else {
            for (; i < count; i++, at += bits >> 3) {
                Memory.putLong(at, numbers[i] - base);
            }
        }
        if (i < count) {
            long rest = 0;
            for (int last = count - 1; last >= i; last--) {
                rest = (rest << bits) + numbers[last] - base;
            }
            Memory.putLong(at, rest);
        }
    }

    /** The address after the run at an address, or -1 if it is malformed or would pass a limit. */
    static long end(long run, int count, long limit) {
        if (run + HEADER_BYTES > limit) {
            return -1;
        }
        int bits = bitsOf(run);
        long end = numbersOf(run) + bytesOf(count, bits);
        return bits > Long.SIZE || bits != roundUp(bits) || end > limit ? -1 : end;
    }

    /** Whether a run is a header alone, so that all its words are the least. */
    static boolean isConstant(long run) {
        return Memory.getByte(run + Long.BYTES) == 0;
    }

    static long leastOf(long run) {
        return Memory.getLong(run);
    }

    private static int bitsOf(long run) {
        return Memory.getByte(run + Long.BYTES) & (HAS_STEP - 1);
    }

    private static boolean hasStep(long run) {
        return (Memory.getByte(run + Long.BYTES) & HAS_STEP) != 0;
    }

    private static long numbersOf(long run) {
        return run + HEADER_BYTES + (hasStep(run) ? Long.BYTES : 0);
    }

    /** Reads some of a run's words to the start of an array. */
    static void read(long run, int first, int count, long[] words) {
        long base = leastOf(run);
        int bits = bitsOf(run);
        if (bits == 0) {
            for (int i = 0; i < count; i++) {
                words[i] = base;
            }
            return;
        }
        long step = hasStep(run) ? Memory.getLong(run + HEADER_BYTES) : 1;
        long mask = -1L >>> (Long.SIZE - bits);
        long numbers = numbersOf(run);
        long at = numbers + (((long) first * bits) >>> 3);
        int i = 0;
        if (first % 4 == 0 && bits <= 16) {
            for (; i < count - 3; i += 4, at += bits >> 1) {
                long four = Memory.getLong(at);
                words[i] = base + (four & mask) * step;
                words[i + 1] = base + ((four >>>= bits) & mask) * step;
                words[i + 2] = base + ((four >>>= bits) & mask) * step;
                words[i + 3] = base + ((four >>> bits) & mask) * step;
            }
        } else if (first % 2 == 0 && bits > 16 && bits <= 32) {
            for (; i < count - 1; i += 2, at += bits >> 2) {
                long two = Memory.getLong(at);
                words[i] = base + (two & mask) * step;
                words[i + 1] = base + ((two >>> bits) & mask) * step;
            }
        }
        for (long bit = (long) (first + i) * bits; i < count; i++, bit += bits) {
            words[i] = base + ((Memory.getLong(numbers + (bit >>> 3)) >>> (bit & 7)) & mask) * step;
        }
    }
}
