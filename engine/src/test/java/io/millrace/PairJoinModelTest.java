package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lookups, and joins of all pairs and of rows that update, against nested loops over the rows as they end. */
@ExtendWith(NoLeaks.class)
class PairJoinModelTest {
    private static final long BOUND = 4;
    private static final long LOW = -3;
    private static final long HIGH = 5;
    private static final long HORIZON = 12;

    /** Where rows are corrected, a value's tens are the id, and a last digit of 9 cancels. */
    private record Tick(long time, String key, long value) {
        @Override
        public String toString() {
            return time + "," + key + "," + value;
        }
    }

    private static List<Tick> ticks(Random random, boolean corrected) {
        List<Tick> ticks = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            Tick old = corrected && i > 3 && random.nextBoolean() ? ticks.get(i - 1 - random.nextInt(3)) : null;
            long time = (long) i - random.nextInt((int) BOUND);
            ticks.add(
                    old == null
                            ? new Tick(time, "k" + random.nextInt(3), 10L * i + random.nextInt(9))
                            : new Tick(time, old.key, old.value / 10 * 10 + 4 + random.nextInt(6)));
        }
        return ticks;
    }

    private static List<Tick> asTheyEnd(List<Tick> ticks) {
        Map<Long, Tick> byId = new TreeMap<>();
        ticks.forEach(tick -> byId.put(tick.value / 10, tick));
        return byId.values().stream().filter(tick -> tick.value % 10 != 9).toList();
    }

    private static KeyedFlow input(Harness.Builder job, String name, boolean corrected) {
        Flow rows = job.source(name, BOUND);
        return (!corrected
                        ? rows
                        : rows.withColumn("id", ColumnType.INT64, (row, id) -> id.set(row.get(Ticks.VALUE) / 10))
                                .keyBy("key")
                                .correct(Corrections.byId("id")
                                        .cancelWhen(row -> row.get(Ticks.VALUE) % 10 == 9)
                                        .within(ofMillis(HORIZON)))
                                .select("time", "key", "value"))
                .keyBy("key");
    }

    private static Join join(String timing, String gives) {
        Join join = switch (timing) {
            case "lookup" -> Join.lookup();
            case "all" -> Join.all();
            case "within" -> Join.all().within(ofMillis(LOW), ofMillis(HIGH));
            default -> Join.interval(ofMillis(LOW), ofMillis(HIGH));
        };
        Schema pair = Schema.builder()
                .timestamp("time")
                .text("key", 8)
                .int64("value")
                .timestamp("right_time")
                .int64("right_value")
                .build();
        Join tested = join.where(row -> (row.get(pair.int64("value")) + row.get(pair.int64("right_value"))) % 3 == 0);
        return switch (gives) {
            case "left" -> tested.leftOuter();
            case "right" -> tested.rightOuter();
            case "full" -> tested.fullOuter();
            case "semi" -> tested.semi();
            case "exists" -> tested.exists("found");
            default -> tested;
        };
    }

    private static List<String> model(List<Tick> lefts, List<Tick> rights, boolean bounded, String gives) {
        BiPredicate<Tick, Tick> pairs = (left, right) -> left.key.equals(right.key)
                && (left.value + right.value) % 3 == 0
                && (!bounded || (right.time - left.time >= LOW && right.time - left.time <= HIGH));
        List<String> rows = new ArrayList<>();
        for (Tick left : lefts) {
            List<Tick> partners =
                    rights.stream().filter(right -> pairs.test(left, right)).toList();
            if (gives.equals("exists")) {
                rows.add(left + "," + !partners.isEmpty());
            } else if (gives.equals("semi")) {
                partners.stream().limit(1).forEach(right -> rows.add(left.toString()));
            } else if (partners.isEmpty() && gives.matches("left|full")) {
                rows.add(left + ",null,null");
            } else {
                partners.forEach(right -> rows.add(left + "," + right.time + "," + right.value));
            }
        }
        rights.stream()
                .filter(right ->
                        gives.matches("right|full") && lefts.stream().noneMatch(left -> pairs.test(left, right)))
                .forEach(right -> rows.add("null," + right.key + ",null," + right.time + "," + right.value));
        return rows;
    }

    /** What a consumer ends with. Each retraction must be of a row that it has. */
    private static List<String> applied(List<String> lines) {
        List<String> table = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith("retract ")) {
                assertThat(table.remove(line.substring("retract ".length())))
                        .as(line)
                        .isTrue();
            } else {
                table.add(line);
            }
        }
        return table;
    }

    @ParameterizedTest
    @CsvSource({
        "lookup,inner,,false",
        "lookup,full,,false",
        "lookup,exists,,false",
        "lookup,left,l,true",
        "all,inner,,false",
        "all,full,,true",
        "all,semi,,false",
        "all,exists,r,true",
        "all,full,lr,true",
        "within,left,,true",
        "within,right,lr,true",
        "within,semi,l,true",
        "within,semi,r,true",
        "interval,full,,false",
        "interval,exists,,false",
        "interval,inner,lr,true"
    })
    void aConsumerEndsWithTheModelsTable(String timing, String gives, String corrected, boolean retracts) {
        Random random = new Random((timing + gives + corrected).hashCode());
        boolean leftUpdates = corrected != null && corrected.contains("l");
        boolean rightUpdates = corrected != null && corrected.contains("r");
        List<Tick> lefts = ticks(random, leftUpdates);
        List<Tick> rights = ticks(random, rightUpdates);
        Harness harness = Harness.of(job -> {
            Flow joined = input(job, "l", leftUpdates).join(input(job, "r", rightUpdates), join(timing, gives));
            assertThat(joined.canUpdate()).isEqualTo(retracts);
            job.collect("out", joined);
            job.collect("k1", joined.filter(row -> row.get(Ticks.KEY).equals("k1")));
            job.collect("counts", joined.keyBy("key").window(Windows.global()).aggregate(Aggregates.count()));
            job.collect(
                    "late",
                    joined.keyBy("key")
                            .window(Ticks.tumbling(1))
                            .aggregate(Aggregates.count())
                            .late());
        });
        Deque<Tick> left = new ArrayDeque<>(lefts);
        Deque<Tick> right = new ArrayDeque<>(rights);
        while (!left.isEmpty() || !right.isEmpty()) {
            boolean isLeft = right.isEmpty() || (!left.isEmpty() && random.nextInt(5) < 2);
            Tick tick = (isLeft ? left : right).remove();
            harness.row(isLeft ? "l" : "r", tick.time, tick.key, tick.value);
            if ((isLeft ? left : right).isEmpty()) {
                harness.end(isLeft ? "l" : "r");
            }
        }
        Harness.Result result = harness.run();

        List<String> expected = model(asTheyEnd(lefts), asTheyEnd(rights), timing.matches("within|interval"), gives);
        assertThat(applied(result.of("out"))).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
        assertThat(applied(result.of("k1")))
                .containsExactlyInAnyOrderElementsOf(
                        expected.stream().filter(row -> row.contains("k1")).toList());
        Map<String, Long> counts =
                expected.stream().collect(Collectors.groupingBy(row -> row.split(",", -1)[1], Collectors.counting()));
        assertThat(result.of("counts"))
                .containsExactlyInAnyOrderElementsOf(counts.keySet().stream()
                        .map(key -> key + "," + counts.get(key))
                        .toList());
        assertThat(result.of("late")).isEmpty();
    }

    @Test
    void aLookupWaitsForItsTableAndThenForNothing() {
        Harness.Result result = Harness.of(job -> {
                    Flow joined = job.source("l", 0)
                            .keyBy("key")
                            .join(job.source("r", 0).keyBy("key"), Join.lookup().leftOuter())
                            .select("key", "value", "right_value");
                    job.collect("out", joined);
                    job.collect("sums", Ticks.sums(joined, Ticks.tumbling(10)));
                })
                .rows("l", "1,a,1 2,b,2 11,a,3")
                .rows("r", "900,a,7")
                .end("r")
                .rows("l", "25,c,4")
                .run();
        assertThat(result.timed("out")).containsExactly("5: a,1,7", "5: b,2,null", "5: a,3,7", "6: c,4,null");
        assertThat(result.timed("sums"))
                .containsExactly("5: 0,10,a,1", "5: 0,10,b,2", "6: 10,20,a,3", "end: 20,30,c,4");
    }

    @Test
    void aRowMeetsTheTotalsOfAGlobalWindowForAsLongAsItIsKept() {
        Harness.Result result = Harness.of(job -> {
                    KeyedFlow totals = job.source("r", 0)
                            .keyBy("key")
                            .window(Windows.global())
                            .early(Trigger.everyRow())
                            .aggregate(Aggregates.sum("value").as("total"))
                            .keyBy("key");
                    job.collect(
                            "out",
                            job.source("l", 0)
                                    .keyBy("key")
                                    .join(
                                            totals,
                                            Join.all()
                                                    .within(ofMillis(-5), ofMillis(5))
                                                    .leftOuter()));
                })
                .rows("l", "1,a,1")
                .rows("r", "2,a,10 3,a,10 20,b,1 21,a,10")
                .run();
        assertThat(result.timed("out"))
                .containsExactly(
                        "1: 1,a,1,null", "2: retract 1,a,1,null", "2: 1,a,1,10", "3: retract 1,a,1,10", "3: 1,a,1,20");
    }

    @Test
    void aKeyMayHaveMoreRowsThanRocksDbKeepsInMemory() {
        Harness harness = Harness.of(job -> job.collect(
                "out",
                job.source("l", 1000)
                        .keyBy("key")
                        .join(
                                job.source("r", 1000).keyBy("key"),
                                Join.all().within(ofMillis(-100), ofMillis(700)).fullOuter())
                        .keyBy("key")
                        .window(Windows.global())
                        .aggregate(Aggregates.count())));
        IntStream.range(0, 600).forEach(i -> harness.row("r", i * 7 % 600, "a", i));
        assertThat(harness.rows("l", "0,a,1 300,a,2").run().of("out")).containsExactly("a,1000");
    }

    @Test
    void whatHasNoMeaningIsRefused() {
        Pipeline pipeline = Pipeline.create();
        KeyedFlow rows = Ticks.source(pipeline, "l", 0).keyBy("key");
        KeyedFlow wide = pipeline.source("r", Schema.builder().text("key", 20).build(), EventTime.ingest())
                .keyBy("key");
        assertThatThrownBy(() -> rows.join(wide, Join.lookup().fullOuter())).hasMessageContaining("narrower");
        assertThatThrownBy(() -> rows.join(rows.ttl(Ttl.ofEventTime(ofMillis(1))), Join.all()))
                .hasMessageContaining("within");
        assertThatThrownBy(() -> Join.lookup().within(ofMillis(0), ofMillis(1))).hasMessageContaining("Join.all()");
        assertThatThrownBy(() -> Join.all().semi().leftOuter()).hasMessageContaining("only one");
    }

    @Test
    void howLongARowMeetsTotalsOwesNothingToCheckpoints() {
        Harness.Result result = Harness.of(job -> job.collect(
                        "out",
                        joinedToTotals(
                                job,
                                job.source("r", 0)
                                        .keyBy("key")
                                        .window(Windows.global())
                                        .early(Trigger.everyRow()))))
                .rows("l", "12,a,1 8,b,2 9,a,3 12,c,4")
                .rows("r", "14,z,0 14,b,10 15,z,0 15,a,20")
                .run();
        assertThat(applied(result.of("out"))).containsExactly("12,a,1,20");
    }

    @Test
    void howLongARowMeetsExpiredTotalsOwesNothingToBatches() {
        Harness.Result result = Harness.of(job -> job.collect(
                        "out",
                        joinedToTotals(
                                job,
                                job.source("r", 0)
                                        .keyBy("key")
                                        .ttl(Ttl.ofEventTime(ofMillis(2)))
                                        .window(Windows.global()))))
                .rows("l", "8,a,1 9,b,2 30,b,3")
                .rows("r", "1,z,0 2,z,0 7,z,0 8,a,10 11,z,0 18,z,0 19,b,20 22,z,0 23,z,0")
                .run();
        assertThat(result.of("out")).containsExactly("8,a,1,10", "30,b,3,20");
    }

    private static Flow joinedToTotals(Harness.Builder job, WindowedFlow windows) {
        KeyedFlow totals =
                windows.aggregate(Aggregates.sum("value").as("total")).keyBy("key");
        return job.source("l", 10).keyBy("key").join(totals, Join.all().within(ofMillis(-5), ofMillis(5)));
    }
}
