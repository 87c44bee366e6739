package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.ColumnType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(NoLeaks.class)
class TopNTest {
    private static final SortKey HIGHEST = SortKey.descending("value");

    private record Tick(long time, String key, long value) {
        @Override
        public String toString() {
            return time + "," + key + "," + value;
        }
    }

    private static List<Tick> ticks(Random random, int count, int values) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Tick(i + random.nextInt(4), "k" + random.nextInt(2), random.nextInt(values)))
                .toList();
    }

    private static Harness.Result run(List<Tick> ticks, Harness.Job job) {
        Harness harness = Harness.of(job);
        ticks.forEach(tick -> harness.row("p", tick.time, tick.key, tick.value));
        return harness.run();
    }

    /** Each key's rows by falling value, with the ranks from after {@code skipped} up to {@code count}. */
    private static List<String> model(List<Tick> ticks, String numbering, int count, int skipped) {
        List<String> lines = new ArrayList<>();
        for (String key : ticks.stream().map(Tick::key).distinct().toList()) {
            List<Tick> sorted = ticks.stream()
                    .filter(tick -> tick.key.equals(key))
                    .sorted(Comparator.comparingLong(tick -> -tick.value))
                    .toList();
            for (int i = 0; i < sorted.size(); i++) {
                long value = sorted.get(i).value;
                LongStream higher = sorted.stream().mapToLong(Tick::value).filter(other -> other > value);
                long rank = 1
                        + (numbering.equals("row")
                                ? i
                                : numbering.equals("rank")
                                        ? higher.count()
                                        : higher.distinct().count());
                if (rank > skipped && rank <= count) {
                    lines.add(sorted.get(i) + "," + rank);
                }
            }
        }
        return lines;
    }

    private static TopN top(String numbering, int count, int skipped) {
        TopN top = TopN.of(count, HIGHEST).skip(skipped);
        return numbering.equals("row")
                ? top.rowNumber("n")
                : numbering.equals("rank") ? top.rank("n") : top.denseRank("n");
    }

    /** The table of a consumer that upserts by the key and the last column, and is never told to remove what it does not have. */
    private static List<String> applied(List<String> lines) {
        Map<String, String> table = new HashMap<>();
        for (String line : lines) {
            String row = line.substring(line.indexOf(' ') + 1);
            List<String> cells = List.of(row.split(","));
            String id = cells.get(1) + "," + cells.get(cells.size() - 1);
            String ranked = String.join(",", cells.subList(0, 4));
            if (line.startsWith("retract")) {
                assertThat(table.remove(id)).isEqualTo(ranked);
            } else {
                assertThat(table.put(id, ranked) != null).as(line).isEqualTo(line.startsWith("update"));
            }
        }
        return List.copyOf(table.values());
    }

    private static final List<String> NUMBERINGS = List.of("row", "rank", "dense");

    @ParameterizedTest
    @CsvSource({"1, 0, 5", "4, 1, 9", "40, 3, 60"})
    void finalAndUpdatedRanksAgreeWithAModel(int count, int skipped, int values) {
        List<Tick> ticks = ticks(new Random(count), 20 + 3 * count, values);
        Harness.Result result = run(ticks, job -> {
            KeyedFlow keys = job.source("p", 5).keyBy("key");
            for (String numbering : NUMBERINGS) {
                TopN top = top(numbering, count, skipped);
                job.collect(numbering, keys.top(top));
                job.collect(numbering + " updates", keys.top(top.updating()));
            }
            job.collect("retractions", keys.top(top("row", count, skipped).retracting()));
        });
        for (String numbering : NUMBERINGS) {
            List<String> expected = model(ticks, numbering, count, skipped);
            assertThat(result.of(numbering)).isEqualTo(expected);
            assertThat(applied(result.of(numbering + " updates"))).containsExactlyInAnyOrderElementsOf(expected);
        }
        assertThat(applied(result.of("retractions"))).containsExactlyInAnyOrderElementsOf(result.of("row"));
    }

    @Test
    void aLongTopWithNoRanksGivesOnlyTheRowsThatEnterAndLeave() {
        List<Tick> ticks = ticks(new Random(3), 200, 60);
        Harness.Result result = run(
                ticks,
                job -> job.collect(
                        "top",
                        job.source("p", 5).keyBy("key").top(TopN.of(40, HIGHEST).updating())));

        assertThat(applied(result.of("top")).stream().map(TopNTest::withoutLastCell))
                .containsExactlyInAnyOrderElementsOf(model(ticks, "row", 40, 0).stream()
                        .map(TopNTest::withoutLastCell)
                        .toList());
        assertThat(result.of("top")).hasSizeBetween(81, 2 * ticks.size());
    }

    private static String withoutLastCell(String line) {
        return line.substring(0, line.lastIndexOf(','));
    }

    @Test
    void rowsThatUpdateAreRankedByTheirLastVersions() {
        List<Tick> ticks = ticks(new Random(7), 60, 1000);
        Harness.Result result = run(ticks, job -> {
            // The last row of each lot, which moves between the keys.
            Flow last = job.source("p", 5)
                    .withColumn("lot", ColumnType.INT64, (row, lot) -> lot.set(row.get(Ticks.VALUE) % 9))
                    .keyBy("lot")
                    .top(TopN.of(1).latestFirst().updating())
                    .filter(row -> row.get(Ticks.VALUE) >= 200)
                    .select("time", "key", "value");
            for (String numbering : NUMBERINGS) {
                job.collect(numbering, last.keyBy("key").top(top(numbering, 2, 0)));
                job.collect(
                        numbering + " updates",
                        last.keyBy("key").top(top(numbering, 2, 0).updating()));
            }
            job.collect(
                    "sum",
                    last.keyBy("key")
                            .top(top("row", 2, 0).updating())
                            .window(Windows.global())
                            .aggregate(Aggregates.sum("value")));
        });
        Map<Long, Tick> last = new HashMap<>();
        ticks.forEach(tick -> last.merge(tick.value % 9, tick, (old, next) -> next.time >= old.time ? next : old));
        List<Tick> kept =
                last.values().stream().filter(tick -> tick.value >= 200).toList();
        for (String numbering : NUMBERINGS) {
            List<String> expected = model(kept, numbering, 2, 0);
            assertThat(result.of(numbering)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(applied(result.of(numbering + " updates"))).containsExactlyInAnyOrderElementsOf(expected);
        }
        long sum = result.of("row").stream()
                .mapToLong(line -> Long.parseLong(line.split(",", -1)[2]))
                .sum();
        assertThat(result.of("sum")).containsExactly(Long.toString(sum));
    }

    @Test
    void aKeyStartsAfreshAfterItsTimeToLive() {
        Harness.Result result = Harness.of(job -> {
                    KeyedFlow keys = job.source("p", 0).keyBy("key").ttl(Ttl.ofEventTime(Duration.ofMillis(10)));
                    job.collect("final", keys.top(TopN.of(1, HIGHEST)));
                    job.collect("updates", keys.top(TopN.of(1, HIGHEST).updating()));
                })
                .rows("p", "1,a,9 2,b,5 8,a,1 13,a,2 14,b,1 15,b,3 30,a,4")
                .run();
        assertThat(result.timed("final")).containsExactly("4: 2,b,5", "7: 1,a,9", "7: 15,b,3", "end: 30,a,4");
        assertThat(result.of("updates")).containsExactly("1,a,9", "2,b,5", "14,b,1", "update 15,b,3", "30,a,4");
    }

    @Test
    void aLimitEndsItsFlowForTheStepsAfterIt() {
        Harness.Result result = Harness.of(job -> {
                    Flow limited = job.source("p", 100).limit(1, 2);
                    job.collect("rows", limited);
                    job.collect("sum", limited.window(Windows.global()).aggregate(Aggregates.sum("value")));
                })
                .rows("p", "1,a,1 2,b,2 3,a,4 4,b,8")
                .run();
        assertThat(result.timed("rows")).containsExactly("2: 2,b,2", "3: 3,a,4");
        assertThat(result.timed("sum")).containsExactly("3: 6");
    }

    @Test
    void theEngineSaysWhenAllLimitsOfAFlowAreReached() {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        Flow limited = source.limit(0, 1).union(source.limit(0, 2));
        Flow open = limited.union(source);
        open.to("out", row -> {});
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (int row = 1; row <= 2; row++) {
                Ticks.fill(writer, row, "a", 1).append();
                writer.flush();
                assertThat(engine.hasReachedLimits(limited)).isEqualTo(row == 2);
                assertThat(engine.hasReachedLimits(open)).isFalse();
            }
        }
    }

    static Stream<Named<Function<KeyedFlow, Flow>>> jobs() {
        TopN latest = TopN.of(3).latestFirst().rowNumber("n").updating();
        Over over = Over.orderedBy(HIGHEST)
                .atEachTime()
                .rank("r")
                .lead("key", 1, "next")
                .aggregate(Over.Frame.rows(-1, 1), Aggregates.max("value"));
        return Stream.of(
                Named.named("updates", keys -> keys.top(latest)),
                Named.named(
                        "the last row",
                        keys -> keys.top(TopN.of(1).latestFirst().updating())),
                Named.named(
                        "no ranks of changes",
                        keys -> keys.top(latest)
                                .top(TopN.of(9, HIGHEST)
                                        .denseRank("r")
                                        .withoutRankColumn()
                                        .skip(2)
                                        .retracting())),
                Named.named(
                        "a long top", keys -> keys.top(TopN.of(40).latestFirst().updating())),
                Named.named(
                        "of changes",
                        keys -> keys.top(latest).top(TopN.of(2, HIGHEST).retracting())),
                Named.named(
                        "a tree",
                        keys -> keys.top(TopN.of(100).latestFirst())
                                .limit(0, 1)
                                .select("time", "key", "value")
                                .union(keys.top(latest).select("time", "key", "value"))),
                Named.named("sorted partitions", keys -> keys.over(over).limit(1, Long.MAX_VALUE)),
                Named.named("lead", keys -> keys.over(Over.nextRows().lead("key", 2, "next"))));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void nothingIsAllocatedForARow(Function<KeyedFlow, Flow> job) {
        Allocations.assertNoneIn(job, 10_000, 100);
    }

    /** What is left once each retraction has removed an equal row, without the ids. */
    private static List<String> remaining(List<String> lines) {
        List<String> rows = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith("retract")) {
                String retracted = line.substring(line.indexOf(' ') + 1);
                assertThat(rows.remove(retracted)).as(line).isTrue();
            } else {
                rows.add(line);
            }
        }
        return rows.stream().map(TopNTest::withoutLastCell).toList();
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 4", "5, 2, 12", "34, 3, 70"})
    void aTopThatShowsNoRanksKeepsTheSameRows(int count, int skipped, int values) {
        List<Tick> ticks = ticks(new Random(count), 60 + 4 * count, values);
        Harness.Result result = run(ticks, job -> {
            Flow plain = job.source("p", 5);
            Flow changing = plain.withColumn(
                            "lot", ColumnType.INT64, (row, lot) -> lot.set(row.time() / Ticks.MILLI % (3 * count + 7)))
                    .keyBy("lot")
                    .top(TopN.of(1).latestFirst().updating())
                    .filter(row -> row.get(Ticks.VALUE) % 5 != 0)
                    .select("time", "key", "value");
            for (String numbering : NUMBERINGS) {
                TopN top = top(numbering, count, skipped);
                job.collect(
                        numbering,
                        plain.keyBy("key").top(top.withoutRankColumn().retracting()));
                job.collect(
                        numbering + " changing",
                        changing.keyBy("key").top(top.withoutRankColumn().retracting()));
                job.collect(numbering + " final", changing.keyBy("key").top(top.withoutRankColumn()));
            }
        });

        for (String numbering : NUMBERINGS) {
            assertThat(remaining(result.of(numbering)))
                    .containsExactlyInAnyOrderElementsOf(model(ticks, numbering, count, skipped).stream()
                            .map(TopNTest::withoutLastCell)
                            .toList());
            assertThat(remaining(result.of(numbering + " changing")))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(result.of(numbering + " final"));
        }
        // For each row that comes, one enters and one leaves at most.
        assertThat(result.of("row")).hasSizeLessThan(2 * ticks.size());
    }

    @Test
    void anExactRepeatOfTheLatestRowIsNoUpdate() {
        Harness.Result result = Harness.of(job -> job.collect(
                        "last",
                        job.source("p", 5)
                                .keyBy("key")
                                .top(TopN.of(1).latestFirst().rowNumber("n").updating())))
                .rows("p", "2,a,1 2,a,1 2,a,3 1,a,4 3,a,3")
                .run();

        assertThat(result.of("last")).containsExactly("2,a,1,1", "update 2,a,3,1", "update 3,a,3,1");
    }
}
