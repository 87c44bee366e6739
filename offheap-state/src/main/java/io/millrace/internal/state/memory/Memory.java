package io.millrace.internal.state.memory;

import java.util.Objects;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/**
 * Reads and writes native memory by address, through Agrona. An address comes from a table, a {@link NativeBuffer} or
 * the journal, and its owner says how long it is good. Nothing is checked unless the {@link MemoryCheck} is on, so every
 * method here must pass its whole range to that check before it touches memory.
 */
public final class Memory {
    private static final boolean CHECKED = MemoryCheck.ENABLED;

    private static final long ARRAY_BASE = UnsafeApi.arrayBaseOffset(byte[].class);

    private static final long WORDS_BASE = UnsafeApi.arrayBaseOffset(long[].class);
    private static final long DOUBLES_BASE = UnsafeApi.arrayBaseOffset(double[].class);
    private static final int BLOCK_BYTES = 4 * Long.BYTES;

    private Memory() {}

    public static long getLong(long address) {
        if (CHECKED) {
            MemoryCheck.access(address, Long.BYTES);
        }
        return UnsafeApi.getLong(address);
    }

    public static void putLong(long address, long value) {
        if (CHECKED) {
            MemoryCheck.access(address, Long.BYTES);
        }
        UnsafeApi.putLong(address, value);
    }

    public static int getInt(long address) {
        if (CHECKED) {
            MemoryCheck.access(address, Integer.BYTES);
        }
        return UnsafeApi.getInt(address);
    }

    public static void putInt(long address, int value) {
        if (CHECKED) {
            MemoryCheck.access(address, Integer.BYTES);
        }
        UnsafeApi.putInt(address, value);
    }

    public static byte getByte(long address) {
        if (CHECKED) {
            MemoryCheck.access(address, Byte.BYTES);
        }
        return UnsafeApi.getByte(address);
    }

    public static void putByte(long address, byte value) {
        if (CHECKED) {
            MemoryCheck.access(address, Byte.BYTES);
        }
        UnsafeApi.putByte(address, value);
    }

    public static double getDouble(long address) {
        if (CHECKED) {
            MemoryCheck.access(address, Double.BYTES);
        }
        return UnsafeApi.getDouble(address);
    }

    public static void putDouble(long address, double value) {
        if (CHECKED) {
            MemoryCheck.access(address, Double.BYTES);
        }
        UnsafeApi.putDouble(address, value);
    }

    /**
     * Reads a word of an array at an index that the caller knows to be in it. It is for loops that pick from several arrays, where
     * each array's own check would take a register.
     */
    public static long wordAt(long[] words, long index) {
        return CHECKED ? words[Math.toIntExact(index)] : UnsafeApi.getLong(words, WORDS_BASE + index * Long.BYTES);
    }

    /**
     * Reads the last bytes before an index of an array, which the caller knows to be in it, as the low bytes of a word whose others are
     * zero. Their count is taken modulo 8, from 1. It takes one load, of the word that ends with them, which at worst begins in the
     * array's own header.
     */
    public static long bytesBefore(byte[] array, long end, long count) {
        if (CHECKED) {
            int bytes = (int) ((count - 1) & 7) + 1;
            MemoryCheck.access(array, Math.toIntExact(end - bytes), bytes);
        }
        return UnsafeApi.getLong(array, ARRAY_BASE - Long.BYTES + end) >>> (count * -Byte.SIZE);
    }

    /**
     * Writes a word at an index of an array, where the caller knows it to fit. It is for loops that are short of registers, as
     * {@link #wordAt} is.
     */
    public static void putWord(byte[] array, int index, long word) {
        if (CHECKED) {
            MemoryCheck.access(array, index, Long.BYTES);
        }
        UnsafeApi.putLong(array, ARRAY_BASE + index, word);
    }

    /**
     * Reads a byte of each cache line's length in a range, so that the lines are fetched together. The caller must keep the sum that it
     * returns, or the JIT drops the loads.
     */
    public static long touch(long address, int bytes) {
        long sum = 0;
        for (int offset = 0; offset < bytes; offset += BitUtil.CACHE_LINE_LENGTH) {
            sum += getByte(address + offset);
        }
        return sum;
    }

    /** Copies any length; the two ranges may overlap. */
    public static void copy(long from, long to, long bytes) {
        if (CHECKED) {
            MemoryCheck.access(from, bytes);
            MemoryCheck.access(to, bytes);
        }
        UnsafeApi.copyMemory(from, to, bytes);
    }

    public static void copy(byte[] from, int offset, long to, int bytes) {
        if (CHECKED) {
            MemoryCheck.access(from, offset, bytes);
            MemoryCheck.access(to, bytes);
        }
        UnsafeApi.copyMemory(from, ARRAY_BASE + offset, null, to, bytes);
    }

    /** Gives a range of doubles the bits of the words at their indexes. */
    public static void copyBits(long[] words, double[] into, int from, int to) {
        long offset = (long) Objects.checkFromToIndex(from, to, Math.min(words.length, into.length)) * Long.BYTES;
        UnsafeApi.copyMemory(words, WORDS_BASE + offset, into, DOUBLES_BASE + offset, (long) (to - from) * Long.BYTES);
    }

    /** The reverse. */
    public static void copyBits(double[] doubles, long[] into, int from, int to) {
        long offset = (long) Objects.checkFromToIndex(from, to, Math.min(doubles.length, into.length)) * Long.BYTES;
        UnsafeApi.copyMemory(
                doubles, DOUBLES_BASE + offset, into, WORDS_BASE + offset, (long) (to - from) * Long.BYTES);
    }

    /** Copies this many words of an array. */
    public static void copy(long[] from, int offset, long to, int words) {
        Objects.checkFromIndexSize(offset, words, from.length);
        if (words == 1) {
            putLong(to, from[offset]);
            return;
        }
        if (CHECKED) {
            MemoryCheck.access(to, (long) words * Long.BYTES);
        }
        UnsafeApi.copyMemory(from, WORDS_BASE + (long) offset * Long.BYTES, null, to, (long) words * Long.BYTES);
    }

    public static void copy(long from, byte[] to, int offset, int bytes) {
        if (CHECKED) {
            MemoryCheck.access(from, bytes);
            MemoryCheck.access(to, offset, bytes);
        }
        UnsafeApi.copyMemory(null, from, to, ARRAY_BASE + offset, bytes);
    }

    /**
     * Copies a few whole words between ranges that do not overlap, without the cost of a call into the JVM. Nor is it a
     * loop that the JIT would unroll, whose set-up costs more than a few words do: the last step overlaps the one before.
     */
    public static void copyWords(long from, long to, int bytes) {
        if (CHECKED) {
            MemoryCheck.accessWords(from, bytes);
            MemoryCheck.accessWords(to, bytes);
        }
        if (bytes >= BLOCK_BYTES) {
            // Where the length is a constant, up to four blocks thus become straight code.
            if (bytes > BLOCK_BYTES) {
                copyBlock(from, to);
            }
            if (bytes > 2 * BLOCK_BYTES) {
                copyBlock(from + BLOCK_BYTES, to + BLOCK_BYTES);
            }
            if (bytes > 3 * BLOCK_BYTES) {
                long at = 2L * BLOCK_BYTES;
                do {
                    copyBlock(from + at, to + at);
                } while ((at += BLOCK_BYTES) != wholeBlocksBefore(bytes));
            }
            copyBlock(from + bytes - BLOCK_BYTES, to + bytes - BLOCK_BYTES);
        } else if (bytes > 0) {
            putLong(to, getLong(from));
            putLong(to + middleWord(bytes), getLong(from + middleWord(bytes)));
            putLong(to + bytes - Long.BYTES, getLong(from + bytes - Long.BYTES));
        }
    }

    private static void copyBlock(long from, long to) {
        putLong(to, getLong(from));
        putLong(to + 8, getLong(from + 8));
        putLong(to + 16, getLong(from + 16));
        putLong(to + 24, getLong(from + 24));
    }

    public static void zero(long address, long bytes) {
        if (CHECKED) {
            MemoryCheck.access(address, bytes);
        }
        UnsafeApi.setMemory(address, bytes, (byte) 0);
    }

    /** Zeroes a few whole words, in the manner of {@link #copyWords}. */
    public static void zeroWords(long address, int bytes) {
        if (CHECKED) {
            MemoryCheck.accessWords(address, bytes);
        }
        if (bytes >= BLOCK_BYTES) {
            if (bytes > BLOCK_BYTES) {
                zeroBlock(address);
            }
            if (bytes > 2 * BLOCK_BYTES) {
                zeroBlock(address + BLOCK_BYTES);
            }
            if (bytes > 3 * BLOCK_BYTES) {
                long at = 2L * BLOCK_BYTES;
                do {
                    zeroBlock(address + at);
                } while ((at += BLOCK_BYTES) != wholeBlocksBefore(bytes));
            }
            zeroBlock(address + bytes - BLOCK_BYTES);
        } else if (bytes > 0) {
            putLong(address, 0);
            putLong(address + middleWord(bytes), 0);
            putLong(address + bytes - Long.BYTES, 0);
        }
    }

    private static void zeroBlock(long address) {
        putLong(address, 0);
        putLong(address + 8, 0);
        putLong(address + 16, 0);
        putLong(address + 24, 0);
    }

    /** The bytes of the blocks before the last, which may be a part of one. */
    private static long wholeBlocksBefore(int bytes) {
        return (bytes - 1L) & -BLOCK_BYTES;
    }

    private static int middleWord(int bytes) {
        return (bytes >> 1) & -Long.BYTES;
    }

    /** Whether two ranges of whole words hold the same bytes. */
    public static boolean equalWords(long one, long other, int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            if (getLong(one + i) != getLong(other + i)) {
                return false;
            }
        }
        return true;
    }

    /** Rounds a length up to whole words. */
    public static int alignToWord(int bytes) {
        return (bytes + Long.BYTES - 1) & -Long.BYTES;
    }
}
