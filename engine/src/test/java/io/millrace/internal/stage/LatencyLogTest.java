package io.millrace.internal.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class LatencyLogTest {
    private static final long SECOND = 1_000_000_000;

    private long nowNanos = -40 * SECOND;
    private final LatencyLog log = new LatencyLog(new LatencyClock(() -> nowNanos, false));

    @Test
    void percentilesAreOfTheLastMinuteAndTotalsOfAll() {
        long totalNanos = 0;
        for (int second = 1; second <= 300; second++, nowNanos += SECOND) {
            // Ever shorter, so the longest tells how far back the histogram reaches.
            long nanos = (301 - second) * 1_000L;
            log.record(nowNanos - nanos);
            totalNanos += nanos;
            long kept = log.recent().getTotalCount();
            assertThat(kept).isBetween(Math.min(second, 45L), Math.min(second, 60L));
            assertThat(log.recent().getValueAtPercentile(100))
                    .isCloseTo(nanos + (kept - 1) * 1_000, withinPercentage(1));
        }
        nowNanos += 60 * SECOND;

        assertThat(log.recent().getTotalCount()).isZero();
        assertThat(log.count()).isEqualTo(300);
        assertThat(log.totalNanos()).isEqualTo(totalNanos);
    }

    @Test
    void aClockThatLeapsEitherWayThrowsNothing() {
        log.record(nowNanos + SECOND);
        log.record(nowNanos - 86_400 * SECOND);
        log.record(LatencyClock.NOT_STARTED);

        assertThat(log.count()).isEqualTo(2);
        assertThat(log.recent().getMinValue()).isZero();
        assertThat(log.recent().getMaxValue()).isCloseTo(3_600 * SECOND, withinPercentage(1));
    }
}
