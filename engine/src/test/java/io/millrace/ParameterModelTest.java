package io.millrace;

import static io.millrace.Ticks.KEY;
import static io.millrace.Ticks.MILLI;
import static io.millrace.Ticks.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.extension.ColumnFunction;
import io.millrace.extension.KeyedFunction;
import io.millrace.row.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded rows and changes, on random workers and batches, with kills after which the defaults have been edited. */
@ExtendWith(NoLeaks.class)
class ParameterModelTest {
    private static final int ROWS = 1500;
    private static final int BOUND = 8;
    private static final int WINDOW = 50;

    @TempDir
    Path dir;

    /** A row, and the values that hold when it is published. */
    private record Step(long time, String key, long value, long least, long factor) {}

    private static final class Job {
        final Pipeline pipeline = Pipeline.create();
        final Source source = Ticks.source(pipeline, "in", BOUND);
        final List<Lines> sinks = new ArrayList<>();

        Job(long leastDefault, long factorDefault) {
            Parameter.OfInt64 least = pipeline.parameters().int64("least", leastDefault);
            Parameter.OfInt64 factor = pipeline.parameters().int64("factor", factorDefault);
            Flow kept = source.filter(row -> row.get(VALUE) >= least.get());
            ColumnFunction current = (row, value) -> value.set(factor.get());
            sinks.add(Lines.of("kept", kept.withColumn("factor", ColumnType.INT64, current)));
            KeyedFunction scaling = (row, context) -> context.emit(context.newResult()
                    .set(Ticks.TIME, row.time())
                    .copy(KEY, row, KEY)
                    .set(VALUE, row.get(VALUE) * factor.get()));
            sinks.add(Lines.of(
                    "ordered",
                    kept.keyBy("key")
                            .process(Processor.of(Ticks.SCHEMA, scaling).inTimeOrder())));
            // The union puts the step after it on the collector.
            Flow sums = Ticks.sums(kept, Ticks.tumbling(WINDOW)).select("key", "value");
            sinks.add(Lines.of(
                    "sums", sums.union(sums.filter(row -> false)).withColumn("factor", ColumnType.INT64, current)));
        }

        List<List<String>> results() {
            return sinks.stream().map(sink -> sink.lines).toList();
        }

        void goOnFrom(Job killed) {
            IntStream.range(0, sinks.size())
                    .forEach(i -> sinks.get(i).lines.addAll(killed.results().get(i)));
        }
    }

    private static List<Step> script(Random random) {
        List<Step> steps = new ArrayList<>();
        long least = 2;
        long factor = 1;
        for (int i = 0; i < ROWS; i++) {
            if (i > 0 && random.nextInt(40) == 0) {
                least = random.nextInt(8);
                factor = 1L + random.nextInt(99);
            }
            // Each four rows come backwards, which is within the bound.
            steps.add(new Step(100 + (i ^ 3), "k" + random.nextInt(6), random.nextInt(10), least, factor));
        }
        return steps;
    }

    /** A row is filtered with the values at its arrival. What waits gets those of the row whose watermark releases it. */
    private static List<List<String>> model(List<Step> steps) {
        List<List<String>> out = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        TreeMap<Long, Step> waiting = new TreeMap<>();
        TreeMap<Long, Map<String, Long>> windowsByEnd = new TreeMap<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.value >= step.least) {
                out.get(0).add(step.time + "," + step.key + "," + step.value + "," + step.factor);
                waiting.put(step.time, step);
                windowsByEnd
                        .computeIfAbsent((step.time / WINDOW + 1) * WINDOW, end -> new LinkedHashMap<>())
                        .merge(step.key, step.value, Long::sum);
            }
            long watermark = i == steps.size() - 1 ? Long.MAX_VALUE : step.time - BOUND;
            while (!waiting.isEmpty() && waiting.firstKey() <= watermark) {
                Step row = waiting.pollFirstEntry().getValue();
                out.get(1).add(row.time + "," + row.key + "," + row.value * step.factor);
            }
            while (!windowsByEnd.isEmpty() && windowsByEnd.firstKey() <= watermark) {
                windowsByEnd
                        .pollFirstEntry()
                        .getValue()
                        .forEach((key, sum) -> out.get(2).add(key + "," + sum + "," + step.factor));
            }
        }
        return out;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void everyRunAndReplaySeesEachChangeAtTheSameRow(int seed) throws IOException {
        Random random = new Random(seed);
        List<Step> steps = script(random);
        AtomicLong clock = new AtomicLong();
        Job job = new Job(2, 1);
        int parts = 3;
        Path run = dir.resolve("0");
        for (int part = 0; part < parts; part++) {
            try (Engine engine = Engines.plain(job.pipeline, (seed + part) % 4)
                    .batchRows(1 << random.nextInt(9))
                    .ringEntries(8)
                    .journalFileBytes(8_000)
                    .clock(clock::get)
                    .directory(run)
                    .start()) {
                RowWriter writer = engine.writer(job.source);
                int checkpointAt = random.nextInt(ROWS);
                for (int i = part * ROWS / parts; i < (part + 1) * ROWS / parts; i++) {
                    Step step = steps.get(i);
                    if (i % (ROWS / parts) == 0
                            ? i > 0
                            : step.factor != steps.get(i - 1).factor || step.least != steps.get(i - 1).least) {
                        engine.set(Map.of("least", step.least, "factor", step.factor));
                    }
                    if (i == ROWS / 2) {
                        writer.flush();
                        clock.set(MILLI);
                    }
                    Ticks.fill(writer, step.time, step.key, step.value).append();
                    if (i % (ROWS / parts) == checkpointAt) {
                        engine.checkpoint();
                    }
                }
                writer.flush();
                engine.drain();
                if (part == parts - 1) {
                    engine.finish();
                } else {
                    Job next = new Job(7, 1000 + part);
                    next.goOnFrom(job);
                    job = next;
                    DirectoryImage image = DirectoryImage.of(run);
                    run = dir.resolve(Integer.toString(part + 1));
                    image.restore(run);
                }
            }
        }
        assertThat(job.results()).isEqualTo(model(steps));

        Job whole = new Job(9, 9);
        Engines.plain(whole.pipeline, 3).replay(run);
        assertThat(whole.results()).isEqualTo(job.results());

        Job spliced = new Job(9, 9);
        Engines.plain(spliced.pipeline, 2)
                .replay(run, ReplayRange.all().rows("in", Instant.ofEpochMilli(100 + 1000), Instant.MAX));
        assertThat(spliced.results()).isEqualTo(model(steps.subList(1000, ROWS)));

        Job half = new Job(9, 9);
        Engines.plain(half.pipeline, 0).replay(run, ReplayRange.all().from(Instant.ofEpochMilli(1)));
        assertThat(half.results().get(0))
                .isEqualTo(model(steps.subList(ROWS / 2, ROWS)).get(0));

        Job pinned = new Job(9, 9);
        pinned.pipeline.parameters().pin("least", 5).pin("factor", "3");
        Engines.plain(pinned.pipeline, 2).replay(run);
        assertThat(pinned.results())
                .isEqualTo(model(steps.stream()
                        .map(step -> new Step(step.time, step.key, step.value, 5, 3))
                        .toList()));

        assertThat(JournalCare.prune(run, 0).files()).isPositive();
        for (ReplayRange range : List.of(ReplayRange.all(), ReplayRange.all().rows("in", Instant.EPOCH, Instant.MAX))) {
            Job pruned = new Job(9, 9);
            Engines.plain(pruned.pipeline, 1).replay(run, range);
            int left = Lines.ofJournal(run).size();
            assertThat(pruned.results().get(0))
                    .isNotEmpty()
                    .isEqualTo(model(steps.subList(ROWS - left, ROWS)).get(0));
        }
    }
}
