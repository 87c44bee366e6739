package io.millrace;

import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Named.named;

import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(NoLeaks.class)
class OrderedAllocationTest {
    private static final int ROWS = 50_000;

    static Stream<Named<Function<KeyedFlow, Flow>>> jobs() {
        RowPattern pattern = RowPattern.begin("low", (row, earlier) -> row.get(Ticks.VALUE) < 2)
                .oneOrMore()
                .followedBy(
                        "high",
                        (row, earlier) ->
                                row.get(Ticks.VALUE) > earlier.last("low").get(Ticks.VALUE))
                .within(ofMillis(20));
        return Stream.of(
                named("matches", keys -> keys.match(pattern)),
                named(
                        "matches in SQL's order",
                        keys -> keys.match(pattern.times(1, 3)
                                .greedy()
                                .next(
                                        "total",
                                        (row, earlier) ->
                                                earlier.aggregate("count").time()
                                                        != earlier.previous(1).time())
                                .keeping(2)
                                .aggregate(Aggregates.count().as("count"))
                                .afterMatch(AfterMatch.skipToNextRow()))),
                named("timeouts", keys -> keys.match(pattern.times(3)).side("timeouts")),
                named(
                        "selected matches",
                        keys -> keys.match(pattern.overlapping()
                                .select(
                                        Ticks.SCHEMA,
                                        (match, out) -> out.copy(Ticks.KEY, match.first("low"), Ticks.KEY)))),
                named(
                        "rolling by rows",
                        keys -> keys.ttl(Ttl.ofProcessingTime(ofMillis(20)))
                                .rolling(
                                        Rolling.overRows(20, Aggregates.sum("value")),
                                        Rolling.overRows(20, Aggregates.countDistinct("value")),
                                        Rolling.overRows(20, Aggregates.timeWeightedAverage("value")),
                                        Rolling.overRows(20, Aggregates.slope("value", "value")),
                                        Rolling.lag("key", 3),
                                        Rolling.ema("value", 0.1))),
                named(
                        "rolling by time",
                        keys -> keys.ttl(Ttl.ofEventTime(ofMillis(10)))
                                .rolling(
                                        Rolling.overTime(ofMillis(100), Aggregates.average("value")),
                                        Rolling.overAllTime(Aggregates.count()))));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void nothingIsAllocatedForARow(Function<KeyedFlow, Flow> job) {
        Allocations.assertNoneIn(job, ROWS, ROWS / 100);
    }
}
