package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the watermark of a live lane whose times leap to a naive model. Times are in milliseconds, and the clock begins at 0. */
@ExtendWith(NoLeaks.class)
class LeapModelTest {
    private static final long LEAP = 10_000;
    private static final long WINDOW = 1000;
    private static final EventTime IN_ORDER = EventTime.of("time").outOfOrder(ofMillis(0));

    private static Harness sums(EventTime time) {
        return Harness.of(job ->
                job.collect("out", Ticks.sums(job.source("p", Ticks.SCHEMA, time), Ticks.tumbling(WINDOW))));
    }

    @Test
    void aRowThatLeapsPastTheClockCountsInItsWindowAndMakesNoOtherLate() {
        Harness.Result result =
                sums(IN_ORDER).rows("p", "1,a,1 600000,a,2 2,a,4 1000,a,8").run();

        assertThat(result.timed("out"))
                .containsExactly("4: 0,1000,a,5", "end: 1000,2000,a,8", "end: 600000,601000,a,2");
    }

    @Test
    void soDoesAFirstRow() {
        assertThat(sums(IN_ORDER).rows("p", "600000,a,2 2,a,4").run().stats().late())
                .isZero();
    }

    @Test
    void threeLeapsInARowAreBelievedUpToTheLeast() {
        Harness.Result result = sums(IN_ORDER)
                .rows("p", "1,a,1 90000,a,2 60000,a,4 70000,a,8 59999,a,16 60000,a,32")
                .run();

        assertThat(result.timed("out")).startsWith("4: 0,1000,a,1", "end: 60000,61000,a,36");
        assertThat(result.stats().late()).isOne();
    }

    @Test
    void historyWithGapsIsBelievedAtOnceUnlessPastLeapsAreDoubted() {
        String rows = "1,a,1 60000,a,2";

        assertThat(sums(IN_ORDER).clock(99_000).rows("p", rows).run().timed("out"))
                .startsWith("3: 0,1000,a,1");
        assertThat(sums(IN_ORDER.doubtPastLeaps())
                        .clock(99_000)
                        .rows("p", rows)
                        .run()
                        .timed("out"))
                .startsWith("end: 0,1000,a,1");
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "3, false", "5, false"})
    void windowsCloseAtTheRowThatTheModelSays(int seed, boolean doubtsPast) {
        Random random = new Random(seed);
        Harness harness = sums(doubtsPast ? IN_ORDER.doubtPastLeaps() : IN_ORDER);
        Model model = new Model(doubtsPast);
        long time = -40_000;
        for (int step = 1; step <= 70; step++) {
            if (random.nextInt(7) == 0) {
                model.clock += random.nextInt(30_000);
                harness.clock(model.clock);
            } else {
                time += random.nextInt(8) == 0 ? random.nextInt(30_000) : random.nextInt(900);
                long given = random.nextInt(5) == 0 ? time + random.nextInt(60_000) : time;
                harness.row("p", given, "a", step);
                model.row(step, given);
            }
        }
        assertThat(model.doubted).isPositive();
        model.close("end", Long.MAX_VALUE);

        Harness.Result result = harness.run();

        assertThat(result.timed("out")).isEqualTo(model.expected);
        assertThat(result.stats().late()).isEqualTo(model.late);
    }

    private static final class Model {
        final boolean doubtsPast;
        final List<Long> leaps = new ArrayList<>();
        final TreeMap<Long, Long> sumsByEnd = new TreeMap<>();
        final List<String> expected = new ArrayList<>();
        long clock;
        long greatest = Long.MIN_VALUE;
        long risenAt;
        long late;
        long doubted;

        Model(boolean doubtsPast) {
            this.doubtsPast = doubtsPast;
        }

        void row(int step, long time) {
            long end = Math.floorDiv(time, WINDOW) * WINDOW + WINDOW;
            if (end <= greatest) {
                late++;
            } else {
                sumsByEnd.merge(end, (long) step, Long::sum);
            }
            long expectedTime = greatest == Long.MIN_VALUE ? clock : greatest + clock - risenAt;
            if (time <= expectedTime + LEAP || (!doubtsPast && time <= clock)) {
                leaps.clear();
                believe(step, time);
                return;
            }
            doubted++;
            leaps.add(time);
            if (leaps.size() == 3) {
                believe(step, leaps.stream().min(Long::compare).orElseThrow());
                while (leaps.stream().anyMatch(leap -> leap <= greatest + LEAP)) {
                    leaps.remove(0);
                }
            }
        }

        void believe(int step, long time) {
            if (time > greatest) {
                greatest = time;
                risenAt = clock;
                close(Integer.toString(step), time);
            }
        }

        void close(String cause, long watermark) {
            SortedMap<Long, Long> due = sumsByEnd.headMap(watermark, true);
            due.forEach((end, sum) -> expected.add(cause + ": " + (end - WINDOW) + "," + end + ",a," + sum));
            due.clear();
        }
    }
}
