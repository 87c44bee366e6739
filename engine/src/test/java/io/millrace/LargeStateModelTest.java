package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators against naive models, at sizes where they change how they hold their state. */
@ExtendWith(NoLeaks.class)
class LargeStateModelTest {
    private static final int KEYS = 5000;
    private static final int WINDOW = 1000;

    private final Pipeline pipeline = Pipeline.create();
    private final Random random = new Random(7);

    static Flow rollingSums(Flow flow, int rows, long spanMillis) {
        return flow.keyBy("key")
                .rolling(
                        Rolling.overRows(rows, Aggregates.sum("value")).as("of_rows"),
                        Rolling.overTime(Duration.ofMillis(spanMillis), Aggregates.sum("value"))
                                .as("of_time"));
    }

    private void run(EngineBuilder builder, Source source, List<WideTick> rows) {
        try (Engine engine = builder.start()) {
            WideTick.send(engine.writer(source), rows);
            engine.finish();
        }
    }

    /** Ten rows a millisecond, of which some are far behind, and in some stretches a few have keys too long for an id. */
    private List<WideTick> manyKeys(int count) {
        List<WideTick> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int key = random.nextInt(KEYS);
            String name = i / 4000 % 5 == 3 && key % 500 == 0
                    ? "x".repeat(70) + key
                    : key % 3 == 0 ? "a-key-of-three-words-" + key : "k" + key;
            long behind = random.nextInt(20) == 0 ? random.nextInt(2500) : random.nextInt(200);
            rows.add(new WideTick(i / 10 - behind, name, (long) random.nextInt(1000)));
        }
        return rows;
    }

    private WindowResults tumblingSums(Source source, long lateness) {
        return source.keyBy("key")
                .window(Ticks.tumbling(WINDOW))
                .allowedLateness(Duration.ofMillis(lateness))
                .aggregate(Aggregates.sum("value").as("value"));
    }

    private void sendMixed(Engine engine, RowWriter writer, List<WideTick> rows) {
        for (WideTick row : rows) {
            row.fill(writer);
            if (row.key().length() <= 64 && random.nextBoolean()) {
                writer.set(WideTick.KEY, engine.symbol(row.key()));
            }
            writer.append();
        }
        writer.flush();
    }

    @ParameterizedTest
    @CsvSource({"0, 150, 0", "0, 1400, 700", "1, 150, 1200", "3, 150, 700", "3, 1400, 0"})
    void tumblingWindowsOfManyKeysSumRowsThatComeOutOfOrder(int workers, long bound, long lateness) {
        Source source = WideTick.source(pipeline, "p", bound);
        Lines out = Lines.of("out", tumblingSums(source, lateness));
        List<WideTick> rows = manyKeys(60_000);
        try (Engine engine = Engines.plain(pipeline, workers).batchRows(300).start()) {
            sendMixed(engine, engine.writer(source), rows);
            engine.finish();
        }
        out.assertAre(NaiveSums.tumbling(rows, WINDOW, bound, lateness));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void tumblingWindowsOfManyKeysOutliveQueriesCheckpointsAndKills(int workers, @TempDir Path root)
            throws IOException {
        Source source = WideTick.source(pipeline, "p", 150);
        WindowResults sums = tumblingSums(source, 600);
        Lines out = Lines.of("out", sums);
        List<WideTick> rows = manyKeys(66_000);
        for (int run = 0; run < 3; run++) {
            Path dir = root.resolve("run" + run);
            try (Engine engine = Engines.plain(pipeline, run == 1 ? 2 : workers)
                    .directory(dir)
                    .start()) {
                RowWriter writer = engine.writer(source);
                int from = run * 22_000;
                sendMixed(engine, writer, rows.subList(from, from + 11_000));
                engine.checkpoint();
                sendMixed(engine, writer, rows.subList(from + 11_000, from + 14_000));
                engine.checkpoint();
                sendMixed(engine, writer, rows.subList(from + 14_000, from + 21_000));
                assertNewestWindowIsShown(engine, sums.name(), rows.subList(0, from + 21_000));
                sendMixed(engine, writer, rows.subList(from + 21_000, from + 22_000));
                engine.drain();
                if (run < 2) {
                    DirectoryImage.of(dir).restore(root.resolve("run" + (run + 1)));
                } else {
                    engine.finish();
                }
            }
        }
        out.assertAre(NaiveSums.tumbling(rows, WINDOW, 150, 600));
    }

    private static void assertNewestWindowIsShown(Engine engine, String operator, List<WideTick> rows) {
        long start = rows.stream().mapToLong(WideTick::millis).max().orElseThrow() / WINDOW * WINDOW;
        Map<String, Long> sums = new LinkedHashMap<>();
        rows.stream()
                .filter(row -> row.millis() >= start)
                .forEach(row -> sums.merge(row.key(), row.value(), Long::sum));
        assertThat(sums).hasSizeGreaterThan(10);
        sums.keySet().stream()
                .limit(10)
                .forEach(key -> assertThat(engine.query(operator, key))
                        .filteredOn(row ->
                                Instant.ofEpochMilli(start).equals(row.values().get("window_start")))
                        .extracting(row -> String.valueOf(row.values().get("value")))
                        .containsExactly(sums.get(key).toString()));
    }

    @ParameterizedTest
    @CsvSource({"0, 700, 1", "1, 700, 10", "3, 700, 300", "0, 100, 300", "1, 512, 1", "3, 513, 18"})
    void slidingWindowsSumKeysWithManyOrShuffledSlices(int workers, int size, int disorder, @TempDir Path dir) {
        Source source = WideTick.source(pipeline, "p", disorder);
        Lines out = Lines.of("out", Ticks.sums(source, Windows.sliding(Duration.ofMillis(size), Duration.ofMillis(1))));
        List<WideTick> rows = new ArrayList<>();
        for (int i = 0; i < 12_000; i++) {
            // The silence frees every key, so that each begins anew.
            int now = i / 4 + (i < 8000 ? 0 : 2000);
            String key = i % 4 < 3 ? "busy" + i % 4 : "rare" + random.nextInt(4);
            rows.add(new WideTick(now - random.nextInt(disorder), key, (long) random.nextInt(1000)));
        }
        try (Engine engine = Engines.plain(pipeline, workers).directory(dir).start()) {
            WideTick.send(engine.writer(source), rows.subList(0, 1900));
        }
        run(Engines.plain(pipeline, workers).directory(dir), source, rows.subList(1900, rows.size()));
        out.assertAreInAnyOrder(NaiveSums.sliding(rows, size));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aRollingSumIsNullWhileItsFrameHoldsOnlyNulls(int workers) {
        Source source = WideTick.source(pipeline, "p", 5);
        Lines out = Lines.of("out", rollingSums(source, 70, 40));
        List<WideTick> rows = new ArrayList<>();
        for (int run = 0; run < 40; run++) {
            for (int i = random.nextInt(600); i >= 0; i--) {
                Long value = run % 2 == 0 ? null : Long.valueOf(random.nextInt(5) - 2);
                rows.add(new WideTick(rows.size() / 3 - random.nextInt(5), "k" + random.nextInt(3), value));
            }
        }
        run(Engines.plain(pipeline, workers), source, rows);
        out.assertAre(NaiveSums.rolling(rows, 70, 40));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aFrameOfTimeTakesInMoreRowsOfOneTimeThanABatchHolds(int workers) {
        Source source = WideTick.source(pipeline, "p", 0);
        Lines out = Lines.of("out", rollingSums(source, 1100, 1));
        List<WideTick> rows = new ArrayList<>();
        int[] counts = {5, 2600, 1024, 1, 1025, 30};
        for (int time = 0; time < counts.length; time++) {
            for (int i = 0; i < counts[time]; i++) {
                rows.add(new WideTick(
                        time, i % 5 == 0 ? "b" : "a", i % 7 == 0 ? null : Long.valueOf(random.nextInt(100))));
            }
        }
        run(Engines.plain(pipeline, workers), source, rows);
        out.assertAre(NaiveSums.rolling(rows, 1100, 1));
    }

    /** Some 12,000 rows wait at a time, and this budget keeps at most 4,096 of them outside the tables. */
    @ParameterizedTest
    @CsvSource({"0, 3000", "1, 4", "3, 3000"})
    void rowsLeaveInOrderOfTimeWhenMoreWaitThanASmallBudgetKeepsAtHand(int workers, int disorder) {
        Source left = WideTick.source(pipeline, "l", 3000);
        Source right = WideTick.source(pipeline, "r", 3000);
        Lines rolled = Lines.of("rolled", rollingSums(left, 3, 100));
        Lines joined = Lines.of("joined", left.keyBy("key").join(right.keyBy("key"), Join.asOf()));
        List<WideTick> lefts = new ArrayList<>();
        List<WideTick> rights = new ArrayList<>();
        for (int i = 0; i < 24_000; i++) {
            lefts.add(new WideTick(i / 4 - random.nextInt(disorder), "k" + random.nextInt(50), (long) i));
            rights.add(new WideTick(i / 4 - random.nextInt(disorder), "k" + random.nextInt(50), (long) -i));
        }
        try (Engine engine =
                Engines.plain(pipeline, workers).memoryBytes(48 << 20).start()) {
            RowWriter leftWriter = engine.writer(left);
            RowWriter rightWriter = engine.writer(right);
            for (int i = 0; i < lefts.size(); i += 1500) {
                WideTick.send(leftWriter, lefts.subList(i, i + 1500));
                WideTick.send(rightWriter, rights.subList(i, i + 1500));
            }
            engine.finish();
        }
        rolled.assertAre(NaiveSums.rolling(lefts, 3, 100));
        joined.assertAre(NaiveSums.asOf(lefts, rights));
    }
}
