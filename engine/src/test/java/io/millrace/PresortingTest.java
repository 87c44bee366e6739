package io.millrace;

import static io.millrace.Ticks.MILLI;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A ring of one entry always counts as busy, so its writer sorts every large batch. With no worker, none is sorted by the writer. */
@ExtendWith(NoLeaks.class)
class PresortingTest {
    @TestFactory
    Stream<DynamicTest> rowsThatTheWriterHasSortedGiveTheSameResults(@TempDir Path dir) {
        return IntStream.range(0, 12)
                .mapToObj(seed -> DynamicTest.dynamicTest(
                        "seed " + seed,
                        () -> Lines.assertSame(
                                run(seed, 1, dir.resolve("sorted" + seed)),
                                run(seed, 0, dir.resolve("plain" + seed)))));
    }

    /** The first batch is published while the worker is held up, and so is sorted. The second finds the ring empty. */
    @Test
    void theOrderOfRowsThatWereAllSetAsideIsNotUsedForTheNext() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("in", Ticks.SCHEMA, EventTime.of("time"));
        Lines out = Lines.of(
                "out",
                source.keyBy("key")
                        .rolling(Rolling.overRows(2, Aggregates.sum("value")).as("last")));
        CompletableFuture<Void> published = new CompletableFuture<>();
        source.late().to("late", row -> published.join());
        long farAhead = 2 * 86_400_000L;
        try (Engine engine =
                Engines.plain(pipeline, 1).ringEntries(4).clock(() -> 0).start()) {
            RowWriter writer = engine.writer(source);
            Ticks.fill(writer, farAhead, "k", 0).publish();
            Ticks.fill(writer, farAhead, "k", 0).publish();
            IntStream.range(0, 200)
                    .forEach(i -> Ticks.fill(writer, farAhead + 200 - i, "k", 0).append());
            writer.flush();
            published.complete(null);
            engine.drain();
            IntStream.range(0, 200).forEach(i -> Ticks.fill(writer, i, "k", i).append());
            engine.finish();
        }

        out.assertAre(IntStream.range(0, 200)
                .mapToObj(i -> i + ",k," + i + "," + Math.max(0, 2 * i - 1))
                .toList());
    }

    /** Times tie often, a few rows are late or far ahead, and checkpoints empty the buffer of waiting rows. */
    private static List<String> run(int seed, int workers, Path dir) {
        SplittableRandom random = new SplittableRandom(seed);
        int disorder = new int[] {1, 30, 400, 2000}[seed % 4];
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", disorder);
        Lines out = Lines.of(
                "out",
                source.keyBy("key")
                        .rolling(
                                Rolling.overTime(Duration.ofMillis(50), Aggregates.sum("value"))
                                        .as("recent"),
                                Rolling.overRows(3, Aggregates.sum("value")).as("last")));
        try (Engine engine =
                Engines.plain(pipeline, workers).ringEntries(1).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            long row = 0;
            for (int batch = 0; batch < 20; batch++) {
                for (int left = 1 + random.nextInt(1100); left > 0; left--, row++) {
                    long stray = random.nextInt(3000) == 0 ? random.nextLong(-2L * disorder, 2L * disorder) : 0;
                    writer.set(Ticks.TIME, (row / 2 + random.nextInt(disorder) + stray) * MILLI)
                            .set(Ticks.KEY, "k" + random.nextInt(20))
                            .set(Ticks.VALUE, row)
                            .append();
                }
                writer.flush();
                if (random.nextInt(8) == 0) {
                    engine.checkpoint();
                }
            }
            engine.finish();
        }
        return out.lines;
    }
}
