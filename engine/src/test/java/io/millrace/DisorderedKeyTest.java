package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One key's rows in a batch, in orders that leave thousands of its slices, sessions or times open at once. */
class DisorderedKeyTest {
    private static final int ROWS = 3000;
    private static final Schema TICK =
            Schema.builder().timestamp("time").text("symbol", 8).int64("id").build();

    @TempDir
    Path directory;

    enum Order {
        SHUFFLED,
        SAWTOOTH,
        /** Every second row, and then the others backwards, each of which joins two sessions. */
        BRIDGING
    }

    static Stream<Arguments> cases() {
        return Stream.of(StateBackend.values())
                .flatMap(backend -> Stream.of(Order.values()).map(order -> Arguments.of(backend, order)));
    }

    /** Rows are 10 ns apart, but for a gap now and then. */
    private static List<Long> sortedTimes() {
        return LongStream.range(0, ROWS)
                .mapToObj(i -> 10 * i + 10 * (i / 7) * (i < ROWS / 2 ? 0 : 1))
                .toList();
    }

    private static List<Long> times(Order order) {
        List<Long> sorted = sortedTimes();
        List<Long> times = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            int bridging = i < ROWS / 2 ? 2 * i : 2 * (ROWS - i) - 1;
            times.add(sorted.get(order == Order.BRIDGING ? bridging : i % (ROWS / 5) * 5 + i / (ROWS / 5)));
        }
        if (order == Order.SHUFFLED) {
            Collections.shuffle(times, new Random(1));
        }
        return times;
    }

    private static List<String> naiveWindows(Collection<long[]> bounds) {
        NavigableSet<Long> times = new TreeSet<>(sortedTimes());
        return bounds.stream()
                .filter(window -> !times.subSet(window[0], window[1]).isEmpty())
                .map(window -> window[0] + " " + window[1] + " "
                        + times.subSet(window[0], window[1]).size())
                .toList();
    }

    private static void collect(KeyedFlow rows, Window window, String name, List<String> lines) {
        Flow results =
                rows.window(window).aggregate(Aggregates.countDistinct("id").as("ids"));
        Schema schema = results.schema();
        results.to(
                name,
                row -> lines.add(row.get(schema.timestamp("window_start")) + " "
                        + row.get(schema.timestamp("window_end")) + " " + row.get(schema.int64("ids"))));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void resultsAreThoseOfNaiveModelsAcrossARestart(StateBackend backend, Order order) {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("ticks", TICK, EventTime.of("time"));
        List<String> sliding = new ArrayList<>();
        List<String> sessions = new ArrayList<>();
        List<Long> kept = new ArrayList<>();
        collect(
                source.keyBy("symbol"),
                Windows.sliding(Duration.ofNanos(30), Duration.ofNanos(10)),
                "sliding",
                sliding);
        collect(source.keyBy("symbol"), Windows.session(Duration.ofNanos(15)), "sessions", sessions);
        source.keyBy("symbol").deduplicate(Duration.ofNanos(15)).to("kept", row -> kept.add(row.time()));

        List<Long> times = times(order);
        for (int from : new int[] {0, 2 * ROWS / 3}) {
            try (Engine engine = Engine.builder(pipeline)
                    .workers(0)
                    .state(backend)
                    .directory(directory)
                    .start()) {
                RowWriter writer = engine.boundedLane(source, "file").writer();
                for (long time : times.subList(from, from == 0 ? 2 * ROWS / 3 : ROWS)) {
                    writer.set(TICK.timestamp("time"), time)
                            .set(TICK.text("symbol"), "A")
                            .set(TICK.int64("id"), time)
                            .append();
                }
                writer.flush();
                if (from > 0) {
                    engine.finish();
                }
            }
        }

        long last = Collections.max(times);
        assertThat(sliding)
                .isEqualTo(naiveWindows(LongStream.rangeClosed(-2, last / 10)
                        .mapToObj(i -> new long[] {10 * i, 10 * i + 30})
                        .toList()));
        Deque<long[]> merged = new ArrayDeque<>();
        for (long time : sortedTimes()) {
            long start = merged.isEmpty() || merged.getLast()[1] <= time ? time : merged.removeLast()[0];
            merged.add(new long[] {start, time + 15});
        }
        assertThat(sessions).isEqualTo(naiveWindows(merged));
        NavigableSet<Long> seen = new TreeSet<>();
        assertThat(kept)
                .isEqualTo(times.stream()
                        .filter(time -> seen.subSet(time - 14, time + 15).isEmpty() && seen.add(time))
                        .toList());
    }
}
