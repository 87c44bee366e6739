package io.millrace.benchmarks.rig;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Spells a key as eight letters from A to P. They are computed, since a table of a million symbols would charge a cache
 * miss a row to those contenders that take text.
 */
public final class Symbols {
    public static final int BYTES = Long.BYTES;

    /** The width of the column that holds a symbol. */
    public static final int COLUMN_BYTES = 16;

    private static final long ALL_A = 0x4141_4141_4141_4141L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Symbols() {}

    /** A key's letters, the first in the lowest byte. */
    public static long word(int key) {
        long nibbles = key;
        nibbles = (nibbles | (nibbles << 16)) & 0x0000_FFFF_0000_FFFFL;
        nibbles = (nibbles | (nibbles << 8)) & 0x00FF_00FF_00FF_00FFL;
        nibbles = (nibbles | (nibbles << 4)) & 0x0F0F_0F0F_0F0F_0F0FL;
        return nibbles + ALL_A;
    }

    /** The word of a symbol that has come back as text. */
    public static long word(byte[] utf8, int offset, int length) {
        if (length != BYTES) {
            throw new IllegalArgumentException("A symbol of " + length + " bytes was never generated.");
        }
        return (long) WORDS.get(utf8, offset);
    }

    /** Orders keys as their letters do. */
    public static int compare(int key, int other) {
        return Long.compare(Long.reverseBytes(word(key)), Long.reverseBytes(word(other)));
    }

    /** A key's letters, in a new array. */
    public static byte[] letters(int key) {
        byte[] letters = new byte[BYTES];
        spell(key, letters);
        return letters;
    }

    /** Writes a key's letters at the start of an array. */
    public static void spell(int key, byte[] into) {
        WORDS.set(into, 0, word(key));
    }
}
