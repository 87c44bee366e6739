package io.millrace.benchmarks.latency;

import static org.assertj.core.api.Assertions.assertThat;

import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void figuresAreMediansOverRoundsAndRatiosCompareLikeWithLike() {
        Readings readings = new Readings(100_000);
        add(readings, Contender.FLOOR, 100, 300);
        add(readings, Contender.MILLRACE_1_CHECKPOINTS, 2_000, 400, 500);
        add(readings, Contender.FLINK, 1_000);
        add(readings, Contender.FLINK_CHECKPOINTS, 2_000);
        assertThat(Report.of(readings).replaceAll(" +", " ").lines())
                .contains(
                        "floor 0.20 0.20 0.20 0.20 0.20",
                        "Millrace, 1 worker, checkpoints 0.50 0.50 0.50 0.50 0.50",
                        "Millrace, 1 worker, checkpoints 2.50 2.50 4.00 -");
        assertThat(Plot.of(readings))
                .contains(">100 ns<", ">10 µs<", ">Flink, checkpoints<")
                .doesNotContain("NaN");
    }

    @Test
    void defaultSettingsAreComparedWithTheBlockingQueue() {
        Readings readings = new Readings(500);
        add(readings, Contender.MILLRACE_DEFAULT, 1_200);
        assertThat(Report.of(readings)).doesNotContain("Ratio");
        add(readings, Contender.BLOCKING_QUEUE, 1_000);
        assertThat(Report.of(readings).replaceAll(" +", " ").lines())
                .containsSequence("Ratio p50 / queue", "Millrace, default settings 1.20");
    }

    private static void add(Readings readings, Contender contender, long... nanosOfRounds) {
        for (long nanos : nanosOfRounds) {
            Histogram round = new Histogram(3);
            round.recordValue(nanos);
            readings.add(contender, round);
        }
    }
}
