package io.millrace.internal.number;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmallDividerTest {
    @Test
    void aQuotientIsRoundedAsTheExactOneAtAndBesideTies() {
        SplittableRandom random = new SplittableRandom(1);
        int from = 3;
        int to = 200_000;
        long[] dividends = new long[to + 1];
        long[] divisors = new long[to + 1];
        long[] exact = new long[to + 1];
        for (int i = from; i < to; i++) {
            long divisor = 1 + (random.nextLong() >>> random.nextInt(13, Long.SIZE));
            long anywhere = random.nextLong() >>> (random.nextBoolean() ? 13 : random.nextInt(13, Long.SIZE));
            long nearTie = anywhere / divisor * divisor + divisor / 2 + random.nextInt(-1, 2);
            dividends[i] = Math.max(0, Math.min((1L << 51) - 1, nearTie));
            divisors[i] = divisor;
            exact[i] = BigDecimal.valueOf(dividends[i])
                    .divide(BigDecimal.valueOf(divisor), RoundingMode.HALF_EVEN)
                    .longValueExact();
        }
        long[] quotients = new long[to + 1];

        assertThat(new SmallDivider(quotients.length).divideAll(dividends, divisors, quotients, from, to))
                .isEqualTo(to);
        assertThat(quotients).isEqualTo(exact);
    }

    @ParameterizedTest
    @CsvSource({"-1, 1", "1, 0", "1, -1", "2251799813685248, 1", "1, 2251799813685249", "1, -9223372036854775808"})
    void itStopsAtADivisionThatIsNotSmall(long dividend, long divisor) {
        for (int count = 1; count < 40; count++) {
            for (int odd = 0; odd < count; odd++) {
                long[] dividends = LongStream.generate(() -> 7).limit(count).toArray();
                long[] divisors = LongStream.generate(() -> 2).limit(count).toArray();
                dividends[odd] = dividend;
                divisors[odd] = divisor;
                long[] quotients = new long[count];
                long[] expected = new long[count];
                Arrays.fill(expected, 0, odd, 4);

                assertThat(new SmallDivider(count).divideAll(dividends, divisors, quotients, 0, count))
                        .isEqualTo(odd);
                assertThat(quotients).isEqualTo(expected);
            }
        }
    }
}
