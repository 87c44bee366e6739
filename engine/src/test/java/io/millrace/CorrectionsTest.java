package io.millrace;

import static io.millrace.BustedFeed.VALUE;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.BustedFeed.Trade;
import java.time.DayOfWeek;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(NoLeaks.class)
class CorrectionsTest {
    private static final Aggregate[] BAR = {
        Aggregates.first("value").as("open"),
        Aggregates.max("value").as("high"),
        Aggregates.min("value").as("low"),
        Aggregates.last("value").as("close"),
        Aggregates.sum("value").as("value"),
        Aggregates.countDistinct("value").as("distinct")
    };

    /** Rows just before the epoch are outside its hours. */
    private static final TradingCalendar FIRST_MINUTE =
            TradingCalendar.in(ZoneOffset.UTC).days(DayOfWeek.THURSDAY).hours("00:00-00:01");

    /** A kind of window, with the bounds that it gives a key's sorted times. */
    enum Shape {
        TUMBLING(Ticks.tumbling(6)),
        SLIDING(Windows.sliding(ofMillis(7), ofMillis(3))),
        SESSION(Windows.session(ofMillis(3)));

        @SuppressWarnings("ImmutableEnumChecker")
        final Window window;

        Shape(Window window) {
            this.window = window;
        }

        Set<List<Long>> bounds(List<Long> times) {
            Set<List<Long>> bounds = new HashSet<>();
            for (long time : times) {
                for (long start = time - 6; start <= time; start++) {
                    if (this == TUMBLING && start % 6 == 0 && time < start + 6) {
                        bounds.add(List.of(start, start + 6));
                    } else if (this == SLIDING && start % 3 == 0) {
                        bounds.add(List.of(start, start + 7));
                    }
                }
                if (this == SESSION && times.stream().noneMatch(other -> other < time && other + 3 > time)) {
                    bounds.add(List.of(
                            time,
                            times.stream()
                                    .reduce(time + 3, (end, other) -> other < end ? Math.max(end, other + 3) : end)));
                }
            }
            return bounds;
        }
    }

    /** The bars of the windows that end by a watermark. */
    private static Map<String, String> bars(Shape shape, List<Trade> trades, long watermark) {
        List<String> lines = new ArrayList<>();
        trades.stream()
                .filter(trade -> trade.value() != 7)
                .sorted(Comparator.comparingLong(Trade::time))
                .collect(Collectors.groupingBy(Trade::key))
                .forEach((key, sorted) -> shape
                        .bounds(sorted.stream().map(Trade::time).toList())
                        .stream()
                        .filter(bounds -> bounds.get(1) <= watermark)
                        .forEach(bounds -> lines.add(bounds.get(0) + "," + bounds.get(1) + "," + key + ","
                                + bar(sorted.stream()
                                        .filter(trade -> trade.time() >= bounds.get(0) && trade.time() < bounds.get(1))
                                        .map(Trade::value)
                                        .toList()))));
        return BustedFeed.upserted(lines, 3);
    }

    private static String bar(List<Long> values) {
        return values.get(0) + "," + Collections.max(values) + "," + Collections.min(values) + ","
                + values.get(values.size() - 1) + ","
                + values.stream().mapToLong(value -> value).sum() + ","
                + Set.copyOf(values).size();
    }

    /** The map drops the id, and the filter leaves out some versions of a trade and not others. */
    private static WindowedFlow windows(Flow trades, Window window) {
        return trades.filter(row -> row.get(VALUE) != 7)
                .map(
                        Ticks.SCHEMA,
                        (row, out) -> out.set(Ticks.TIME, row.time())
                                .copy(Ticks.KEY, row, BustedFeed.KEY)
                                .set(Ticks.VALUE, row.get(VALUE)))
                .keyBy("key")
                .window(window);
    }

    @ParameterizedTest
    @EnumSource
    void afterEachRowAConsumerHasTheClosedBarsOfTheTradesThatStand(Shape shape) {
        BustedFeed feed = new BustedFeed(shape.name().length(), 130, 12, 2);
        Harness.Result result = feed.run((job, source) -> {
            KeyedResults corrected = source.keyBy("key").correct(feed.corrections());
            WindowResults bars = windows(corrected, shape.window).aggregate(BAR);
            job.collect("bars", bars);
            job.collect("aside", corrected.late());
            job.collect("late", bars.late());
        });

        Map<String, String> table = new TreeMap<>();
        List<String> lines = result.of("bars");
        for (int row = 0, next = 0; row < feed.rows.size(); row++) {
            Map<String, String> expected = bars(shape, feed.standing.get(row), feed.watermarks.get(row));
            for (; next < lines.size() && result.causes().get("bars").get(next) == row + 1; next++) {
                BustedFeed.upsert(table, lines.get(next), 3);
                if (shape != Shape.SESSION && !lines.get(next).startsWith("retract")) {
                    assertThat(expected)
                            .as("no bar is from halfway through a change")
                            .containsValue(lines.get(next).replace("update ", ""));
                }
            }
            assertThat(table).as("after row %d", row).isEqualTo(expected);
        }
        assertThat(BustedFeed.upserted(lines, 3)).isEqualTo(bars(shape, feed.finalTrades(), Long.MAX_VALUE));
        assertThat(lines).anyMatch(line -> line.startsWith("update"));
        assertThat(result.of("aside")).isEqualTo(feed.setAside);
        assertThat(result.of("late")).isEmpty();
    }

    @Test
    void settledRowsAreTheTradesThatStandAndNoneIsLateForAWindow() {
        BustedFeed feed = new BustedFeed(1, 120, 10, 2);
        Harness.Result result = feed.run((job, source) -> {
            KeyedResults settled =
                    source.keyBy("key").correct(feed.corrections().settled());
            WindowResults bars = windows(settled, Shape.TUMBLING.window).aggregate(BAR);
            job.collect("settled", settled);
            job.collect("aside", settled.late());
            job.collect("bars", bars);
            job.collect("late", bars.late());
        });

        assertThat(result.of("settled"))
                .isEqualTo(feed.finalTrades().stream()
                        .sorted(Comparator.comparingLong(Trade::time))
                        .map(Trade::line)
                        .toList());
        assertThat(result.of("bars"))
                .containsExactlyInAnyOrderElementsOf(
                        bars(Shape.TUMBLING, feed.finalTrades(), Long.MAX_VALUE).values());
        assertThat(result.of("aside")).isEqualTo(feed.setAside);
        assertThat(result.of("late")).isEmpty();
        assertThat(result.stats().filtered())
                .isEqualTo(feed.rows.size()
                        - feed.setAside.size()
                        - feed.finalTrades().stream()
                                .filter(trade -> trade.value() != 7)
                                .count());
    }

    @Test
    void aSinkGetsEachRowAndThenItsReplacementOrRetraction() {
        List<Trade> rows = List.of(
                new Trade(1, "a", 1L, 5L),
                new Trade(1, "a", 1L, 5L),
                new Trade(2, "b", 1L, 6L),
                new Trade(1, "a", 1L, 7L),
                new Trade(3, "a", 1L, 8L),
                new Trade(0, "a", null, 9L),
                new Trade(4, "b", 1L, null));
        Corrections corrections = Corrections.byId("id").cancelWhen(row -> row.isNull(VALUE));

        assertThat(BustedFeed.runOnce(rows, 0, source -> source.keyBy("key").correct(corrections)))
                .containsExactly(
                        "1,a,1,5",
                        "2,b,1,6",
                        "update 1,a,1,7",
                        "retract 1,a,1,7",
                        "update 3,a,1,8",
                        "update 0,a,null,9",
                        "retract 2,b,1,6");
        assertThat(BustedFeed.runOnce(rows, 0, source -> source.keyBy("key").correct(corrections.settled())))
                .containsExactly("3,a,1,8", "0,a,null,9");
    }

    /** What follows the corrections, and how many of its first columns identify a result. */
    private record Chain(String name, int keyColumns, BiFunction<Flow, Trigger, Flow> steps) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static WindowResults sums(WindowedFlow windows, Trigger early) {
        return (early == null ? windows : windows.early(early))
                .aggregate(Aggregates.sum("value").as("value"));
    }

    private static Flow bars(Flow trades, Trigger early) {
        return sums(windows(trades, Ticks.tumbling(8)), early).sortedByKey();
    }

    private static Flow top(Flow trades, Trigger early) {
        return bars(trades, early).top(2, "value");
    }

    static Stream<Chain> chains() {
        Window longer = Ticks.tumbling(400);
        Aggregate[] unordered = {
            Aggregates.max("value"), Aggregates.sum("value"), Aggregates.median("value"), Aggregates.count()
        };
        return Stream.of(
                new Chain(
                        "long windows",
                        3,
                        (trades, early) -> windows(trades, longer).aggregate(BAR)),
                new Chain(
                        "long sessions",
                        3,
                        (trades, early) ->
                                windows(trades, Windows.session(ofMillis(2))).aggregate(BAR)),
                new Chain(
                        "sliding",
                        3,
                        (trades, early) -> sums(windows(trades, Windows.sliding(ofMillis(90), ofMillis(40))), early)),
                new Chain(
                        "global",
                        1,
                        (trades, early) -> windows(trades, Windows.global())
                                .early(Trigger.everyRow())
                                .aggregate(BAR)),
                new Chain(
                        "a calendar, closed on the right",
                        3,
                        (trades, early) -> sums(
                                windows(
                                        trades,
                                        Ticks.tumbling(10)
                                                .calendar(FIRST_MINUTE)
                                                .closedRight()),
                                early)),
                new Chain("top", 3, CorrectionsTest::top),
                new Chain(
                        "windows of windows",
                        3,
                        (trades, early) ->
                                bars(trades, early).keyBy("key").window(longer).aggregate(BAR)),
                new Chain(
                        "windows of a top",
                        2,
                        (trades, early) ->
                                top(trades, early).window(Ticks.tumbling(24)).aggregate(unordered)),
                new Chain(
                        "windows of sessions",
                        2,
                        (trades, early) -> sums(windows(trades, Shape.SESSION.window), null)
                                .window(Ticks.tumbling(50))
                                .aggregate(unordered)),
                new Chain(
                        "a key that changes",
                        1,
                        (trades, early) -> bars(trades, early)
                                .keyBy("value")
                                .window(Windows.global())
                                .early(Trigger.everyRow())
                                .aggregate(Aggregates.count())),
                new Chain(
                        "a union with itself",
                        3,
                        (trades, early) -> windows(trades.union(trades.filter(row -> row.get(VALUE) > 4)), longer)
                                .aggregate(BAR)));
    }

    /** With many rows for each window and time, so that chunks fill, split and freeze. */
    @ParameterizedTest
    @MethodSource("chains")
    void aLiveRunEndsWithTheTableOfABatchOverTheCorrectedTrades(Chain chain) {
        for (int seed = 0; seed < 4; seed++) {
            BustedFeed feed = new BustedFeed(seed, 3000, seed < 2 ? 150 : 4, new int[] {3, 12, 3, 700}[seed]);
            Trigger early = seed % 2 == 0 ? null : Trigger.everyRow();
            List<String> live = BustedFeed.runOnce(
                    feed.rows,
                    0,
                    source -> chain.steps().apply(source.keyBy("key").correct(feed.corrections()), early));
            List<String> batch = BustedFeed.runOnce(
                    feed.finalTrades(), 1_000_000, source -> chain.steps().apply(source, null));

            assertThat(BustedFeed.upserted(live, chain.keyColumns()))
                    .as("seed %d", seed)
                    .isNotEmpty()
                    .isEqualTo(BustedFeed.upserted(batch, chain.keyColumns()));
        }
    }

    @Test
    void chainsOfUpdatesAreTheSameOnAnyWorkersAndAfterAnyRestore() {
        BustedFeed feed = new BustedFeed(5, 70, 9, 2);
        Harness.Result result = feed.run((job, source) -> {
            Flow corrected = source.keyBy("key").correct(feed.corrections());
            chains().forEach(chain -> job.collect(chain.name(), chain.steps().apply(corrected, Trigger.everyRow())));
        });

        chains().forEach(chain -> assertThat(BustedFeed.upserted(result.of(chain.name()), chain.keyColumns()))
                .as(chain.name())
                .isEqualTo(BustedFeed.upserted(
                        BustedFeed.runOnce(
                                feed.finalTrades(),
                                1000,
                                source -> chain.steps().apply(source, null)),
                        chain.keyColumns())));
    }

    @Test
    void aWindowOverResultsWithAllowedLatenessIsRevisedWithThem() {
        Harness.Result result = Harness.of(job -> {
                    Source source = job.source("p", 0);
                    Flow fine =
                            sums(source.keyBy("key").window(Ticks.tumbling(5)).allowedLateness(ofMillis(20)), null);
                    Flow both = fine.union(Ticks.sums(source, Ticks.tumbling(5)));
                    job.collect(
                            "out",
                            both.window(Ticks.tumbling(10)).aggregate(Aggregates.max("value"), Aggregates.count()));
                })
                .rows("p", "1,a,5 6,b,3 12,a,1 2,a,-4 7,b,10")
                .run();

        assertThat(result.timed("out"))
                .containsExactly("3: 0,10,5,4", "4: update 0,10,5,4", "5: update 0,10,13,4", "end: 10,20,1,2");
    }

    @Test
    void aGlobalWindowOverUpdatesExpiresOrGivesItsEmptyResult() {
        List<Trade> rows = List.of(
                new Trade(1, "a", 1L, 5L),
                new Trade(2, "a", 2L, 6L),
                new Trade(3, "a", 1L, null),
                new Trade(30, "a", 3L, 1L));
        Corrections corrections = Corrections.byId("id").cancelWhen(row -> row.isNull(VALUE));

        assertThat(BustedFeed.runOnce(
                        rows,
                        0,
                        source -> sums(
                                source.keyBy("key")
                                        .correct(corrections)
                                        .keyBy("key")
                                        .ttl(Ttl.ofEventTime(ofMillis(10)))
                                        .window(Windows.global()),
                                null)))
                .containsExactly("a,6", "a,1");
        for (List<Trade> none : List.of(List.<Trade>of(), List.of(rows.get(0), rows.get(2)))) {
            assertThat(BustedFeed.runOnce(
                            none,
                            0,
                            source -> source.keyBy("key")
                                    .correct(corrections)
                                    .window(Windows.global())
                                    .fill()
                                    .aggregate(Aggregates.count())))
                    .containsExactly("0");
        }
    }

    @Test
    void aQueryShowsTheOpenWindowsAsCorrected() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("p", BustedFeed.SCHEMA, Ticks.time(0));
        Flow corrected = source.keyBy("key").correct(Corrections.byId("id"));
        Stream.of(Shape.values())
                .forEach(shape -> sums(windows(corrected, shape.window).named(shape.name()), null)
                        .to(shape.name(), row -> {}));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            Stream.of(new Trade(7, "a", 1L, 5L), new Trade(12, "a", 2L, 1L), new Trade(7, "a", 1L, 3L))
                    .forEach(row -> row.fill(writer).publish());

            Function<Shape, List<Object>> sums = shape -> engine.query(shape.name(), "a").stream()
                    .map(row -> row.values().get("value"))
                    .toList();
            assertThat(sums.apply(Shape.TUMBLING)).containsExactly(3L, 1L);
            assertThat(sums.apply(Shape.SLIDING)).containsExactly(3L, 4L, 1L, 1L);
            assertThat(sums.apply(Shape.SESSION)).containsExactly(3L, 1L);
        }
    }

    @Test
    void windowsThatOneChangeWouldAllAlterAreRefused() {
        KeyedFlow corrected = Ticks.source(Pipeline.create(), "p", 0)
                .keyBy("key")
                .correct(Corrections.byId("value"))
                .keyBy("key");

        assertThatThrownBy(() -> corrected.window(Windows.count(5))).hasMessageContaining("every window after it");
        assertThatThrownBy(() -> corrected.window(Ticks.tumbling(5)).fill())
                .hasMessageContaining("both fill and rows that update");
        assertThatThrownBy(() -> corrected.window(Ticks.tumbling(5).onProcessingTime()))
                .hasMessageContaining("processing time");
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsAllocatedForARow(Shape shape) {
        Corrections corrections = Corrections.byId("value")
                .cancelWhen(row -> row.time() / Ticks.MILLI % 5 == 1)
                .within(ofMillis(50));
        Allocations.assertNoneIn(keys -> Ticks.sums(keys.correct(corrections), shape.window), 30_000, 1000);
    }

    @Test
    void theLastWarningsTellUnknownIdsFromLateRows() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("p", BustedFeed.SCHEMA, Ticks.time(0));
        KeyedResults corrected = source.keyBy("key")
                .correct(Corrections.byId("id")
                        .cancelWhen(row -> row.isNull(VALUE))
                        .within(ofMillis(5)));
        corrected.late().to("aside", row -> {});
        List<String> warnings = new ArrayList<>();
        try (Engine engine = Engine.builder(pipeline).warnings(warnings::add).start()) {
            RowWriter writer = engine.writer(source);
            Stream.of(new Trade(9, "a", 1L, null), new Trade(9, "a", 2L, null), new Trade(1, "a", 3L, 3L))
                    .forEach(row -> row.fill(writer).publish());
            engine.finish();
        }

        assertThat(warnings)
                .satisfiesExactly(
                        unknown -> assertThat(unknown)
                                .contains("2 rows were set aside by 'correct' as unknown_id", "never added"),
                        late -> assertThat(late).contains("1 row was late for 'correct'"));
    }

    @Test
    void anIdThatReturnsBeyondTheHorizonIsAnotherTradeEvenIfNoWatermarkCameBetween() {
        List<Trade> rows = List.of(
                new Trade(9, "a", 1L, 5L),
                new Trade(33, "a", 1L, 6L),
                new Trade(11, "a", 1L, 7L),
                new Trade(57, "a", 1L, 8L),
                new Trade(47, "a", 1L, null),
                new Trade(22, "a", 1L, null));
        Corrections corrections =
                Corrections.byId("id").cancelWhen(row -> row.isNull(VALUE)).within(ofMillis(10));

        assertThat(BustedFeed.runOnce(rows, 1000, source -> source.keyBy("key").correct(corrections.settled())))
                .containsExactly("11,a,1,7", "33,a,1,6");
        assertThat(BustedFeed.runOnce(
                        rows,
                        1000,
                        source -> sums(source.keyBy("key").correct(corrections).window(Windows.global()), null)))
                .containsExactly("13");
    }
}
