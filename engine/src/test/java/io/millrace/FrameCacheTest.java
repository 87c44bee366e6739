package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.error.MemoryBudgetException;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rolling totals of a busy stream are the naive ones, through all that makes their cache hand over, stop or begin again:
 * checkpoints, queries, restarts, nulls, huge values, silences, slow spells and a small budget.
 */
@ExtendWith(NoLeaks.class)
class FrameCacheTest {
    private static final int SEEDS = 24 * Integer.getInteger("millrace.seedFactor", 1);
    private static final List<String> ADDED = List.of("a", "b", "c", "d", "e");

    private static final List<Long> FIRST_MILLIS =
            List.of(0L, -2000L, Long.MIN_VALUE / Ticks.MILLI, Long.MAX_VALUE / Ticks.MILLI - 200_000);

    private record Tick(long millis, String key, Long value) {}

    @TestFactory
    Stream<DynamicTest> totalsAndQueriesAreTheNaiveOnes(@TempDir Path dir) {
        return IntStream.range(0, SEEDS)
                .mapToObj(seed -> DynamicTest.dynamicTest(
                        "seed " + seed, () -> new Script(seed, dir.resolve("run" + seed)).run()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueryShowsTheWholeFrameOfAQuietKeysLastRow(boolean checkpointBetweenItsRows, @TempDir Path dir) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 0);
        Rolling count = Rolling.overTime(Duration.ofMillis(100), Aggregates.count());
        Lines.of("out", source.keyBy("key").named("rolled").rolling(count.as("count")));
        try (Engine engine = Engines.plain(pipeline, 0).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            for (int millis = 0; millis < 190; millis++) {
                for (int i = 0; i < 4; i++) {
                    boolean quiet = i == 0 && (millis == 0 || millis == 95);
                    Ticks.fill(writer, millis, quiet ? "quiet" : "busy", 1).append();
                }
                if (millis % 10 == 9) {
                    writer.flush();
                }
                if (millis == 49 && checkpointBetweenItsRows) {
                    engine.checkpoint();
                }
            }
            assertThat(engine.query("rolled", "quiet"))
                    .map(state -> state.values().get("count"))
                    .containsExactly(2L);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void rowsThatWaitedOverARestartLeaveWithNoNewRow(int workers, @TempDir Path dir) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 1000);
        Lines out = Lines.of(
                "out",
                source.keyBy("key")
                        .rolling(
                                Rolling.overTime(Duration.ofMillis(9), Aggregates.count())
                                        .as("a"),
                                Rolling.overRows(3, Aggregates.count()).as("b")));
        try (Engine engine = Engines.plain(pipeline, workers).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            IntStream.range(0, 100)
                    .forEach(millis -> Ticks.fill(writer, millis, "k", 1).append());
            writer.flush();
        }
        try (Engine engine = Engines.plain(pipeline, workers).directory(dir).start()) {
            engine.finish();
        }
        assertThat(out.lines).hasSize(100).endsWith("99,k,1,10,3");
    }

    /** Column {@code i} holds the value times {@code i + 1}. The restart takes the frames through the tables. */
    @ParameterizedTest
    @ValueSource(ints = {1, 300})
    void framesOfManySumsKeepThemApart(int keys, @TempDir Path dir) {
        List<String> names = List.of("v1", "v2", "v3", "v4", "v5");
        Schema.Builder columns = Schema.builder().timestamp("time").int64("key");
        names.forEach(columns::int64);
        Schema schema = columns.build();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", schema, Ticks.time(0));
        Rolling[] sums = names.stream()
                .flatMap(name -> Stream.of(
                        Rolling.overTime(Duration.ofMillis(700), Aggregates.sum(name))
                                .as("timed_" + name),
                        Rolling.overRows(4, Aggregates.sum(name)).as("counted_" + name)))
                .toArray(Rolling[]::new);
        Lines out = Lines.of("out", source.keyBy("key").rolling(sums));
        SplittableRandom random = new SplittableRandom(keys);
        List<Tick> ticks = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            try (Engine engine = Engines.plain(pipeline, 0).directory(dir).start()) {
                RowWriter writer = engine.writer(source);
                for (int row = 0; row < 5000; row++) {
                    int key = random.nextInt(keys);
                    Tick tick = new Tick(ticks.size(), Integer.toString(key), random.nextLong(-50, 1000));
                    ticks.add(tick);
                    expected.add(multiplesOfSums(ticks, names.size()));
                    writer.set(schema.timestamp("time"), tick.millis * Ticks.MILLI)
                            .set(schema.int64("key"), key);
                    for (int i = 0; i < names.size(); i++) {
                        writer.set(schema.int64(names.get(i)), tick.value * (i + 1));
                    }
                    writer.append();
                }
                writer.flush();
                if (run == 1) {
                    engine.finish();
                }
            }
        }
        Lines.assertSame(out.lines, expected);
    }

    /** The result for the last of some ticks. */
    private static String multiplesOfSums(List<Tick> ticks, int multiples) {
        Tick last = ticks.get(ticks.size() - 1);
        long timed = 0;
        long counted = 0;
        for (int i = ticks.size() - 1, seen = 0; i >= 0 && (seen < 4 || i >= last.millis - 700); i--) {
            if (ticks.get(i).key.equals(last.key)) {
                timed += i >= last.millis - 700 ? ticks.get(i).value : 0;
                counted += seen++ < 4 ? ticks.get(i).value : 0;
            }
        }
        StringBuilder values = new StringBuilder(last.millis + "," + last.key);
        StringBuilder sums = new StringBuilder();
        for (int factor = 1; factor <= multiples; factor++) {
            values.append(',').append(last.value * factor);
            sums.append(',').append(timed * factor).append(',').append(counted * factor);
        }
        return values.append(sums).toString();
    }

    /** A row that is published alone never meets the cache, so that run shows what the state itself needs. */
    @Test
    void aBudgetThatHoldsTheStateHoldsTheJob() {
        int needed = 64;
        while (!fits(needed << 10, 1)) {
            needed += needed / 16;
        }
        assertThat(fits((needed + needed / 32) << 10, 1024)).isTrue();
    }

    private static boolean fits(long budget, int batchRows) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 0);
        source.keyBy("key")
                .rolling(IntStream.range(0, 8)
                        .mapToObj(i -> Rolling.overTime(Duration.ofMillis(2000 + i), Aggregates.sum("value"))
                                .as("sum" + i))
                        .toArray(Rolling[]::new))
                .to("out", row -> {});
        try (Engine engine = Engines.plain(pipeline, 0)
                .memoryBytes(budget)
                .batchRows(batchRows)
                .start()) {
            RowWriter writer = engine.writer(source);
            for (int millis = 0; millis < 5000; millis++) {
                Ticks.fill(writer, millis, "k" + millis % 50, 1).append();
            }
            engine.finish();
            return true;
        } catch (MemoryBudgetException e) {
            return false;
        }
    }

    private static final class Script {
        private final SplittableRandom random;
        private final Path dir;
        private final int keys;
        private final long spanMillis;
        private final int spanRows;
        private final Pipeline pipeline = Pipeline.create();
        private final Source source = Ticks.source(pipeline, "in", 0);
        private final List<String> results = new ArrayList<>();
        private final List<Tick> ticks = new ArrayList<>();
        private final boolean weighsByTime;
        private long millis;

        Script(int seed, Path dir) {
            this.dir = dir;
            random = new SplittableRandom(seed);
            keys = 1 + random.nextInt(seed % 3 == 0 ? 200 : 40);
            millis = FIRST_MILLIS.get(seed % FIRST_MILLIS.size());
            weighsByTime = random.nextBoolean();
            spanMillis = 1L + random.nextInt(random.nextBoolean() ? 20 : 400);
            spanRows = 1 + random.nextInt(9);
            Duration span = Duration.ofMillis(spanMillis);
            source.keyBy("key")
                    .named("rolled")
                    .rolling(
                            Rolling.overTime(span, Aggregates.count()).as("a"),
                            Rolling.overTime(
                                            span,
                                            (weighsByTime
                                                            ? Aggregates.vwap("value", "value")
                                                            : Aggregates.average("value"))
                                                    .decimals(2))
                                    .as("b"),
                            Rolling.overRows(spanRows, Aggregates.count("value"))
                                    .as("c"),
                            Rolling.overRows(
                                            spanRows,
                                            Aggregates.average("value").decimals(0))
                                    .as("d"),
                            Rolling.overRows(
                                            spanRows,
                                            Aggregates.vwap("value", "value").decimals(1))
                                    .as("e"))
                    .to("out", row -> results.add(Ticks.format(row)));
        }

        void run() {
            for (int run = 0; run < 3; run++) {
                try (Engine engine = Engines.plain(pipeline, random.nextInt(3))
                        .directory(dir)
                        .memoryBytes(random.nextInt(3) == 0 ? random.nextInt(400_000, 1_000_000) : 1 << 28)
                        .start()) {
                    for (int step = 0; step < 8; step++) {
                        write(engine.writer(source));
                        if (random.nextInt(4) == 0) {
                            engine.checkpoint();
                        } else if (random.nextInt(3) == 0) {
                            query(engine);
                        }
                    }
                    if (run == 2) {
                        engine.finish();
                    }
                }
            }
            Lines.assertSame(
                    results,
                    IntStream.range(0, ticks.size()).mapToObj(this::line).toList());
        }

        private void write(RowWriter writer) {
            int oddity = random.nextInt(12);
            millis += oddity == 0 ? random.nextLong(3 * spanMillis) : 0;
            for (int rows = random.nextInt(random.nextInt(30) == 0 ? 1500 : 300); rows > 0; rows--) {
                millis += random.nextInt(3);
                Long value = random.nextLong(-50, 1000);
                if (random.nextInt(60) == 0 && oddity == 1) {
                    value = null;
                } else if (random.nextInt(9) == 0 && oddity == 2) {
                    value = random.nextLong() >> (random.nextBoolean() ? 0 : 32);
                }
                Tick tick = new Tick(millis, "k" + random.nextInt(1 + random.nextInt(keys)), value);
                ticks.add(tick);
                writer.set(Ticks.TIME, millis * Ticks.MILLI).set(Ticks.KEY, tick.key);
                if (value != null) {
                    writer.set(Ticks.VALUE, value);
                }
                writer.append();
                if (oddity == 3) {
                    writer.flush();
                }
            }
            writer.flush();
        }

        /** The rows at the watermark still wait for their peers. */
        private void query(Engine engine) {
            long watermark = ticks.isEmpty() ? 0 : ticks.get(ticks.size() - 1).millis;
            for (int i = 0; i < keys; i++) {
                String key = "k" + i;
                List<String> expected = IntStream.range(0, ticks.size())
                        .filter(row -> ticks.get(row).key.equals(key) && ticks.get(row).millis < watermark)
                        .max()
                        .stream()
                        .mapToObj(row -> (ticks.get(row).millis + spanMillis < watermark ? "null,null" : overTime(row))
                                + "," + overRows(row))
                        .toList();
                assertThat(engine.query("rolled", key))
                        .map(state -> ADDED.stream()
                                .map(column -> spell(state.values().get(column)))
                                .collect(Collectors.joining(",")))
                        .as(key)
                        .isEqualTo(expected);
            }
        }

        private String line(int row) {
            Tick tick = ticks.get(row);
            return tick.millis + "," + tick.key + "," + tick.value + "," + overTime(row) + "," + overRows(row);
        }

        private String overTime(int row) {
            Tick last = ticks.get(row);
            List<Tick> frame = ticks.stream()
                    .filter(tick -> tick.millis <= last.millis && tick.millis >= last.millis - spanMillis)
                    .filter(tick -> tick.key.equals(last.key))
                    .toList();
            return frame.size() + "," + quotient(frame, weighsByTime ? 2 : 1, 2);
        }

        private String overRows(int row) {
            List<Tick> frame = new ArrayList<>();
            for (int i = row; i >= 0 && frame.size() < spanRows; i--) {
                if (ticks.get(i).key.equals(ticks.get(row).key)) {
                    frame.add(ticks.get(i));
                }
            }
            return sum(frame, 0) + "," + quotient(frame, 1, 0) + "," + quotient(frame, 2, 1);
        }

        /** The sum of a power of the values, over that of the power before. */
        private static String quotient(List<Tick> frame, int power, int decimals) {
            BigDecimal divisor = sum(frame, power - 1);
            return spell(
                    divisor.signum() == 0 ? null : sum(frame, power).divide(divisor, decimals, RoundingMode.HALF_EVEN));
        }

        private static String spell(Object value) {
            return value instanceof BigDecimal decimal
                    ? decimal.stripTrailingZeros().toPlainString()
                    : String.valueOf(value);
        }

        private static BigDecimal sum(List<Tick> frame, int power) {
            return frame.stream()
                    .map(Tick::value)
                    .filter(Objects::nonNull)
                    .map(value -> BigDecimal.valueOf(value).pow(power))
                    .reduce(BigDecimal.ZERO, BigDecimal::add);
        }
    }
}
