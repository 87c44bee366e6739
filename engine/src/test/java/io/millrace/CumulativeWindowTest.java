package io.millrace;

import static io.millrace.Ticks.MILLI;
import static io.millrace.Trial.seeds;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.WindowModel.Span;
import io.millrace.row.Kind;
import io.millrace.testkit.TestRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Cumulative windows, and the rows of any windows that all keys share. */
@ExtendWith(NoLeaks.class)
class CumulativeWindowTest {
    private static Grid growing(long size, long step, long offset) {
        return time -> {
            Span period = Grid.ofMillis(size, size, offset).around(time).get(0);
            return LongStream.rangeClosed(1, size / step)
                    .mapToObj(steps -> new Span(period.start(), period.start() + steps * step * MILLI))
                    .filter(span -> span.end() > time)
                    .toList();
        };
    }

    /** Each window has its own copy of each of its rows. Keys that close together go by their first row in the period. */
    private static final class Model extends WindowModel {
        private record Id(Span span, String key) {}

        private final Grid grid;
        private final Map<Id, List<Tick>> open = new HashMap<>();
        private final Map<List<Object>, Integer> origins = new HashMap<>();

        Model(Grid grid) {
            this.grid = grid;
        }

        @Override
        boolean add(Tick row) {
            List<Span> all = grid.around(row.time());
            List<Span> taking =
                    all.stream().filter(span -> span.end() > watermark).toList();
            for (Span span : taking) {
                origins.putIfAbsent(List.of(span.start(), row.key()), row.arrival());
                open.computeIfAbsent(new Id(span, row.key()), id -> new ArrayList<>())
                        .add(row);
            }
            partlyLate += !taking.isEmpty() && taking.size() < all.size() ? 1 : 0;
            return !taking.isEmpty();
        }

        @Override
        void close() {
            open.keySet().stream()
                    .filter(id -> id.span().end() <= watermark)
                    .sorted(Comparator.comparingLong((Id id) -> id.span().end())
                            .thenComparing(id -> origins.get(List.of(id.span().start(), id.key()))))
                    .toList()
                    .forEach(id -> emit(Kind.RESULT, id.span(), id.key(), open.remove(id)));
        }
    }

    @TestFactory
    Stream<DynamicTest> eachStepGivesAllRowsSinceItsPeriodBegan() {
        return seeds(8, trial -> {
            long step = trial.between(1, 7);
            long size = step * trial.between(2, 6);
            long offset = trial.zeroOrUpTo(size - 1);
            Window window = Windows.cumulative(ofMillis(size), ofMillis(step)).offset(ofMillis(offset));
            Model model = new Model(growing(size, step, offset));
            trial.of(window, model).bound(trial.zeroOrUpTo(size));
            switch (trial.seed % 8) {
                case 0 -> trial.batch();
                case 1 -> trial.unkeyed();
                case 2 ->
                    trial.of(window.onProcessingTime(), new ProcessingTimeModel(model))
                            .ticking(size);
                default -> {}
            }
            trial.feed(36, 3, 20).check();
        });
    }

    @TestFactory
    Stream<DynamicTest> aRowIsGivenOnceForEachOfItsOpenWindows() {
        return seeds(6, trial -> {
            long step = trial.between(2, 5);
            long size = trial.seed % 3 == 0 ? step : trial.seed % 3 == 1 ? 3 * step : 2 * step + 1;
            boolean grows = trial.seed % 3 == 1;
            Window window = grows
                    ? Windows.cumulative(ofMillis(size), ofMillis(step))
                    : Windows.sliding(ofMillis(size), ofMillis(step));
            Grid grid = grows ? growing(size, step, 0) : Grid.ofMillis(size, step, 0);
            Harness harness = Harness.of(job -> {
                Source source = job.source("p", 2);
                KeyedResults rows =
                        (trial.seed % 2 == 0 ? source.keyBy("key").window(window) : source.window(window)).rows();
                job.collect("out", rows);
                job.collect("late", rows.late());
            });
            List<String> expected = new ArrayList<>();
            List<String> late = new ArrayList<>();
            long watermark = Long.MIN_VALUE;
            int arrival = 0;
            for (long time : trial.times(24, -10, 3, 10)) {
                String key = "k" + trial.between(1, 3);
                harness.row("p", time, key, ++arrival);
                String row = arrival + ": " + time + "," + key + "," + arrival + ",";
                int before = expected.size();
                for (Span span : grid.around(time * MILLI)) {
                    if (span.end() > watermark) {
                        expected.add(row + span);
                    }
                }
                if (expected.size() == before) {
                    late.add(row + "late");
                }
                watermark = Math.max(watermark, (time - 2) * MILLI);
            }
            Harness.Result result = harness.run();
            assertThat(result.timed("out")).containsExactlyElementsOf(expected);
            assertThat(result.timed("late")).containsExactlyElementsOf(late);
        });
    }

    @Test
    void aQueryShowsAllRowsOfThePeriodSoFar() {
        try (TestRun run = TestRun.start(() -> {
            Pipeline pipeline = Pipeline.create();
            pipeline.source("p", Ticks.SCHEMA, EventTime.of("time").outOfOrder(ofMillis(3)))
                    .keyBy("key")
                    .window(Windows.cumulative(ofMillis(10), ofMillis(2)))
                    .aggregate(Aggregates.sum("value").as("total"))
                    .to("out", row -> {});
            return pipeline;
        })) {
            for (long time : new long[] {1, 5, 8, 11}) {
                run.send("p", Map.of("time", Instant.ofEpochMilli(time), "key", "a", "value", time));
            }
            assertThat(run.engine().query("window", "a").toString()).containsSubsequence("total=14", "total=11");
        }
    }

    @Test
    void whatHasNoMeaningIsRefused() {
        Source source = Pipeline.create().source("p", Ticks.SCHEMA, EventTime.of("time"));
        WindowedFlow growing = source.window(Windows.cumulative(ofMillis(10), ofMillis(2)));
        assertThatThrownBy(() -> Windows.cumulative(ofMillis(10), ofMillis(3)))
                .hasMessageContaining("whole number of steps");
        assertThatThrownBy(() -> growing.allowedLateness(ofMillis(1))).hasMessageContaining("from the next step on");
        assertThatThrownBy(() -> source.window(Windows.session(ofMillis(1))).rows())
                .hasMessageContaining("Aggregate these");
        assertThatThrownBy(() -> growing.rows().window(Ticks.tumbling(1)).rows())
                .hasMessageContaining("Rename");
    }
}
