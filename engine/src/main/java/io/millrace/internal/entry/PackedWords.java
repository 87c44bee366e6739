package io.millrace.internal.entry;

import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.state.memory.Memory;

/**
 * Packs an array of words into few bits each, and unpacks it. Each is stored as a number of <em>steps</em> above a base. Prices move
 * by ticks and sizes by lots, so a step is often more than 1, and only then is it stored.
 *
 * <pre>
 * | base (8) | has a step (1 bit), bits (7) | step (0 or 8) | numbers (this many bits each, lowest first, up to a whole byte) |
 * </pre>
 *
 * The bits are even up to 16, a multiple of 4 up to 32, and of 8 beyond, so that four, two or one of the numbers fill whole bytes of a
 * word. Whole words are read and written, so seven more bytes must follow a run.
 */
final class PackedWords {
    static final int HEADER_BYTES = Long.BYTES + 1;

    private static final int HAS_STEP = 0x80;
    /** A step is guessed from this many words, and with no more than these it is not worth its bytes. */
    private static final int SAMPLE = 16;

    /** This many runs in a row may keep a form without their own range being found, which might show that a narrower one will do. */
    private static final int MOST_REUSES = 15;

    /** The longer runs keep missing the last one's form, the more of them skip that test: at most this many at a time. */
    private static final int MOST_RUNS_AFTER_MISFIT = 15;

    private final long[] quotients;
    /** Whether the numbers to pack are the quotients, and not the words themselves. */
    private boolean packsQuotients;

    private long leastNumber;
    private long greatestNumber;
    private long least;
    private long step;
    private int bits;

    // For measureQuickly: how many more runs may keep the form, and how many more are not to try.
    private int reusesLeft;
    private int runsToSkip;
    private int misfitsInARow;

    // Also for it: how far the words move with each run, as ids do, or 0 unless the last two findings of that agree.
    private long drift;
    private long foundDrift;
    private long foundLeast;
    private int runsSinceFound;

    /** {@code capacity} is the most words in a run. */
    PackedWords(int capacity) {
        quotients = new long[capacity];
    }

    /** Finds the range and the step of some words, and returns the bytes that they will take. */
    int measure(long[] words, int count) {
        step = count > SAMPLE ? guessStep(words, count) : 1;
        packsQuotients = step > 1 && divide(words, count);
        if (packsQuotients) {
            least = words[0] + leastNumber * step;
        } else {
            step = 1;
            findRange(words, count);
            least = leastNumber;
        }
        bits = roundUp(Long.SIZE - Long.numberOfLeadingZeros(greatestNumber - leastNumber));
        reusesLeft = count > SAMPLE ? MOST_REUSES : 0;
        return runBytes(count);
    }

    /** As {@link #measure} for a run of one word, which is a header alone. */
    int measureOne(long word) {
        least = leastNumber = greatestNumber = word;
        step = 1;
        bits = 0;
        reusesLeft = 0;
        return HEADER_BYTES;
    }

    private int runBytes(int count) {
        return HEADER_BYTES + (step == 1 ? 0 : Long.BYTES) + (int) bytesOf(count, bits);
    }

    /**
     * As {@link #measure}, but it keeps the step and the bits of the last run if the words fit those, which takes a loop that the JIT can
     * vectorise. Its {@link #least} and {@link #greatest} are then only bounds.
     */
    int measureQuickly(long[] words, int count) {
        runsSinceFound++;
        if (reusesLeft == 0 || count <= SAMPLE || runsToSkip > 0) {
            runsToSkip = Math.max(0, runsToSkip - 1);
            return measureWithDrift(words, count);
        }
        reusesLeft--;
        if (fitsLastForm(words, count)) {
            misfitsInARow = 0;
            return runBytes(count);
        }
        runsToSkip = misfitsInARow;
        misfitsInARow = Math.min(MOST_RUNS_AFTER_MISFIT, misfitsInARow + 1);
        return measureWithDrift(words, count);
    }

    /** The drift is only a guess, so it may overflow. */
    private int measureWithDrift(long[] words, int count) {
        int bytes = measure(words, count);
        if (count > SAMPLE) {
            long found = (least - foundLeast) / runsSinceFound;
            drift = Math.abs(found - foundDrift) < Math.abs(found) / 4 ? found - found % step : 0;
            foundDrift = found;
        }
        foundLeast = least;
        runsSinceFound = 0;
        return bytes;
    }

    /** All of this is modulo 2^64, as reading is, so nothing can overflow. */
    private boolean fitsLastForm(long[] words, int count) {
        if (bits + Long.numberOfTrailingZeros(step) >= Long.SIZE) {
            return false;
        }
        long most = (1L << bits) - 1;
        // The range that the bits have to spare goes half below the last run's words, and half above.
        least += drift - ((most - (greatestNumber - leastNumber)) >>> 1) * step;
        leastNumber = 0;
        greatestNumber = most;
        packsQuotients = step > 1;
        if (!packsQuotients) {
            leastNumber = least;
            greatestNumber = least + most;
            return (WordBounds.anyBitsAbove(words, count, least) & ~most) == 0;
        }
        countSteps(words, count);
        return (WordBounds.anyBits(quotients, 0, count) & ~most) == 0;
    }

    /** It divides as {@link #divide} does. What is left over of the factors of two is rotated to the top, and so is too great. */
    private void countSteps(long[] words, int count) {
        int twos = Long.numberOfTrailingZeros(step);
        long inverse = inverseOf(step >> twos);
        long base = least;
        long[] into = quotients;
        for (int i = 0; i < count; i++) {
            into[i] = Long.rotateRight((words[i] - base) * inverse, twos);
        }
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
     * Finds each word's distance from the first in steps, and returns whether all are whole. It divides by shifting out the step's factors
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
        leastNumber = count == 0 ? 0 : WordBounds.least(words, 0, count);
        greatestNumber = count == 0 ? 0 : WordBounds.greatest(words, 0, count);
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
            pack(packsQuotients ? quotients : words, count, leastNumber, bits, at);
        }
        return at + bytesOf(count, bits);
    }

    private static void pack(long[] numbers, int count, long base, int bits, long address) {
        long at = address;
        int i = 0;
        // On Java 17, to multiply is quicker than to shift by a number that is not constant.
        long shift = 1L << bits;
        if (bits <= 16) {
            long bases = base + (base + (base + base * shift) * shift) * shift;
            for (; i < count - 3; i += 4, at += bits >> 1) {
                long upper = numbers[i + 2] + numbers[i + 3] * shift;
                Memory.putLong(at, numbers[i] + (numbers[i + 1] + upper * shift) * shift - bases);
            }
        } else if (bits <= 32) {
            long bases = base + base * shift;
            for (; i < count - 1; i += 2, at += bits >> 2) {
                Memory.putLong(at, numbers[i] + numbers[i + 1] * shift - bases);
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

    /** Whether a run is a header alone, so that all its words are the base. */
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
        spread(numbersOf(run), bits, first, count, words);
        scale(words, count, -1L >>> (Long.SIZE - bits), hasStep(run) ? Memory.getLong(run + HEADER_BYTES) : 1, base);
    }

    /** Puts each number in the lowest bits of a word, whose other bits may be anything. */
    private static void spread(long numbers, int bits, int first, int count, long[] words) {
        long at = numbers + (((long) first * bits) >>> 3);
        int i = 0;
        if (first % 4 == 0 && bits <= 16) {
            for (; i < count - 3; i += 4, at += bits >> 1) {
                long four = Memory.getLong(at);
                words[i] = four;
                words[i + 1] = four >>>= bits;
                words[i + 2] = four >>>= bits;
                words[i + 3] = four >>> bits;
            }
        } else if (first % 2 == 0 && bits > 16 && bits <= 32) {
            for (; i < count - 1; i += 2, at += bits >> 2) {
                long two = Memory.getLong(at);
                words[i] = two;
                words[i + 1] = two >>> bits;
            }
        }
        for (long bit = (long) (first + i) * bits; i < count; i++, bit += bits) {
            words[i] = Memory.getLong(numbers + (bit >>> 3)) >>> (bit & 7);
        }
    }

    /** This is a loop of its own so that the JIT can vectorise it. */
    private static void scale(long[] words, int count, long mask, long step, long base) {
        for (int i = 0; i < count; i++) {
            words[i] = base + (words[i] & mask) * step;
        }
    }
}
