package io.millrace.internal.batch;

import io.millrace.internal.row.Utf8;
import io.millrace.internal.state.memory.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Holds texts as UTF-8, each padded with zeroes to whole words and to two at least, so that a symbol is copied or compared
 * without a loop. A text is named by a <em>reference</em>: its offset in words, above 16 bits of its length in bytes. The
 * reference 0 is always the empty text. One thread at a time uses a pool.
 */
public final class TextPool {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int LENGTH_BITS = 16;
    private static final int LEAST_WORDS = 2;
    private static final int SHORT_BYTES = LEAST_WORDS * Long.BYTES;

    private long[] words = new long[4 * LEAST_WORDS];

    /** Where texts are added from, which is after any {@linkplain #keepPlaces places}. */
    private int floor = LEAST_WORDS;

    private int top = LEAST_WORDS;

    /** The length of a text in bytes. */
    public static int length(long reference) {
        return (int) reference & ((1 << LENGTH_BITS) - 1);
    }

    /** How many words a text fills. */
    public static int wordCount(long reference) {
        return (length(reference) + Long.BYTES - 1) >>> 3;
    }

    private static int offset(long reference) {
        return (int) (reference >>> LENGTH_BITS);
    }

    /** One of a text's words. The first two can always be read. */
    public long word(long reference, int index) {
        return words[offset(reference) + index];
    }

    /** Adds a text of up to 16 bytes. */
    long add(long first, long second, int length) {
        int at = reserve(LEAST_WORDS);
        words[at] = first;
        words[at + 1] = second;
        return reference(at, length);
    }

    /** Empties it, and keeps this many numbered places from now on, each for a text of up to 16 bytes. */
    void keepPlaces(int count) {
        top = LEAST_WORDS;
        reserve(count * LEAST_WORDS);
        floor = top;
    }

    /** Puts a text in a place, instead of the one that it had. */
    long put(int place, long first, long second, int length) {
        int at = (place + 1) * LEAST_WORDS;
        long[] into = words;
        into[at + 1] = second;
        into[at] = first;
        return reference(at, length);
    }

    public long add(byte[] utf8, int offset, int length) {
        int at = reserveFor(length);
        int done = 0;
        for (; done <= length - Long.BYTES; done += Long.BYTES) {
            words[at + (done >>> 3)] = (long) WORD.get(utf8, offset + done);
        }
        if (done > 0 && done < length) {
            long last = (long) WORD.get(utf8, offset + length - Long.BYTES);
            words[at + (done >>> 3)] = last >>> ((done + Long.BYTES - length) * Byte.SIZE);
            done = length;
        }
        for (; done < length; done++) {
            words[at + (done >>> 3)] |= (utf8[offset + done] & 0xFFL) << (done * Byte.SIZE);
        }
        return reference(at, length);
    }

    public long add(TextPool from, long reference) {
        int length = length(reference);
        if (length <= SHORT_BYTES) {
            return add(from.word(reference, 0), from.word(reference, 1), length);
        }
        int at = reserve(wordCount(reference));
        System.arraycopy(from.words, offset(reference), words, at, wordCount(reference));
        return reference(at, length);
    }

    /** Adds a text from native memory, of which it may read up to seven bytes more. */
    public long add(long address, int length) {
        int at = reserveFor(length);
        for (int done = 0; done < length; done += Long.BYTES) {
            long mask = -1L >>> (Math.max(0, done + Long.BYTES - length) * Byte.SIZE);
            words[at + (done >>> 3)] = Memory.getLong(address + done) & mask;
        }
        return reference(at, length);
    }

    /** Adds a text in the form that it has in a stored row: padded with zeroes to a width in whole words. */
    long addPadded(long address, int width) {
        long first = Memory.getLong(address);
        long second = width > Long.BYTES ? Memory.getLong(address + Long.BYTES) : 0;
        if (width > SHORT_BYTES && Memory.getLong(address + SHORT_BYTES) != 0) {
            return add(address, Utf8.paddedLength(address, width));
        }
        return add(first, second, shortLength(first, second));
    }

    /** Likewise for a range of addresses, at an offset after each. It puts each reference at the same index. */
    void addAllPadded(long[] addresses, int offset, int width, long[] references, int from, int to) {
        if (width > SHORT_BYTES) {
            for (int i = from; i < to; i++) {
                references[i] = addPadded(addresses[i] + offset, width);
            }
            return;
        }
        int at = reserve(LEAST_WORDS * (to - from));
        long[] into = words;
        for (int i = from; i < to; i++, at += LEAST_WORDS) {
            long first = Memory.getLong(addresses[i] + offset);
            long second = width > Long.BYTES ? Memory.getLong(addresses[i] + offset + Long.BYTES) : 0;
            into[at] = first;
            into[at + 1] = second;
            references[i] = reference(at, shortLength(first, second));
        }
    }

    /** Text holds no NUL, so only its padding is zero. */
    private static int shortLength(long first, long second) {
        return SHORT_BYTES - (Long.numberOfLeadingZeros(first) >>> 3) - (Long.numberOfLeadingZeros(second) >>> 3);
    }

    /** Writes a text padded with zeroes to a width in whole words, which it must fit. */
    public void writePadded(long reference, long address, int width) {
        int at = offset(reference);
        Memory.putLong(address, words[at]);
        if (width > Long.BYTES) {
            Memory.putLong(address + Long.BYTES, words[at + 1]);
            if (width > SHORT_BYTES) {
                writeRest(reference, address, width);
            }
        }
    }

    /** Likewise for a range of references, each to an offset after the address at its index. */
    void writeAllPadded(long[] references, long[] addresses, int offset, int width, int from, int to) {
        long[] texts = words;
        for (int i = from; i < to; i++) {
            long address = addresses[i] + offset;
            long first = texts[offset(references[i])];
            long second = texts[offset(references[i]) + 1];
            // In a width of one word, the first is written over the second.
            Memory.putLong(address + Math.min(width - Long.BYTES, Long.BYTES), second);
            Memory.putLong(address, first);
        }
        for (int i = from; width > SHORT_BYTES && i < to; i++) {
            writeRest(references[i], addresses[i] + offset, width);
        }
    }

    private void writeRest(long reference, long address, int width) {
        int filled = Math.max(LEAST_WORDS, wordCount(reference));
        for (int i = LEAST_WORDS; i < filled; i++) {
            Memory.putLong(address + (long) i * Long.BYTES, word(reference, i));
        }
        Memory.zeroWords(address + (long) filled * Long.BYTES, width - filled * Long.BYTES);
    }

    /** Writes a text's words, which may be up to seven bytes more than it has, and returns the address after its bytes. */
    public long write(long reference, long address) {
        for (int i = 0; i < wordCount(reference); i++) {
            Memory.putLong(address + (long) i * Long.BYTES, word(reference, i));
        }
        return address + length(reference);
    }

    /** Copies a text into an array with room for it, and returns its length. */
    public int read(long reference, byte[] into, int offset) {
        int length = length(reference);
        long first = word(reference, 0);
        // Stores that may overlap take the place of a loop over bytes, whose end the processor could not guess.
        if (length > Long.BYTES) {
            readWords(reference, into, offset, length);
        } else if (length == Long.BYTES) {
            WORD.set(into, offset, first);
        } else if (length >= Integer.BYTES) {
            INT.set(into, offset + length - Integer.BYTES, (int) (first >>> ((length - Integer.BYTES) * Byte.SIZE)));
            INT.set(into, offset, (int) first);
        } else if (length > 0) {
            into[offset + length - 1] = (byte) (first >>> ((length - 1) * Byte.SIZE));
            into[offset + length / 2] = (byte) (first >>> (length / 2 * Byte.SIZE));
            into[offset] = (byte) first;
        }
        return length;
    }

    /**
     * Copies the texts of the first n references end to end, and notes the index after each. It may change the bytes after the
     * last. It returns false if they do not fit.
     */
    boolean readAll(long[] references, int count, byte[] into, int[] ends) {
        for (int i = 0; (i = readShort(references, i, count, into, ends)) < count; i++) {
            int at = i == 0 ? 0 : ends[i - 1];
            if (length(references[i]) > into.length - at) {
                return false;
            }
            ends[i] = at + read(references[i], into, at);
        }
        return true;
    }

    /** Goes on for as long as each text is sure to fit as two whole words, and returns the index after those. */
    private int readShort(long[] references, int from, int to, byte[] into, int[] ends) {
        long[] texts = words;
        int at = from == 0 ? 0 : ends[from - 1];
        int end = Math.min(to, from + (into.length - at) / SHORT_BYTES);
        for (int i = from; i < end; i++) {
            long reference = references[i];
            if (length(reference) > SHORT_BYTES) {
                return i;
            }
            Memory.putWord(into, at + Long.BYTES, texts[offset(reference) + 1]);
            Memory.putWord(into, at, texts[offset(reference)]);
            at += length(reference);
            ends[i] = at;
        }
        return end;
    }

    private void readWords(long reference, byte[] into, int offset, int length) {
        int whole = length >>> 3;
        int restBits = (length & 7) * Byte.SIZE;
        long last = word(reference, whole - 1) >>> restBits | word(reference, (length - 1) >>> 3) << 1 << ~restBits;
        WORD.set(into, offset + length - Long.BYTES, last);
        WORD.set(into, offset, word(reference, 0));
        for (int i = 1; i < whole; i++) {
            WORD.set(into, offset + i * Long.BYTES, word(reference, i));
        }
    }

    /** Orders two texts by their bytes. */
    public int compare(long reference, TextPool other, long otherReference) {
        int common = Math.min(wordCount(reference), wordCount(otherReference));
        for (int i = 0; i < common; i++) {
            long mine = word(reference, i);
            long theirs = other.word(otherReference, i);
            if (mine != theirs) {
                return Long.compareUnsigned(Long.reverseBytes(mine), Long.reverseBytes(theirs));
            }
        }
        return Integer.compare(length(reference), length(otherReference));
    }

    /** Whether two texts have the same bytes. */
    public boolean isEqual(long reference, TextPool other, long otherReference) {
        if (length(reference) != length(otherReference)) {
            return false;
        }
        long differences = 0;
        for (int i = 0; i < wordCount(reference); i++) {
            differences |= word(reference, i) ^ other.word(otherReference, i);
        }
        return differences == 0;
    }

    /** Whether a text holds a NUL, which that of a column must not. */
    public boolean holdsNul(long reference) {
        long found = 0;
        for (int done = 0; done < length(reference); done += Long.BYTES) {
            long padding = ~(-1L >>> (Math.max(0, done + Long.BYTES - length(reference)) * Byte.SIZE));
            long word = word(reference, done >>> 3) | padding;
            // Only a zero byte gains a sign when one is taken from it.
            found |= (word - 0x0101_0101_0101_0101L) & ~word & 0x8080_8080_8080_8080L;
        }
        return found != 0;
    }

    /** The bytes of the texts that have been added. */
    public long bytes() {
        return (long) (top - floor) * Long.BYTES;
    }

    /** Where the next text will go. */
    int top() {
        return top;
    }

    /** Forgets the texts that were added since {@link #top} gave this. */
    void rewind(int earlierTop) {
        top = earlierTop;
    }

    void clear() {
        top = floor;
    }

    private static long reference(int offset, int length) {
        return (long) offset << LENGTH_BITS | length;
    }

    /** Makes room for a text, with zeroes wherever its padding can lie. */
    private int reserveFor(int length) {
        int at = reserve(Math.max(LEAST_WORDS, wordCount(length)));
        words[at] = 0;
        words[top - 1] = 0;
        return at;
    }

    private int reserve(int count) {
        int at = top;
        if (at + count > words.length) {
            words = Arrays.copyOf(words, Math.max(at + count, 2 * words.length));
        }
        top = at + count;
        return at;
    }
}
