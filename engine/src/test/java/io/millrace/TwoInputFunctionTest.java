package io.millrace;

import static io.millrace.Ticks.KEY;
import static io.millrace.Ticks.MILLI;
import static io.millrace.Ticks.SCHEMA;
import static io.millrace.Ticks.VALUE;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.KeyContext;
import io.millrace.extension.TimerClock;
import io.millrace.extension.TwoInputFunction;
import io.millrace.extension.ValueState;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class TwoInputFunctionTest {
    private static final long BOUND = 3;
    private static final long TIMER_DELAY = 4;
    private static final Schema RIGHT =
            Schema.builder().int64("amount").text("name", 4).timestamp("at").build();
    private static final Int64Column AMOUNT = RIGHT.int64("amount");

    /** Folds every row and timer of a key into one number, which thus shows their order. A right row also sets a timer. */
    private static final class Folding implements TwoInputFunction {
        @Override
        public void onRow(Row row, KeyContext context) {
            fold(row.get(VALUE), context);
        }

        @Override
        public void onRightRow(Row row, KeyContext context) {
            fold(-row.get(AMOUNT), context);
            context.setTimer(TimerClock.EVENT, row.time() + TIMER_DELAY * MILLI);
        }

        @Override
        public void onTimer(long time, TimerClock clock, KeyContext context) {
            fold(0, context);
        }

        private static void fold(long value, KeyContext context) {
            ValueState state = context.value("fold");
            long before = state.get() == null ? 0 : state.get().get(VALUE);
            state.set(state.newValue()
                    .set(Ticks.TIME, context.time())
                    .copy(KEY, context.key(), KEY)
                    .set(VALUE, 31 * before + value));
            context.emit(state.get());
        }
    }

    private static final Processor FOLDING = Processor.of(SCHEMA, new Folding()).value("fold", SCHEMA);

    /** A timer has the value 0, and a right row a negative one. */
    private record Event(long millis, String key, long value) {}

    private static void send(Harness harness, Event event) {
        if (event.value > 0) {
            harness.row("l", event.millis, event.key, event.value);
        } else {
            harness.row(
                    "r",
                    writer -> writer.set(AMOUNT, -event.value)
                            .set(RIGHT.text("name"), event.key)
                            .set(RIGHT.timestamp("at"), event.millis * MILLI));
        }
    }

    private static List<String> folded(List<Event> events) {
        Map<String, Long> folds = new HashMap<>();
        return events.stream()
                .map(event -> event.millis + "," + event.key + ","
                        + folds.merge(event.key, event.value, (before, value) -> 31 * before + value))
                .toList();
    }

    private static Harness.Job job(Processor processor, boolean inTimeOrder, UnaryOperator<EventTime> timing) {
        return job -> {
            KeyedFlow left =
                    job.source("l", SCHEMA, timing.apply(Ticks.time(BOUND))).keyBy("key");
            KeyedFlow right = job.source(
                            "r", RIGHT, timing.apply(EventTime.of("at").outOfOrder(ofMillis(BOUND))))
                    .keyBy("name");
            KeyedResults results = left.process(right, inTimeOrder ? processor.inTimeOrder() : processor);
            job.collect("out", results);
            job.collect(
                    "counts", results.keyBy("key").window(Ticks.tumbling(10)).aggregate(Aggregates.count()));
            if (inTimeOrder) {
                job.collect("late", results.late());
                job.collect("late_right", results.side("late_right"));
            }
        };
    }

    private static List<Event> events(long seed) {
        Random random = new Random(seed);
        long[] clocks = {10, 10};
        List<Event> events = new ArrayList<>();
        for (int i = 1; i <= 120; i++) {
            int side = random.nextInt(2);
            clocks[side] += random.nextInt(2);
            events.add(new Event(clocks[side] - random.nextInt(6), "k" + random.nextInt(4), side == 0 ? i : -i));
        }
        return events;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void inTimeOrderTimersComeFirstAndThenRightRows(long seed) {
        Harness harness = Harness.of(job(FOLDING, true, time -> time));
        long[] watermarks = {Long.MIN_VALUE, Long.MIN_VALUE};
        int[] late = new int[2];
        List<Event> rows = new ArrayList<>();
        for (Event event : events(seed)) {
            send(harness, event);
            int side = event.value > 0 ? 0 : 1;
            if (event.millis < watermarks[side]) {
                late[side]++;
            } else {
                rows.add(event);
            }
            watermarks[side] = Math.max(watermarks[side], event.millis - BOUND);
        }
        Stream<Event> timers = rows.stream()
                .filter(row -> row.value < 0)
                .map(row -> new Event(row.millis + TIMER_DELAY, row.key, 0))
                .distinct();
        Comparator<Event> order = Comparator.comparingLong(Event::millis)
                .thenComparingLong(event -> event.value == 0 ? -2 : Long.signum(event.value));

        Harness.Result result = harness.run();

        assertThat(result.of("out"))
                .containsExactlyElementsOf(folded(
                        Stream.concat(rows.stream(), timers).sorted(order).toList()));
        assertThat(result.of("late")).isNotEmpty().hasSize(late[0]);
        assertThat(result.of("late_right")).isNotEmpty().hasSize(late[1]);
        assertThat(result.stats().late()).isEqualTo(late[0] + late[1]);
    }

    @Test
    void inArrivalOrderEveryRowIsTakenAndTimersWaitForBothWatermarks() {
        Harness harness = Harness.of(job(FOLDING, false, time -> time));
        long[] watermarks = {Long.MIN_VALUE, Long.MIN_VALUE};
        List<Event> expected = new ArrayList<>();
        List<Event> timers = new ArrayList<>();
        for (Event given : events(3)) {
            // A right row is never so old that its timer has passed.
            Event event =
                    given.value > 0 ? given : new Event(Math.max(given.millis, watermarks[1]), given.key, given.value);
            send(harness, event);
            expected.add(event);
            Event timer = new Event(event.millis + TIMER_DELAY, event.key, 0);
            if (event.value < 0 && !timers.contains(timer)) {
                timers.add(timer);
                timers.sort(Comparator.comparingLong(Event::millis));
            }
            int side = event.value > 0 ? 0 : 1;
            watermarks[side] = Math.max(watermarks[side], event.millis - BOUND);
            while (!timers.isEmpty() && timers.get(0).millis <= Math.min(watermarks[0], watermarks[1])) {
                expected.add(timers.remove(0));
            }
        }
        expected.addAll(timers);

        assertThat(harness.run().of("out")).containsExactlyElementsOf(folded(expected));
    }

    @Test
    void noRowWaitsOnceBothInputsAreIdle() {
        Harness harness = Harness.of(job(FOLDING, true, time -> time.idle(ofMillis(100))));
        send(harness, new Event(20, "a", -1));
        harness.tick(50).rows("l", "10,a,2").tick(120).tick(200).rows("l", "15,a,3");

        Harness.Result result = harness.run();

        assertThat(result.timed("out")).containsExactly("5: 10,a,2", "5: 20,a,61", "5: 24,a,1891");
        assertThat(result.of("late")).containsExactly("15,a,3,late");
    }

    @Test
    void aFunctionAndFlowsThatDoNotSuitEachOtherAreRefused() {
        Pipeline pipeline = Pipeline.create();
        KeyedFlow left = Ticks.source(pipeline, "l", 0).keyBy("key");
        Source right = pipeline.source("r", RIGHT, EventTime.of("at"));

        assertThatThrownBy(() -> left.process(FOLDING)).hasMessageContaining("was given one");
        assertThatThrownBy(() -> left.process(left, Processor.of(SCHEMA, (row, context) -> {})))
                .hasMessageContaining("Make it a TwoInputFunction");
        assertThatThrownBy(() -> left.process(right.keyBy("amount"), FOLDING))
                .hasMessageContaining("keys of the same types");
        assertThatThrownBy(() -> right.keyBy("name").process(left, FOLDING))
                .hasMessageContaining("no wider on the right");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsAllocatedForARow(boolean inTimeOrder) {
        Allocations run = new Allocations(20_000);
        Source left = Ticks.source(run.pipeline, "l", 5);
        Source right = Ticks.source(run.pipeline, "r", 5);
        Processor latest = Processor.of(
                        SCHEMA,
                        TwoInputFunction.of(
                                (row, context) -> context.emit(row),
                                (row, context) -> context.value("last").set(row)))
                .value("last", SCHEMA);

        run.assertNone(
                left.keyBy("key").process(right.keyBy("key"), inTimeOrder ? latest.inTimeOrder() : latest),
                List.of(left, right),
                row -> row,
                20_000);
    }
}
