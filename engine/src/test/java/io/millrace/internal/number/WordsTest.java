package io.millrace.internal.number;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsTest {
    @Test
    void theMaskOfAComparisonIsRightWhereTheDifferenceOverflows() {
        long[] values = {Long.MIN_VALUE, Long.MIN_VALUE + 1, -2, -1, 0, 1, 2, Long.MAX_VALUE - 1, Long.MAX_VALUE};
        for (long a : values) {
            for (long b : values) {
                assertThat(Words.lessMask(a, b)).isEqualTo(a < b ? -1 : 0);
                assertThat(Words.choose(Words.lessMask(a, b), a, b)).isEqualTo(Math.min(a, b));
            }
        }
    }

    @Test
    void aSmallQuotientIsRoundedAsTheExactOneAtAndBesideTies() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 200_000; trial++) {
            long divisor = 1 + (random.nextLong() >>> random.nextInt(13, Long.SIZE));
            long anywhere = random.nextLong() >>> (random.nextBoolean() ? 13 : random.nextInt(13, Long.SIZE));
            long nearTie = anywhere / divisor * divisor + divisor / 2 + random.nextInt(-1, 2);
            long dividend = Math.max(0, Math.min((1L << 51) - 1, nearTie));
            long exact = BigDecimal.valueOf(dividend)
                    .divide(BigDecimal.valueOf(divisor), RoundingMode.HALF_EVEN)
                    .longValueExact();
            assertTrue(Words.isSmallDivision(dividend, divisor));
            assertEquals(exact, Words.smallQuotient(dividend, divisor), () -> dividend + " / " + divisor);
        }
    }

    @ParameterizedTest
    @CsvSource({"-1, 1", "1, 0", "1, -1", "2251799813685248, 1", "1, 2251799813685249", "1, -9223372036854775808"})
    void aDivisionBeyondThoseBoundsIsNotSmall(long dividend, long divisor) {
        assertThat(Words.isSmallDivision(dividend, divisor)).isFalse();
    }
}
