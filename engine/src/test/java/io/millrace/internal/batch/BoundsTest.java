package io.millrace.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BoundsTest {
    @Test
    void theBitsOfEachWordInARangeAreFoundAndNoOthers() {
        for (int count = 0; count < 70; count++) {
            for (int odd = 0; odd < count + 4; odd++) {
                long[] words = new long[count + 4];
                words[odd] = 5;

                assertThat(WordBounds.anyBits(words, 2, 2 + count)).isEqualTo(odd >= 2 && odd < 2 + count ? 5 : 0);
            }
        }
    }

    @Test
    void aProductIsSetOnlyIfItFitsAWordAndAlwaysIfItsOperandsHaveRoom() {
        long[] values = IntStream.range(0, Long.SIZE)
                .mapToLong(bit -> 1L << bit)
                .flatMap(power -> LongStream.of(power, power - 1, -power, 1 - power))
                .toArray();
        for (long left : values) {
            for (long right : values) {
                BigInteger a = BigInteger.valueOf(left);
                BigInteger b = BigInteger.valueOf(right);
                long[] products = new long[3];

                boolean set =
                        WordBounds.multiplyIfSmall(new long[] {-9, 0, left}, new long[] {9, 0, right}, 1, 3, products);

                assertThat(set).isEqualTo(a.abs().bitLength() + b.abs().bitLength() < Long.SIZE);
                assertThat(products).containsExactly(0, 0, set ? a.multiply(b).longValueExact() : 0);
            }
        }
    }
}
