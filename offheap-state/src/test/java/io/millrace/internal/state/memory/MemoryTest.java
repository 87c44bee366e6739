package io.millrace.internal.state.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MemoryTest {
    private static final int WORDS = 20;

    @Test
    void shortCopiesAndZeroingsOfEveryLengthTouchOnlyTheirOwnWords() {
        try (Page page = MemoryBudget.unlimited().account("words").allocate(2 * WORDS * Long.BYTES)) {
            long from = page.address();
            long to = from + WORDS * Long.BYTES;
            for (int words = 0; words < WORDS - 1; words++) {
                for (long i = 0; i < WORDS; i++) {
                    Memory.putLong(from + i * Long.BYTES, 100 + i);
                    Memory.putLong(to + i * Long.BYTES, -1);
                }
                Memory.copyWords(from + Long.BYTES, to + Long.BYTES, words * Long.BYTES);
                Memory.zeroWords(from + Long.BYTES, words * Long.BYTES);
                for (long i = 0; i < WORDS; i++) {
                    boolean within = i >= 1 && i <= words;
                    assertEquals(within ? 100 + i : -1, Memory.getLong(to + i * Long.BYTES));
                    assertEquals(within ? 0 : 100 + i, Memory.getLong(from + i * Long.BYTES));
                }
            }
        }
    }
}
