package io.millrace.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedWordsTest {
    private static final int CAPACITY = 100;
    private static final long[] BASES = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE - 1000, 1L << 62};
    private static final long[] STEPS = {1, 2, 3, 25, 100, 1_000_000, 1L << 40, (1L << 61) + 1, Long.MAX_VALUE};

    private final PackedWords packed = new PackedWords(CAPACITY);

    @Test
    void anyPartOfARunIsReadAsItWasWrittenAndItsRangeIsExact() {
        Random random = new Random(1);
        for (int trial = 0; trial < 30_000; trial++) {
            long base = random.nextBoolean() ? BASES[random.nextInt(BASES.length)] : random.nextLong();
            long step = STEPS[random.nextInt(STEPS.length)];
            int shift = random.nextInt(Long.SIZE);
            long[] words = random.longs(1 + random.nextInt(CAPACITY))
                    .map(draw -> base + (draw >> shift) * step)
                    .toArray();
            if (random.nextBoolean()) {
                // One word off the grid, which a sample may miss.
                words[random.nextInt(words.length)] += 1L << random.nextInt(1 + random.nextInt(Long.SIZE));
            }
            int bytes = packed.measure(words, words.length);
            assertEquals(LongStream.of(words).min().orElseThrow(), packed.least());
            assertEquals(LongStream.of(words).max().orElseThrow(), packed.greatest());

            try (NativeBuffer buffer = new NativeBuffer(MemoryBudget.unlimited().account("run"), bytes + 7)) {
                long run = buffer.address();
                assertEquals(run + bytes, packed.write(words, words.length, run));
                assertEquals(run + bytes, PackedWords.end(run, words.length, run + bytes));
                assertEquals(-1, PackedWords.end(run, words.length, run + bytes - 1));
                for (int at = bytes; at < bytes + 7; at++) {
                    Memory.putByte(run + at, (byte) -1);
                }
                int first = random.nextBoolean() ? 0 : random.nextInt(words.length);
                long[] read = new long[1 + random.nextInt(words.length - first)];
                PackedWords.read(run, first, read.length, read);
                assertArrayEquals(Arrays.copyOfRange(words, first, first + read.length), read);
            }
        }
    }

    @Test
    void aRunThatKeepsTheFormOfTheLastIsReadAsItWasWritten() {
        Random random = new Random(2);
        int kept = 0;
        for (int series = 0; series < 2000; series++) {
            long base = random.nextBoolean() ? BASES[random.nextInt(BASES.length)] : random.nextLong();
            long step = STEPS[random.nextInt(STEPS.length)];
            int shift = random.nextInt(Long.SIZE);
            for (int trial = 0; trial < 20; trial++) {
                long[] words = random.longs(CAPACITY - random.nextInt(4))
                        .map(draw -> base + (draw >> shift) * step)
                        .toArray();
                if (random.nextInt(8) == 0) {
                    words[random.nextInt(words.length)] += 1L << random.nextInt(Long.SIZE);
                }
                int bytes = packed.measureQuickly(words, words.length);
                kept += packed.least() == LongStream.of(words).min().orElseThrow() ? 0 : 1;
                try (NativeBuffer buffer =
                        new NativeBuffer(MemoryBudget.unlimited().account("run"), bytes + 7)) {
                    assertEquals(buffer.address() + bytes, packed.write(words, words.length, buffer.address()));
                    long[] read = new long[words.length];
                    PackedWords.read(buffer.address(), 0, read.length, read);
                    assertArrayEquals(words, read);
                }
            }
        }
        assertThat(kept).as("runs with a base below their least word").isGreaterThan(2000);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "-1, 0", "25, 7", "1, 9223372036854775000"})
    void wordsThatMoveSteadilyKeepTheirFormAndTakeNoMoreBytes(long step, long first) {
        int kept = 0;
        for (int run = 0; run < 100; run++) {
            long base = first + run * 1000L * step;
            long[] words =
                    LongStream.range(0, CAPACITY).map(i -> base + i * step).toArray();

            int bytes = packed.measureQuickly(words, CAPACITY);

            kept += packed.least() == LongStream.of(words).min().orElseThrow() ? 0 : 1;
            assertThat(bytes).isLessThanOrEqualTo(new PackedWords(CAPACITY).measure(words, CAPACITY));
            try (NativeBuffer buffer = new NativeBuffer(MemoryBudget.unlimited().account("run"), bytes + 7)) {
                packed.write(words, CAPACITY, buffer.address());
                long[] read = new long[CAPACITY];
                PackedWords.read(buffer.address(), 0, CAPACITY, read);
                assertArrayEquals(words, read);
            }
        }
        assertThat(kept).isGreaterThan(80);
    }

    @Test
    void aColumnThatHasNarrowedSoonTakesFewerBitsAgain() {
        long[] narrow = LongStream.range(0, CAPACITY).map(i -> i % 4).toArray();
        int needed = packed.measure(narrow, CAPACITY);
        packed.measureQuickly(new Random(3).longs(CAPACITY, -1L << 40, 1L << 40).toArray(), CAPACITY);
        int bytes = 0;
        for (int run = 0; run < 20; run++) {
            bytes = packed.measureQuickly(narrow, CAPACITY);
        }
        assertThat(bytes).isEqualTo(needed);
    }

    @ParameterizedTest
    @CsvSource({"1, 3, 2", "1, 4, 4", "25, 1023, 10", "100, 65535, 16", "1000000, 65536, 20", "7, 4294967296, 40"})
    void aWordTakesTheBitsThatItsStepsNeed(long step, long mostSteps, int bits) {
        long[] words = new long[CAPACITY];
        Arrays.setAll(words, i -> -17 + step * (i == 50 ? mostSteps : i % 4));

        assertThat(packed.measure(words, CAPACITY))
                .isEqualTo(PackedWords.HEADER_BYTES + (step == 1 ? 0 : Long.BYTES) + CAPACITY * bits / Byte.SIZE);
    }
}
