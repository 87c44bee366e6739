package io.millrace;

import static io.millrace.Ticks.MILLI;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Between the ends of tumbling windows, a batch is taken whole, without each row's watermark. Its results and late rows must be those
 * of rows that are published one by one.
 */
@ExtendWith(NoLeaks.class)
class WindowBoundaryTest {
    private static final int BURSTS = 300;

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void batchesGiveWhatSingleRowsGive(int seed) {
        List<Lines> single = run(seed, 0, false);
        assertThat(single.get(0).lines).hasSizeGreaterThan(50);
        assertThat(single.get(1).lines).isNotEmpty();

        List<Lines> batched = run(seed, seed % 3, true);
        Lines.assertSame(batched.get(0).lines, single.get(0).lines);
        Lines.assertSame(batched.get(1).lines, single.get(1).lines);
    }

    /** Returns the results and the late rows. */
    private static List<Lines> run(int seed, int workers, boolean inBatches) {
        SplittableRandom random = new SplittableRandom(seed);
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "in", 10L * random.nextInt(3));
        Flow rows = random.nextBoolean() ? source : source.filter(row -> row.get(Ticks.VALUE) % 4 != 0);
        WindowedFlow windows = rows.keyBy("key").window(Ticks.tumbling(100));
        WindowResults sums = (seed % 4 == 3 ? windows.fill() : windows)
                .aggregate(Aggregates.sum("value"), Aggregates.last("value").as("last"));
        List<Lines> outputs = List.of(Lines.of("sums", sums), Lines.of("late", sums.late()));
        try (Engine engine = Engines.plain(pipeline, workers).start()) {
            List<RowWriter> lanes = IntStream.rangeClosed(0, random.nextInt(2))
                    .mapToObj(lane -> engine.lane(source, "lane" + lane).writer())
                    .toList();
            long now = 1000;
            for (int burst = 0; burst < BURSTS; burst++) {
                RowWriter writer = lanes.get(random.nextInt(lanes.size()));
                for (int left = 1 + random.nextInt(40); left > 0; left--) {
                    now += random.nextInt(2);
                    long jump = random.nextInt(60) == 0 ? random.nextInt(-200, 60) : -random.nextInt(15);
                    writer.set(Ticks.TIME, (now + jump) * MILLI)
                            .set(Ticks.KEY, "k" + random.nextInt(1 + random.nextInt(20)))
                            .set(Ticks.VALUE, random.nextInt(100));
                    if (inBatches) {
                        writer.append();
                    } else {
                        writer.publish();
                    }
                }
                writer.flush();
            }
            engine.finish();
        }
        return outputs;
    }
}
