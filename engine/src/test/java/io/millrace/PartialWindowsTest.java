package io.millrace;

import static io.millrace.Ticks.MILLI;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Workers that take turns at a window's batches give what one thread gives, in the same order. */
@ExtendWith(NoLeaks.class)
class PartialWindowsTest {
    private static final int SEEDS = 20 * Integer.getInteger("millrace.seedFactor", 1);
    private static final int BOUND_MILLIS = 3;

    @TestFactory
    Stream<DynamicTest> resultsAndAnswersAreThoseOfOneThread(@TempDir Path dir) {
        return IntStream.range(0, SEEDS)
                .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> {
                    Script alone = new Script(seed, 0, dir.resolve("alone" + seed));
                    Script shared = new Script(seed, 2 + seed % 3, dir.resolve("shared" + seed));
                    shared.out.assertAre(alone.out.lines);
                    assertThat(shared.answers).isEqualTo(alone.answers);

                    // In mid-window, the journal has the ids of the second run take the place of the first's.
                    shared.out.lines.clear();
                    Engines.plain(shared.pipeline, 2).ringEntries(32).replay(dir.resolve("shared" + seed));
                    shared.out.assertAre(alone.out.lines);
                }));
    }

    /** Rows of one key would otherwise all fall to one worker. */
    @Test
    void bothWorkersShareTheRowsOfOneKey() {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 0);
        Lines out = Lines.of("out", Ticks.sums(source, Ticks.tumbling(10)));
        try (Engine engine = Engines.plain(pipeline, 2).start()) {
            writeOneKey(engine.writer(source), 1 << 20);
            engine.finish();
            assertThat(engine.metrics().workers()).hasSize(2).allMatch(worker -> worker.share() > 0.4);
        }
        assertThat(out.lines).containsExactly("0,10,k," + (1 << 20));
    }

    /** One worker has a key's own state for the second window, and the other has partial states alone. Both must close it at the same watermark. */
    @Test
    void aWindowThatIsOnlyPartialClosesInItsPlace() {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 0);
        Lines out = Lines.of("out", Ticks.sums(source, Ticks.tumbling(1000)));
        try (Engine engine = Engines.plain(pipeline, 2).ringEntries(16).start()) {
            RowWriter writer = engine.writer(source);
            writeEightKeys(writer, 20 * 1024, 0, 0);
            writeEightKeys(writer, 1, 1000, 0);
            writeEightKeys(writer, 1024, 1000, 0);
            writeEightKeys(writer, 100, 2000, 1);
            engine.finish();
        }
        assertThat(out.lines.stream().filter(line -> line.startsWith("1000,")).map(line -> line.split(",", -1)[2]))
                .containsExactly("k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7");
    }

    private static void writeEightKeys(RowWriter writer, int rows, long firstMillis, long stepMillis) {
        for (int row = 0; row < rows; row++) {
            Ticks.fill(writer, firstMillis + row * stepMillis, "k" + row % 8, 1).append();
        }
        writer.flush();
    }

    /** The second run gives the ids to other keys, while a window has partial states alone. */
    @Test
    void partialStatesKeepTheirKeysWhenIdsChange(@TempDir Path dir) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 0);
        Lines out = Lines.of("out", Ticks.sums(source, Ticks.tumbling(1000)));
        try (Engine engine = Engines.plain(pipeline, 0).directory(dir).start()) {
            writeEightKeys(engine.writer(source), 1, 0, 0);
            writeEightKeys(engine.writer(source), 20 * 1024, 0, 0);
            writeEightKeys(engine.writer(source), 1024, 1000, 0);
        }
        try (Engine engine = Engines.plain(pipeline, 0).directory(dir).start()) {
            Ticks.fill(engine.writer(source), 1000, "other", 1).append();
            engine.finish();
        }
        List<String> live = List.copyOf(out.lines);
        out.lines.clear();

        Engines.plain(pipeline, 2).ringEntries(16).replay(dir);

        out.assertAre(live);
    }

    /** The filter fails on one worker only, once the other waits for it. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aWorkerThatFailsHoldsUpNoOther() {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 0);
        int[] calls = {0};
        Flow kept = source.filter(row -> {
            if (Thread.currentThread().getName().endsWith("-1") && ++calls[0] == 300_000) {
                while (!someWorkerWaitsForAnother()) {
                    Thread.onSpinWait();
                }
                throw new IllegalStateException("on purpose");
            }
            return true;
        });
        Lines.of("out", Ticks.sums(kept, Ticks.tumbling(10)));

        assertThatThrownBy(() -> {
                    try (Engine engine = Engines.plain(pipeline, 2).start()) {
                        writeOneKey(engine.writer(source), 1 << 20);
                        engine.finish();
                    }
                })
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("on purpose");
    }

    private static boolean someWorkerWaitsForAnother() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getClassName().contains("PeerValues")
                        && frame.getMethodName().equals("await"));
    }

    private static void writeOneKey(RowWriter writer, int rows) {
        for (int row = 0; row < rows; row++) {
            Ticks.fill(writer, 1, "k", 1).append();
        }
        writer.flush();
    }

    /** One job and its input, which follow from the seed alone. Many rows share a time, so first and last depend on their order. */
    private static final class Script {
        final Pipeline pipeline = Pipeline.create();
        final Lines out;
        final List<String> answers = new ArrayList<>();
        private final SplittableRandom random;
        private final int keys;
        private long millis = -150;

        Script(int seed, int workers, Path dir) {
            random = new SplittableRandom(seed);
            keys = 1 + random.nextInt(28);
            Source source = Ticks.source(pipeline, "in", BOUND_MILLIS);
            Flow rows = seed % 4 == 1
                    ? source.filter(row -> row.isNull(Ticks.VALUE) || row.get(Ticks.VALUE) % 5 != 0)
                    : source;
            WindowResults bars = rows.keyBy("key")
                    .named("bars")
                    .window(seed % 10 == 9 ? Windows.global() : Windows.tumbling(ofMillis(60)))
                    .aggregate(
                            Aggregates.first("value").as("first"),
                            Aggregates.last("value").as("last"),
                            Aggregates.min("value").as("least"),
                            Aggregates.max("key").as("text"),
                            Aggregates.average("value").as("mean"),
                            Aggregates.count().as("count"));
            out = Lines.of("out", seed % 5 == 2 ? bars.top(3, "count") : bars);
            for (int run = 0; run < 2; run++) {
                try (Engine engine = Engines.plain(pipeline, workers)
                        .directory(dir)
                        .batchRows(512)
                        .ringEntries(32 << random.nextInt(2))
                        .start()) {
                    feed(engine, engine.writer(source));
                    if (run == 1) {
                        engine.finish();
                    }
                }
            }
        }

        private void feed(Engine engine, RowWriter writer) {
            for (int batch = 0; batch < 250; batch++) {
                int oddity = random.nextInt(400);
                millis += oddity == 0 ? random.nextInt(200) : random.nextInt(2);
                for (int rows = oddity == 1 || (batch == 0 && keys % 2 == 0) ? 1 + random.nextInt(20) : 512;
                        rows > 0;
                        rows--) {
                    append(
                            writer,
                            oddity == 2 && rows % 100 == 0 ? millis - 90 : millis - random.nextInt(BOUND_MILLIS));
                }
                writer.flush();
                if (oddity == 3 || oddity == 4) {
                    engine.checkpoint();
                } else if (oddity == 5 || oddity == 6) {
                    engine.query("bars", "k" + random.nextInt(keys))
                            .forEach(state -> answers.add(state.values().toString()));
                } else if (oddity == 7) {
                    writer.advanceWatermark((millis + random.nextInt(40)) * MILLI);
                }
            }
        }

        /** Some keys are so rare that they first come in the middle of a window. */
        private void append(RowWriter writer, long time) {
            int key = random.nextInt(3000) == 0 ? keys + random.nextInt(3) : random.nextInt(keys);
            Ticks.fill(writer, time, "k" + key, random.nextLong(-1000, 1000));
            if (random.nextInt(5000) == 0) {
                writer.setNull(random.nextBoolean() ? Ticks.KEY : Ticks.VALUE);
            }
            writer.append();
        }
    }
}
