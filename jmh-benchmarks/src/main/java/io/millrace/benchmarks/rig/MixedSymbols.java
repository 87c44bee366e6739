package io.millrace.benchmarks.rig;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** A table of distinct symbols of 2 to 14 letters, one for each key, and the same in every run. One thread uses it. */
public final class MixedSymbols {
    private static final int MIN_LETTERS = 2;
    private static final int MAX_LETTERS = 14;
    private static final long SEED = 1;

    private final byte[][] symbols;
    private final Map<ByteBuffer, Integer> keysBySymbol = new HashMap<>();
    private final ByteBuffer sought = ByteBuffer.allocate(Symbols.COLUMN_BYTES);

    public MixedSymbols(int keys) {
        symbols = new byte[keys][];
        SplittableRandom random = new SplittableRandom(SEED);
        for (int key = 0; key < keys; key++) {
            do {
                symbols[key] = randomLetters(random);
            } while (keysBySymbol.putIfAbsent(ByteBuffer.wrap(symbols[key]), key) != null);
        }
    }

    private static byte[] randomLetters(SplittableRandom random) {
        byte[] letters = new byte[random.nextInt(MIN_LETTERS, MAX_LETTERS + 1)];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (byte) random.nextInt('A', 'Z' + 1);
        }
        return letters;
    }

    /** A key's symbol. The caller must not change the array. */
    public byte[] letters(int key) {
        return symbols[key];
    }

    /** The key of a symbol that has come back as text. It allocates nothing. */
    public int key(byte[] utf8, int offset, int length) {
        Integer key = keysBySymbol.get(sought.clear().put(utf8, offset, length).flip());
        if (key == null) {
            throw new IllegalArgumentException("A symbol of " + length + " bytes was never generated.");
        }
        return key;
    }
}
