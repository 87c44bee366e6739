package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random as-of joins at offsets and in each direction, and joins to the latest row, against loops over all rows. */
@ExtendWith(NoLeaks.class)
class OffsetJoinModelTest {
    private static final long NO_LIMIT = 1_000_000;

    private enum Direction {
        BACKWARD,
        FORWARD,
        NEAREST
    }

    private record Tick(boolean isLeft, long time, String key, long value) {
        static String columns(Tick right) {
            return right == null ? ",null,null" : "," + right.time + "," + right.value;
        }

        String text() {
            return time + "," + key + "," + value;
        }
    }

    private record Rule(Direction direction, boolean strict, long tolerance, List<Long> offsets) {
        Join join() {
            Join join = switch (direction) {
                case BACKWARD -> strict ? Join.asOf().strictlyBefore() : Join.asOf();
                case FORWARD ->
                    strict ? Join.asOf().strictlyAfter() : Join.asOf().after();
                case NEAREST ->
                    strict ? Join.asOf().strictlyNearest() : Join.asOf().nearest();
            };
            Join limited = tolerance == NO_LIMIT ? join : join.tolerance(ofMillis(tolerance));
            return limited.offsets(offsets.stream().map(Duration::ofMillis).toArray(Duration[]::new));
        }

        /** Both lists are in the order of time and then arrival. */
        List<String> results(List<Tick> lefts, List<Tick> rights) {
            Map<String, List<Tick>> byKey = rights.stream().collect(Collectors.groupingBy(Tick::key));
            return lefts.stream()
                    .map(left -> offsets.stream()
                            .map(offset ->
                                    Tick.columns(match(left.time + offset, byKey.getOrDefault(left.key, List.of()))))
                            .collect(Collectors.joining("", left.text(), "")))
                    .toList();
        }

        private Tick match(long target, List<Tick> rights) {
            Tick before = null;
            Tick after = null;
            for (Tick right : rights) {
                if (Math.abs(right.time - target) <= tolerance && !(strict && right.time == target)) {
                    before = right.time <= target && direction != Direction.FORWARD ? right : before;
                    after = right.time >= target && direction != Direction.BACKWARD && after == null ? right : after;
                }
            }
            return before == null || (after != null && after.time - target < target - before.time) ? after : before;
        }
    }

    /** Rows over a span of time, of which some are late. */
    private static List<Tick> ticks(Random random, boolean isLeft, int count, long span, int keys, long bound) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Tick(
                        isLeft, i * span / count - random.nextInt((int) bound + 2), "k" + random.nextInt(keys), i))
                .toList();
    }

    private static List<Tick> onTime(List<Tick> ticks, long bound) {
        List<Tick> kept = new ArrayList<>();
        long greatest = Long.MIN_VALUE;
        for (Tick tick : ticks) {
            greatest = Math.max(greatest, tick.time);
            if (tick.time >= greatest - bound) {
                kept.add(tick);
            }
        }
        kept.sort(Comparator.comparingLong(Tick::time));
        return kept;
    }

    /** The next row is a left one at the given odds. */
    private static List<Tick> interleave(List<Tick> left, List<Tick> right, Random random, double odds) {
        Deque<Tick> lefts = new ArrayDeque<>(left);
        Deque<Tick> rights = new ArrayDeque<>(right);
        List<Tick> all = new ArrayList<>();
        while (!lefts.isEmpty() || !rights.isEmpty()) {
            all.add((rights.isEmpty() || (!lefts.isEmpty() && random.nextDouble() < odds) ? lefts : rights).remove());
        }
        return all;
    }

    /** Runs a join, and a window after it, which must find no result late. */
    private static List<String> run(Join join, Ttl ttl, long bound, List<Tick> ticks) {
        Harness harness = Harness.of(job -> {
            KeyedFlow rights = job.source("r", bound).keyBy("key");
            Flow joined = job.source("l", bound).keyBy("key").join(ttl == null ? rights : rights.ttl(ttl), join);
            job.collect("out", joined);
            WindowResults sums = Ticks.sums(joined, Ticks.tumbling(1));
            job.collect("sums", sums);
            job.collect("late sums", sums.late());
        });
        ticks.forEach(tick -> harness.row(tick.isLeft ? "l" : "r", tick.time, tick.key, tick.value));
        Harness.Result result = harness.run();
        assertThat(result.of("late sums")).isEmpty();
        return result.of("out");
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("millrace.seeds", 12));
    }

    /** Twelve seeds in a row have each direction, strict or not, with and without a tolerance. */
    private static Rule rule(long seed, Random random, int reach) {
        List<Long> offsets = random.longs(-reach / 2, reach)
                .distinct()
                .limit(1 + random.nextInt(3))
                .boxed()
                .toList();
        long tolerance = seed / 6 % 2 == 0 ? NO_LIMIT : random.nextInt(reach / 2);
        return new Rule(Direction.values()[(int) (seed % 3)], seed % 2 == 1, tolerance, offsets);
    }

    private static void check(Rule rule, List<String> results, List<String> expected) {
        if (rule.direction == Direction.BACKWARD || rule.tolerance != NO_LIMIT) {
            assertThat(results).isEqualTo(expected);
        } else {
            assertThat(results.stream().sorted())
                    .isEqualTo(expected.stream().sorted().toList());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void joinsAtOffsetsEqualTheModelHoweverTheInputsInterleave(long seed) {
        Random random = new Random(seed * 7919);
        Rule rule = rule(seed, random, 12);
        long bound = new long[] {0, 4, 20}[random.nextInt(3)];
        List<Tick> left = ticks(random, true, 15, 40, 3, bound);
        List<Tick> right = ticks(random, false, 35, 40, 2 + random.nextInt(2), bound);
        double odds = new double[] {0, 0.3, 0.3, 1}[random.nextInt(4)];
        check(
                rule,
                run(rule.join(), null, bound, interleave(left, right, random, odds)),
                rule.results(onTime(left, bound), onTime(right, bound)));
    }

    /** The log of right rows wraps, grows, meets the budget, and runs out of numbers for its keys. */
    @ParameterizedTest
    @CsvSource({
        "0, 40, 300, 256",
        "3, 5000, 300, 8",
        "6, 300, 30000, 8",
        "9, 300, 30000, 256",
        "1, 300, 300, 256",
        "8, 300, 3000, 256"
    })
    void longFeedsEqualTheModel(long seed, int keys, int reach, int budgetMebibytes) {
        Random random = new Random(seed);
        Rule rule = rule(seed, random, reach);
        List<Tick> left = ticks(random, true, 2_000, 40_000, keys, 9);
        List<Tick> right = ticks(random, false, 20_000, 40_000, keys, 9);
        Pipeline pipeline = Pipeline.create();
        Source lefts = Ticks.source(pipeline, "l", 9);
        Source rights = Ticks.source(pipeline, "r", 9);
        List<String> results = new ArrayList<>();
        lefts.keyBy("key").join(rights.keyBy("key"), rule.join()).to("out", row -> results.add(Ticks.format(row)));
        try (Engine engine = Engine.builder(pipeline)
                .workers(0)
                .memoryBytes((long) budgetMebibytes << 20)
                .warnings(message -> {})
                .start()) {
            RowWriter leftWriter = engine.writer(lefts);
            RowWriter rightWriter = engine.writer(rights);
            for (Tick tick : interleave(left, right, random, 1 / 11.0)) {
                RowWriter writer = tick.isLeft ? leftWriter : rightWriter;
                Ticks.fill(writer, tick.time, tick.key, tick.value);
                writer.append();
            }
            engine.finish();
        }
        check(rule, results, rule.results(onTime(left, 9), onTime(right, 9)));
    }

    @ParameterizedTest
    @ValueSource(longs = {NO_LIMIT, 6})
    void aJoinToTheLatestRowGoesByArrival(long life) {
        Random random = new Random(life);
        List<Tick> left = ticks(random, true, 30, 40, 3, 4);
        List<Tick> all = interleave(left, ticks(random, false, 25, 40, 3, 20), random, 0.55);
        List<Tick> onTime = onTime(left, 4);
        Map<String, Tick> latest = new HashMap<>();
        List<String> expected = new ArrayList<>();
        for (Tick tick : all) {
            Tick right = latest.get(tick.key);
            if (!tick.isLeft) {
                latest.put(tick.key, tick);
            } else if (onTime.contains(tick)) {
                expected.add(tick.text() + Tick.columns(right != null && tick.time < right.time + life ? right : null));
            }
        }
        Ttl ttl = life == NO_LIMIT ? null : Ttl.ofEventTime(ofMillis(life));
        assertThat(run(Join.latest(), ttl, 4, all)).isEqualTo(expected);
    }
}
