package io.millrace.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TextPoolTest {
    @Test
    void textsAreReadEndToEndIfAndOnlyIfTheyFit() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 2000; trial++) {
            int[] lengths = random.ints(1 + random.nextInt(12), 0, 2 + random.nextInt(20))
                    .toArray();
            byte[] all = new byte[Arrays.stream(lengths).sum()];
            random.nextBytes(all);
            TextPool pool = new TextPool();
            long[] references = new long[lengths.length];
            int[] expectedEnds = new int[lengths.length];
            for (int i = 0, at = 0; i < lengths.length; at += lengths[i++]) {
                references[i] = pool.add(all, at, lengths[i]);
                expectedEnds[i] = at + lengths[i];
            }
            byte[] into = new byte[Math.max(0, all.length + random.nextInt(-20, 40))];
            int[] ends = new int[lengths.length];

            boolean fitted = pool.readAll(references, lengths.length, into, ends);

            assertThat(fitted).isEqualTo(into.length >= all.length);
            if (fitted) {
                assertThat(Arrays.copyOf(into, all.length)).isEqualTo(all);
                assertThat(ends).isEqualTo(expectedEnds);
            }
        }
    }

    @Test
    void readingATextOfAnyLengthChangesNoByteAroundIt() {
        TextPool pool = new TextPool();
        for (int length = 0; length <= 40; length++) {
            byte[] expected = new byte[3 + length + length % 2];
            Arrays.fill(expected, (byte) 1);
            byte[] into = expected.clone();
            for (int i = 0; i < length; i++) {
                expected[3 + i] = (byte) (i % 2 == 0 ? 'A' + i : -1 - i);
            }

            assertThat(pool.read(pool.add(expected, 3, length), into, 3)).isEqualTo(length);
            assertThat(into).isEqualTo(expected);
        }
    }
}
