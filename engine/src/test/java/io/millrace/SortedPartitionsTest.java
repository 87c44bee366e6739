package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class SortedPartitionsTest {
    private record Tick(long time, String key, long value) {
        @Override
        public String toString() {
            return time + "," + key + "," + value;
        }
    }

    private static final Over COLUMNS = Over.orderedBy(SortKey.descending("value"))
            .rank("rank")
            .denseRank("dense")
            .lead("time", 2, "lead")
            .aggregate(Over.Frame.ALL, Aggregates.countDistinct("value"))
            .aggregate(Over.Frame.rows(-2, 1), Aggregates.min("time"))
            .aggregate(new Over.Frame(true, BigDecimal.ONE, BigDecimal.valueOf(3)), Aggregates.count());

    private static List<String> model(List<Tick> ticks, Function<Tick, Object> partition) {
        List<String> lines = new ArrayList<>();
        for (List<Tick> rows : ticks.stream()
                .collect(Collectors.groupingBy(partition, LinkedHashMap::new, Collectors.toList()))
                .values()) {
            rows.sort(Comparator.comparingLong(tick -> -tick.value));
            for (int i = 0; i < rows.size(); i++) {
                long value = rows.get(i).value;
                List<Long> values = rows.stream().map(Tick::value).toList();
                lines.add(Stream.of(
                                rows.get(i),
                                1 + values.indexOf(value),
                                1 + values.stream().distinct().toList().indexOf(value),
                                i + 2 < rows.size() ? rows.get(i + 2).time : "null",
                                Set.copyOf(values).size(),
                                rows.subList(Math.max(0, i - 2), Math.min(rows.size(), i + 2)).stream()
                                        .mapToLong(Tick::time)
                                        .min()
                                        .orElseThrow(),
                                values.stream()
                                        .filter(other -> other <= value - 1 && other >= value - 3)
                                        .count())
                        .map(String::valueOf)
                        .collect(Collectors.joining(",")));
            }
        }
        return lines;
    }

    @Test
    void columnsAndOrderAgreeWithAModel() {
        Random random = new Random(3);
        List<Tick> ticks = IntStream.range(0, 90)
                .mapToObj(i -> new Tick(i / 12 + random.nextInt(2), "k" + random.nextInt(3), random.nextInt(9)))
                .toList();
        Harness harness = Harness.of(job -> {
            Source source = job.source("p", 2);
            job.collect("all", source.keyBy("key").over(COLUMNS));
            job.collect("each time", source.keyBy("key").over(COLUMNS.atEachTime()));
            job.collect("sorted", source.over(Over.orderedBy(SortKey.descending("key"), SortKey.ascending("value"))));
            job.collect("next", source.keyBy("key").over(Over.nextRows().lead("value", 2, "next")));
            job.collect(
                    "windows",
                    Ticks.sums(source.over(Over.orderedBy(SortKey.descending("time"))), Ticks.tumbling(1))
                            .select("value"));
            job.collect("ranks", source.keyBy("key").rolling(Rolling.rank(), Rolling.denseRank()));
        });
        ticks.forEach(tick -> harness.row("p", tick.time, tick.key, tick.value));
        Harness.Result result = harness.run();

        List<Tick> inTime =
                ticks.stream().sorted(Comparator.comparingLong(Tick::time)).toList();
        assertThat(result.of("all")).isEqualTo(model(ticks, Tick::key));
        assertThat(result.of("each time")).isEqualTo(model(inTime, tick -> List.of(tick.time, tick.key)));
        assertThat(result.of("sorted"))
                .isEqualTo(ticks.stream()
                        .sorted(Comparator.comparing(Tick::key).reversed().thenComparing(Tick::value))
                        .map(Tick::toString)
                        .toList());
        assertThat(result.of("windows").stream().mapToLong(Long::parseLong).sum())
                .as("no sorted row is late")
                .isEqualTo(ticks.stream().mapToLong(Tick::value).sum());
        List<String> next = new ArrayList<>();
        List<String> ranks = new ArrayList<>();
        for (List<Tick> rows :
                inTime.stream().collect(Collectors.groupingBy(Tick::key)).values()) {
            List<Long> times = rows.stream().map(Tick::time).toList();
            for (int i = 0; i < rows.size(); i++) {
                next.add(rows.get(i) + "," + (i + 2 < rows.size() ? rows.get(i + 2).value : "null"));
                ranks.add(rows.get(i) + "," + (1 + times.indexOf(times.get(i))) + ","
                        + (1 + times.stream().distinct().toList().indexOf(times.get(i))));
            }
        }
        assertThat(result.of("next")).containsExactlyInAnyOrderElementsOf(next);
        assertThat(result.of("ranks")).containsExactlyInAnyOrderElementsOf(ranks);
    }

    @Test
    void aPartitionMaySpanManyChunks() {
        Random random = new Random(5);
        long[] values = random.longs(1000).toArray();
        Harness harness = Harness.of(job -> {
            Source source = job.source("p", 0);
            job.collect(
                    "sorted",
                    source.over(Over.orderedBy(SortKey.ascending("value"))).select("value"));
            job.collect(
                    "counted",
                    source.over(Over.orderedBy(SortKey.ascending("value"))
                                    .aggregate(Over.Frame.rows(-300, 0), Aggregates.first("value")))
                            .select("first_value"));
        });
        LongStream.of(values).forEach(value -> harness.row("p", 1, "a", value));
        Harness.Result result = harness.run();
        List<String> sorted =
                LongStream.of(values).sorted().mapToObj(Long::toString).toList();
        assertThat(result.of("sorted")).isEqualTo(sorted);
        assertThat(result.of("counted"))
                .isEqualTo(IntStream.range(0, values.length)
                        .mapToObj(i -> sorted.get(Math.max(0, i - 300)))
                        .toList());
    }

    @Test
    void aRowWaitsForItsSuccessorUntilItsKeyExpires() {
        Harness.Result result = Harness.of(job -> job.collect(
                        "out",
                        job.source("p", 0)
                                .keyBy("key")
                                .ttl(Ttl.ofEventTime(Duration.ofMillis(10)))
                                .over(Over.nextRows().lead("value", 1, "next"))))
                .rows("p", "1,a,1 2,b,2 5,a,3 13,a,4 14,b,5")
                .run();
        assertThat(result.timed("out"))
                .containsExactly("3: 1,a,1,3", "4: 5,a,3,4", "4: 2,b,2,null", "end: 13,a,4,null", "end: 14,b,5,null");
    }
}
