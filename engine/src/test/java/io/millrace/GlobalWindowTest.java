package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class GlobalWindowTest {
    private static Harness totals(Ttl ttl, UnaryOperator<WindowedFlow> settings) {
        return Harness.of(job -> job.collect(
                "out",
                settings.apply(job.source("p", 0).keyBy("key").ttl(ttl).window(Windows.global()))
                        .aggregate(Aggregates.sum("value"))));
    }

    @Test
    void aQuietKeyIsGivenAndFreedThoughItNeverReturns() {
        Harness harness = totals(Ttl.ofEventTime(ofMillis(10)), flow -> flow)
                .rows("p", "0,a,1 1,c,32 9,a,2 18,b,4 19,b,8 20,a,16");
        assertThat(harness.run().timed("out")).containsExactly("4: c,32", "5: a,3", "end: b,12", "end: a,16");
    }

    @Test
    void aRowThatComesAWholeLifeAfterItsKeysLastBeginsAnew() {
        Harness harness = totals(Ttl.ofEventTime(ofMillis(10)), flow -> flow.early(Trigger.everyRow()))
                .rows("p", "0,a,1 9,a,2 19,a,4");
        assertThat(harness.run().of("out")).containsExactly("early a,1", "early a,3", "a,3", "early a,4", "a,4");
    }

    @Test
    void keysThatComeAndGoOutOfOrderCloseAsInANaiveModel() {
        for (int seed = 0; seed < 4; seed++) {
            Random random = new Random(seed);
            long life = 3L + 12L * seed;
            StringJoiner rows = new StringJoiner(" ");
            // Each key's sum and expiry.
            Map<String, long[]> open = new HashMap<>();
            List<String> expected = new ArrayList<>();
            long watermark = Long.MIN_VALUE;
            for (int i = 0; i < 400; i++) {
                long time = 20L + i - random.nextInt(random.nextInt(20) == 0 ? 20 : 5);
                String key = "k" + (i / 30 + random.nextInt(6));
                rows.add(time + "," + key + "," + i);
                long now = Math.max(time, watermark);
                if (open.containsKey(key) && open.get(key)[1] <= now) {
                    expected.add(key + "," + open.remove(key)[0]);
                }
                long[] window = open.computeIfAbsent(key, absent -> new long[2]);
                window[0] += i;
                window[1] = Math.max(window[1], now + life);
                watermark = Math.max(watermark, time - 5);
            }
            open.forEach((key, window) -> expected.add(key + "," + window[0]));
            Harness harness = Harness.of(job -> job.collect(
                            "out",
                            job.source("p", 5)
                                    .keyBy("key")
                                    .ttl(Ttl.ofEventTime(ofMillis(life)))
                                    .window(Windows.global())
                                    .aggregate(Aggregates.sum("value"))))
                    .rows("p", rows.toString());
            assertThat(harness.run().of("out")).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void aKeyThatExpiresByTheJournalClockLeavesNoEarlyResultWaiting() {
        Harness harness = totals(Ttl.ofProcessingTime(ofMillis(10)), flow -> flow.early(Trigger.every(ofMillis(100))))
                .rows("p", "0,a,1")
                .clock(9)
                .rows("p", "500,a,2")
                .tick(18)
                .tick(19)
                .clock(95)
                .rows("p", "501,a,4")
                .tick(100);
        assertThat(harness.run().timed("out")).containsExactly("5: a,3", "8: early a,4", "end: a,4");
    }

    @Test
    void aFilledGlobalWindowHasOneResultWithOrWithoutRows() {
        Harness.Result result = Harness.of(job -> {
                    Source ticks = job.source("p", 0);
                    for (long least : new long[] {0, 9}) {
                        job.collect(
                                "from" + least,
                                ticks.filter(row -> row.get(Ticks.VALUE) >= least)
                                        .window(Windows.global())
                                        .fill()
                                        .aggregate(Aggregates.count(), Aggregates.sum("value")));
                    }
                })
                .rows("p", "0,a,1 1,b,2")
                .run();
        assertThat(result.of("from0")).containsExactly("2,3");
        assertThat(result.of("from9")).containsExactly("0,null");
    }
}
