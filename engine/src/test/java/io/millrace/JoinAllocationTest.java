package io.millrace;

import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Named.named;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(NoLeaks.class)
class JoinAllocationTest {
    private static final int ROWS = 100_000;

    static Stream<Named<BiFunction<KeyedFlow, KeyedFlow, Flow>>> joins() {
        return Stream.of(
                named("as-of", (left, right) -> left.join(right, Join.asOf().tolerance(ofMillis(3)))),
                named(
                        "offsets",
                        (left, right) ->
                                left.join(right, Join.asOf().offsets(ofMillis(-2), ofMillis(1), ofMillis(30)))),
                named("after", (left, right) -> left.join(right, Join.asOf().after())),
                named(
                        "nearest",
                        (left, right) -> left.join(
                                right, Join.asOf().nearest().offset(ofMillis(2)).tolerance(ofMillis(3)))),
                named(
                        "all",
                        (left, right) -> left.join(
                                right,
                                Join.all().within(ofMillis(-7), ofMillis(3)).fullOuter())),
                named(
                        "changes",
                        (left, right) -> left.join(
                                right.window(Windows.global())
                                        .early(Trigger.everyRows(50))
                                        .aggregate(Aggregates.count())
                                        .keyBy("key"),
                                Join.all().within(ofMillis(-300), ofMillis(300)))),
                named(
                        "exists",
                        (left, right) -> left.join(
                                        right,
                                        Join.interval(ofMillis(-7), ofMillis(3)).exists("found"))
                                .union(left.join(
                                        right,
                                        Join.all()
                                                .within(ofMillis(-7), ofMillis(3))
                                                .exists("found")))),
                named("latest", (left, right) -> left.join(right, Join.latest())),
                named("table", (left, right) -> left.join(right.ttl(Ttl.ofProcessingTime(ofMillis(5))), Join.table())),
                named(
                        "interval",
                        (left, right) -> left.join(
                                right, Join.interval(ofMillis(-7), ofMillis(3)).leftOuter())));
    }

    @ParameterizedTest
    @MethodSource("joins")
    void nothingIsAllocatedForARow(BiFunction<KeyedFlow, KeyedFlow, Flow> join) {
        Allocations run = new Allocations(ROWS);
        Source left = Ticks.source(run.pipeline, "l", 5);
        Source right = Ticks.source(run.pipeline, "r", 5);
        run.assertNone(
                join.apply(left.keyBy("key"), right.keyBy("key")),
                List.of(left, right, right, right, right),
                row -> row,
                ROWS / 2);
    }
}
