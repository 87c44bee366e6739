package io.millrace;

import static io.millrace.Ticks.MILLI;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.WindowModel.Tick;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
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
 * Windows over a busy stream give the naive results, in order, through all that moves their state between its dense form and the
 * tables: checkpoints, queries, restarts, late rows, rows far ahead, silences, new keys and a small budget.
 */
@ExtendWith(NoLeaks.class)
class BusyWindowsTest {
    private static final int SEEDS = 36 * Integer.getInteger("millrace.seedFactor", 1);
    private static final int ROWS = 6000;

    @TestFactory
    Stream<DynamicTest> resultsAreTheNaiveOnes(@TempDir Path dir) {
        return IntStream.range(0, SEEDS)
                .mapToObj(seed -> DynamicTest.dynamicTest(
                        "seed " + seed, () -> new Script(seed, dir.resolve("run" + seed)).run()));
    }

    /** A key that sits out some windows merges the slices of its late rows when it next closes one, whatever other keys do. */
    @ParameterizedTest
    @ValueSource(ints = {0, 2, 3})
    void lateRowsOfAQuietKeyAreSummedSliceBySlice(int workers) {
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("key", 8)
                .float64("value")
                .build();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", schema, Ticks.time(50));
        Lines out = Lines.of("out", Ticks.sums(source, Windows.sliding(ofMillis(160), ofMillis(10))));
        try (Engine engine = Engines.plain(pipeline, workers).start()) {
            RowWriter writer = engine.writer(source);
            for (String row : "5,K,0 165,J,0 205,K,0 235,J,0 175,K,1e16 165,K,1 175,K,-1e16".split(" ", -1)) {
                String[] parts = row.split(",", -1);
                writer.set(schema.timestamp("time"), Long.parseLong(parts[0]) * MILLI)
                        .set(schema.text("key"), parts[1])
                        .set(schema.float64("value"), Double.parseDouble(parts[2]))
                        .publish();
            }
            engine.finish();
        }
        assertThat(out.lines).contains("30,190,K,1.0");
    }

    /** Float sums depend on the order of their merges. Over RocksDB no dense form is used. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void slidingFloatSumsAreTheSameOnBothBackends(int seed, @TempDir Path dir) {
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("key", 8)
                .float64("value")
                .build();
        List<List<String>> outputs = new ArrayList<>();
        for (StateBackend backend : StateBackend.values()) {
            Pipeline pipeline = Pipeline.create();
            Source source = pipeline.source("in", schema, Ticks.time(50));
            outputs.add(Lines.of("out", Ticks.sums(source, Windows.sliding(ofMillis(160), ofMillis(10L * seed))))
                    .lines);
            SplittableRandom random = new SplittableRandom(seed);
            try (Engine engine = Engines.plain(pipeline, 0)
                    .directory(dir.resolve(backend.name()))
                    .state(backend)
                    .start()) {
                RowWriter writer = engine.writer(source);
                for (int row = 0; row < ROWS; row++) {
                    int key = random.nextInt(12);
                    boolean burstsLate = random.nextInt(150) == 0;
                    for (int i = 0; i < (burstsLate ? 4 : 1); i++) {
                        writer.set(
                                        schema.timestamp("time"),
                                        (12L * row - random.nextInt(burstsLate ? 110 : 50)) * MILLI)
                                .set(schema.text("key"), "k" + key)
                                .set(schema.float64("value"), random.nextGaussian())
                                .append();
                    }
                }
                engine.finish();
            }
        }
        Lines.assertSame(outputs.get(0), outputs.get(1));
    }

    /** A key that comes back closes after those that have stayed. Over RocksDB no dense form is used. */
    @ParameterizedTest
    @ValueSource(ints = {40, 9000})
    void keysThatComeAndGoSlideInTheSameOrderOnBothBackends(int keys, @TempDir Path dir) {
        List<List<String>> outputs = new ArrayList<>();
        for (StateBackend backend : StateBackend.values()) {
            Pipeline pipeline = Pipeline.create();
            Source source = Ticks.source(pipeline, "in", 0);
            outputs.add(Lines.of("out", Ticks.sums(source, Windows.sliding(ofMillis(30), ofMillis(10)))).lines);
            SplittableRandom random = new SplittableRandom(keys);
            for (int run = 0; run < 2; run++) {
                try (Engine engine = Engines.plain(pipeline, 2 * run)
                        .directory(dir.resolve(backend.name()))
                        .state(backend)
                        .start()) {
                    RowWriter writer = engine.writer(source);
                    for (int row = 2 * run * ROWS; row < 2 * (run + 1) * ROWS; row++) {
                        int key = random.nextInt(keys);
                        writer.set(Ticks.TIME, (100 + 2L * row) * MILLI).set(Ticks.VALUE, row);
                        (key == 0 ? writer : writer.set(Ticks.KEY, "k" + key)).append();
                        if (row > 3 * ROWS / 2 && row % 1000 == 0) {
                            writer.flush();
                            engine.checkpoint();
                        }
                    }
                    writer.flush();
                    if (run == 1) {
                        engine.finish();
                    }
                }
            }
        }
        assertThat(outputs.get(0)).hasSizeGreaterThan(4 * ROWS);
        Lines.assertSame(outputs.get(0), outputs.get(1));
    }

    /** Short windows are copied for a checkpoint, and long ones moved. */
    @ParameterizedTest
    @ValueSource(ints = {10, 10_000})
    void keysOfTwoTextsWithNullsOutliveARestart(int windowMillis, @TempDir Path dir) {
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("symbol", 24)
                .text("venue", 4)
                .build();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", schema, Ticks.time(0));
        Lines out = Lines.of(
                "out",
                source.keyBy("symbol", "venue")
                        .window(Ticks.tumbling(windowMillis))
                        .aggregate(Aggregates.count()));
        Map<String, Integer> counts = new LinkedHashMap<>();
        SplittableRandom random = new SplittableRandom(windowMillis);
        for (int run = 0; run < 3; run++) {
            try (Engine engine = Engines.plain(pipeline, run).directory(dir).start()) {
                RowWriter writer = engine.writer(source);
                for (int row = 1100 * run; row < 1100 * (run + 1); row++) {
                    String symbol = random.nextInt(5) == 0 ? null : "a rather long symbol " + random.nextInt(4);
                    String venue = random.nextInt(5) == 0 ? null : "v" + random.nextInt(3);
                    writer.set(schema.timestamp("time"), row / 8 * MILLI);
                    if (symbol != null) {
                        writer.set(schema.text("symbol"), symbol);
                    }
                    (venue == null ? writer : writer.set(schema.text("venue"), venue)).append();
                    int start = row / 8 / windowMillis * windowMillis;
                    counts.merge(start + "," + (start + windowMillis) + "," + symbol + "," + venue, 1, Integer::sum);
                }
                writer.flush();
                if (run == 2) {
                    engine.finish();
                }
            }
        }
        out.assertAre(counts.entrySet().stream()
                .map(count -> count.getKey() + "," + count.getValue())
                .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"tumbling", "sliding", "session"})
    void aKeyMayHaveTheMostTextColumns(String kind) {
        String[] names = IntStream.range(0, 64).mapToObj(column -> "k" + column).toArray(String[]::new);
        Schema.Builder columns = Schema.builder().timestamp("time");
        Stream.of(names).forEach(name -> columns.text(name, 4));
        Schema schema = columns.build();
        Window window = switch (kind) {
            case "tumbling" -> Ticks.tumbling(10);
            case "sliding" -> Windows.sliding(ofMillis(10), ofMillis(5));
            default -> Windows.session(ofMillis(10));
        };
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", schema, Ticks.time(0));
        Lines out = Lines.of("out", source.keyBy(names).window(window).aggregate(Aggregates.count()));
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            for (int row = 0; row < 1800; row++) {
                writer.set(schema.timestamp("time"), (10 + row / 300 * 20) * MILLI);
                for (String name : names) {
                    writer.set(schema.text(name), engine.symbol(name.equals("k63") ? "v" + row % 3 : "a"));
                }
                writer.append();
                if (row % 300 == 299) {
                    writer.flush();
                }
            }
            engine.finish();
        }
        out.assertAre(IntStream.range(0, 24)
                .filter(slide -> slide % 4 == 2 || (slide % 4 == 1 && kind.equals("sliding")))
                .mapToObj(slide -> 5 * slide + "," + (5 * slide + 10) + "," + "a,".repeat(63))
                .flatMap(start -> Stream.of(start + "v0,100", start + "v1,100", start + "v2,100"))
                .toList());
    }

    /** Each key's slot is far larger than its entry in a dense form, which must leave room for all of them. */
    @Test
    void aCheckpointFitsABudgetThatHoldsTheSlots(@TempDir Path dir) {
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("key", 248)
                .int64("value")
                .build();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", schema, Ticks.time(0));
        Lines out =
                Lines.of("out", source.keyBy("key").window(Ticks.tumbling(10)).aggregate(Aggregates.count()));
        try (Engine engine =
                Engines.plain(pipeline, 0).directory(dir).memoryBytes(64 << 20).start()) {
            RowWriter writer = engine.writer(source);
            for (int key = 0; key < 185_000; key++) {
                writer.set(schema.timestamp("time"), 0)
                        .set(schema.text("key"), engine.symbol("k" + key))
                        .set(schema.int64("value"), 1)
                        .append();
            }
            writer.flush();
            engine.checkpoint();
            engine.finish();
        }
        assertThat(out.lines).hasSize(185_000);
    }

    private static final class Script {
        private final SplittableRandom random;
        private final Path dir;
        private final Pipeline pipeline = Pipeline.create();
        private final long boundMillis;
        private final Source source;
        private final WindowModel model;
        private final Lines out;

        /** One row in so many is odd in some way, and one in so many is followed by something other than a row. */
        private final int rarity;

        private final int rowsPerMilli;
        private final long budget;
        private int keys;
        private long now;

        Script(int seed, Path dir) {
            this.random = new SplittableRandom(seed);
            this.dir = dir;
            long size = 4 + random.nextLong(40);
            long slide = 1 + size / (2 + random.nextInt(8));
            boundMillis = random.nextInt(3) == 0 ? 0 : random.nextLong(3 * size);
            rarity = 100 << random.nextInt(6);
            rowsPerMilli = 1 << random.nextInt(6);
            budget = random.nextInt(4) == 0 ? 6 << 20 : 1 << 30;
            keys = 1 << random.nextInt(9);
            source = Ticks.source(pipeline, "in", boundMillis);
            Window window = switch (seed % 3) {
                case 0 -> Ticks.tumbling(size);
                case 1 -> Windows.sliding(ofMillis(size), ofMillis(slide));
                default -> Windows.session(ofMillis(size));
            };
            model = switch (seed % 3) {
                case 0 -> new GridModel(Grid.ofMillis(size, size, 0), false, 0);
                case 1 -> new GridModel(Grid.ofMillis(size, slide, 0), true, 0);
                default -> new SessionModel(size * MILLI, 0);
            };
            out = Lines.of(
                    "out",
                    source.keyBy("key")
                            .named("windows")
                            .window(window)
                            .aggregate(
                                    Aggregates.sum("value").as("sum"),
                                    Aggregates.count().as("count"),
                                    Aggregates.first("value").as("first"),
                                    Aggregates.last("value").as("last")));
        }

        void run() {
            for (int row = 0; row < ROWS; ) {
                try (Engine engine = start()) {
                    RowWriter writer = engine.writer(source);
                    do {
                        append(writer, ++row);
                    } while (row < ROWS && goesOn(engine, writer));
                    writer.flush();
                    if (row == ROWS) {
                        engine.finish();
                    }
                }
            }
            model.watermark(Long.MAX_VALUE);
            List<String> expected = model.panes.stream()
                    .map(pane -> "%s,%s,%d,%d,%d,%d"
                            .formatted(
                                    pane.span(),
                                    pane.key(),
                                    pane.summary().sum(),
                                    pane.summary().count(),
                                    pane.summary().first(),
                                    pane.summary().last()))
                    .toList();
            out.assertAre(expected);
        }

        private Engine start() {
            int workers = random.nextInt(3);
            EngineBuilder settings = Engines.plain(pipeline, workers)
                    .directory(dir)
                    .memoryBytes(budget)
                    .batchRows(random.nextInt(4) == 0 ? 1 + random.nextInt(20) : 1024);
            return (workers == 1 && random.nextBoolean() ? settings.collectorThread() : settings).start();
        }

        private void append(RowWriter writer, int arrival) {
            now += random.nextInt(rowsPerMilli) == 0 ? 1 : 0;
            long millis = now - random.nextLong(boundMillis + 1);
            switch (random.nextInt(4 * rarity)) {
                case 0 -> millis -= random.nextInt(60);
                case 1 -> millis += random.nextInt(100);
                case 2 -> now += random.nextInt(500);
                case 3 -> keys = 1 << random.nextInt(9);
                default -> {}
            }
            Tick tick = new Tick(arrival, millis * MILLI, "k" + random.nextInt(keys), random.nextInt(100) - 20);
            Ticks.fill(writer, millis, tick.key(), tick.value()).append();
            model.add(tick);
            if (tick.time() - boundMillis * MILLI > model.watermark) {
                model.watermark(tick.time() - boundMillis * MILLI);
            }
        }

        /** Returns false if it is time for a restart. */
        private boolean goesOn(Engine engine, RowWriter writer) {
            int draw = random.nextInt(8 * rarity);
            if (draw < 8) {
                writer.flush();
            }
            if (draw >= 1 && draw <= 3) {
                engine.checkpoint();
            } else if (draw == 4) {
                assertThat(engine.query("windows", "unseen")).isEmpty();
            }
            return draw != 0;
        }
    }

    /** A grid that is too small is unloaded and made anew, which shows as heap. */
    @Test
    void slidingWindowsMakeRoomForBurstsOfKeysThatAreSoonOver() {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 0);
        Ticks.sums(source, Windows.sliding(Duration.ofMillis(6), Duration.ofMillis(1)))
                .to("out", row -> {});
        String[] keys = IntStream.range(0, 40).mapToObj(i -> "k" + i).toArray(String[]::new);
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            RowWriter writer = engine.writer(source);
            long least = Allocations.leastInARound(5, round -> {
                long millis = round * 100 * 20 * 10;
                for (int burst = 0; burst < 100; burst++) {
                    for (String key : keys) {
                        Ticks.fill(writer, millis, key, 1).append();
                    }
                    for (int i = 0; i < 20; i++) {
                        Ticks.fill(writer, millis += 10, keys[0], 1).append();
                    }
                }
            });
            assertThat(least).isLessThan(1000);
        }
    }
}
