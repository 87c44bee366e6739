package io.millrace.internal.number;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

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
}
