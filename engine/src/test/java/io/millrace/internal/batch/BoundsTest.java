package io.millrace.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BoundsTest {
    @Test
    void eachBoundIsOfItsRangeAlone() {
        Random random = new Random(1);
        for (int trial = 0; trial < 2000; trial++) {
            long[] words = LongStream.generate(() -> 1L << random.nextInt(Long.SIZE))
                    .limit(20)
                    .toArray();
            int from = random.nextInt(words.length);
            int to = from + 1 + random.nextInt(words.length - from);
            long[] range = Arrays.copyOfRange(words, from, to);
            Arrays.sort(range);

            assertThat(Bounds.least(words, from, to)).isEqualTo(range[0]);
            assertThat(Bounds.greatest(words, from, to)).isEqualTo(range[range.length - 1]);
            assertThat(Bounds.anyBits(words, from, to))
                    .isEqualTo(Arrays.stream(range).reduce(0, (a, b) -> a | b));
        }
    }
}
