package io.millrace;

import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Named.named;

import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(NoLeaks.class)
class WindowAllocationTest {
    private static final int ROWS = 100_000;
    private static final Window SLIDING = Windows.sliding(ofMillis(100), ofMillis(30));

    /** It is shut for every other second of the test. */
    private static final TradingCalendar BREAKS = TradingCalendar.in(ZoneOffset.UTC)
            .hours(IntStream.range(0, 250)
                    .mapToObj(i -> LocalTime.ofSecondOfDay(2L * i) + "-" + LocalTime.ofSecondOfDay(2L * i + 1))
                    .toArray(String[]::new));

    static Stream<Named<Function<KeyedFlow, Flow>>> jobs() {
        return Stream.of(
                named("sliding", keys -> sum(keys.window(SLIDING))),
                named(
                        "top of sliding with lateness",
                        keys -> sum(keys.window(SLIDING).allowedLateness(ofMillis(50)))
                                .top(3, "value")),
                named(
                        "session",
                        keys -> sum(keys.window(Windows.session(ofMillis(10))).allowedLateness(ofMillis(50)))),
                named(
                        "time-weighted, early",
                        keys -> overTime(keys.window(Ticks.tumbling(200)).early(Trigger.everyRow()))),
                named("time-weighted, sliding", keys -> overTime(keys.window(SLIDING))),
                named(
                        "calendar",
                        keys -> sum(
                                keys.window(Ticks.tumbling(70).calendar(BREAKS).closedRight())
                                        .fill())),
                named(
                        "months",
                        keys -> sum(
                                keys.window(Windows.months(1).calendar(BREAKS)).early(Trigger.everyRow()))),
                named(
                        "distinct, sliding",
                        keys -> keys.window(SLIDING)
                                .aggregate(
                                        Aggregates.sum("value").distinct(),
                                        Aggregates.median("value").distinct(),
                                        Aggregates.countDistinct(List.of("key", "value")))),
                named("cumulative", keys -> sum(keys.window(Windows.cumulative(ofMillis(100), ofMillis(20))))),
                named("rows of sliding windows", keys -> keys.window(SLIDING).rows()),
                named(
                        "time to live",
                        keys -> keys.ttl(Ttl.ofEventTime(ofMillis(30)))
                                .window(Windows.global())
                                .early(Trigger.every(ofMillis(20)))
                                .aggregate(Aggregates.countDistinct("value"))),
                named("count", keys -> sum(keys.window(Windows.count(10)))),
                named("turnover", keys -> sum(keys.window(Windows.turnover("value", "value", BigDecimal.TEN)))),
                named("fill", keys -> sum(keys.window(Ticks.tumbling(5)).fill())),
                named(
                        "early on every row",
                        keys -> sum(keys.window(Ticks.tumbling(100)).early(Trigger.everyRow()))),
                named("early sliding", keys -> sum(keys.window(SLIDING).early(Trigger.everyRows(3)))),
                named(
                        "early by the clock",
                        keys -> sum(keys.window(Windows.global()).early(Trigger.every(ofMillis(20))))));
    }

    private static Flow overTime(WindowedFlow flow) {
        return flow.aggregate(
                Aggregates.timeWeightedAverage("value"),
                Aggregates.correlation("value", "value"),
                Aggregates.argMax("key", "value"));
    }

    private static Flow sum(WindowedFlow flow) {
        return flow.aggregate(Aggregates.sum("value").as("value"), Aggregates.first("value"), Aggregates.count());
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void nothingIsAllocatedForARow(Function<KeyedFlow, Flow> job) {
        Allocations.assertNoneIn(job, ROWS, ROWS / 100);
    }
}
