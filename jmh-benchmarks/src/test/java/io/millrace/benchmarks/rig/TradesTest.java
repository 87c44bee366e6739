package io.millrace.benchmarks.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TradesTest {
    @Test
    void skewedKeysAllTradeAndEachGroupHasAnEqualShare() {
        Trades trades = Trades.withSkewedKeys(1_023);
        int[] rows = new int[trades.keys()];
        for (long row = 0; row < 1_000_000; row++) {
            rows[trades.key(trades.draw(row))]++;
        }
        assertThat(rows).doesNotContain(0);
        for (int first = 0; first < rows.length; first = 2 * first + 1) {
            assertThat(Arrays.stream(rows, first, 2 * first + 1).sum()).isBetween(98_000, 102_000);
        }
    }

    @Test
    void mixedSymbolsHaveEveryLengthAndLeadBackToTheirKeys() {
        MixedSymbols symbols = new MixedSymbols(1_023);
        Set<Integer> lengths = new HashSet<>();
        for (int key = 0; key < 1_023; key++) {
            byte[] letters = symbols.letters(key);
            lengths.add(letters.length);
            assertThat(symbols.key(letters, 0, letters.length)).isEqualTo(key);
        }
        assertThat(lengths).hasSize(13).contains(2, 14);
    }

    @Test
    void timesAreDistinctAndUseTheWholeBoundOfDisorder() {
        Trades trades = Trades.withKeys(1);
        Set<Long> times = new HashSet<>();
        long greatest = Trades.START_NANOS;
        long worstLag = 0;
        for (long row = 0; row < 100_000; row++) {
            long time = Trades.timeNanos(row, trades.draw(row));
            times.add(time);
            worstLag = Math.max(worstLag, greatest - time);
            greatest = Math.max(greatest, time);
        }
        assertThat(times.size()).isEqualTo(100_000);
        assertThat(Duration.ofNanos(worstLag)).isBetween(Duration.ofMillis(49), Duration.ofMillis(50));
    }
}
