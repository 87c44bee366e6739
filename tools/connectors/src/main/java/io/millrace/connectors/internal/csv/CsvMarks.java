package io.millrace.connectors.internal.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds the bytes that may matter to the cutting of CSV, a word at a time and with no branch: the delimiter, and all up
 * to the quote, among which are line breaks and padding. It ignores a byte's top bit, so a few beyond ASCII are marked
 * too.
 */
final class CsvMarks {
    /** How many bytes' marks one load is sure to give, wherever they start. */
    static final int SPAN_BYTES = Long.SIZE - Byte.SIZE;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long LOW_BITS = 0x7F * EACH_BYTE;

    /** Added to seven bits, it carries into the eighth if they are above the quote. */
    private static final long PAST_QUOTE = (0x7F - '"') * EACH_BYTE;

    /** Multiplies the top bit of each byte into the top byte. */
    private static final long GATHER = 0x0002_0408_1020_4081L;

    private final long delimiters;

    /** A bit for each byte, and so a byte for each word. */
    private byte[] bits = {};

    CsvMarks(byte delimiter) {
        delimiters = (delimiter & 0x7F) * EACH_BYTE;
    }

    /** Marks a range of an array whose length is a multiple of eight. */
    void find(byte[] bytes, int from, int to) {
        if (bits.length <= bytes.length / Long.BYTES) {
            bits = new byte[bytes.length / Long.BYTES + Long.BYTES];
        }
        int endWord = (to + Long.BYTES - 1) / Long.BYTES;
        for (int word = from / Long.BYTES; word < endWord; word++) {
            long sevens = (long) WORD.get(bytes, word * Long.BYTES) & LOW_BITS;
            long ordinary = (sevens + PAST_QUOTE) & ((sevens ^ delimiters) + LOW_BITS);
            bits[word] = (byte) ((~(ordinary | LOW_BITS) * GATHER) >>> (Long.SIZE - Byte.SIZE));
        }
    }

    /** The marks of the {@link #SPAN_BYTES} from a place, with the lowest bit for the first. */
    long span(int from) {
        return ((long) WORD.get(bits, from >>> 3) >>> (from & 7)) & ((1L << SPAN_BYTES) - 1);
    }
}
