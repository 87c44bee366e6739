package io.millrace;

import static io.millrace.Ticks.MILLI;
import static io.millrace.Ticks.SCHEMA;
import static io.millrace.Ticks.VALUE;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MemoryBudgetException;
import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.ListState;
import io.millrace.extension.MapState;
import io.millrace.extension.TimerClock;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.row.Float64Column;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class FunctionStateTest {
    private static final Schema ID = Schema.builder().float64("id").build();
    private static final Float64Column I = ID.float64("id");

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "p", 0);
    private long clockNanos;

    private static Processor withAllState(KeyedFunction function) {
        return Processor.of(SCHEMA, function)
                .value("v", SCHEMA)
                .list("l", SCHEMA, Ttl.ofEventTime(ofMillis(10)))
                .map("m", ID, SCHEMA, Ttl.ofProcessingTime(ofMillis(10)));
    }

    private static void keep(Row row, KeyContext context) {
        context.value("v").set(row);
        context.list("l").add(row);
        MapState map = context.map("m");
        map.put(map.newKey().set(I, (double) row.get(VALUE)), row);
    }

    private EngineBuilder engine() {
        return Engine.builder(pipeline)
                .workers(0)
                .cpus()
                .clock(() -> clockNanos)
                .tickEvery(Duration.ZERO);
    }

    private void runOneRow(KeyedFunction function) {
        source.keyBy("key").process(withAllState(function)).to("out", row -> {
            throw new IllegalStateException("The sink is broken");
        });
        try (Engine engine = engine().memoryBytes(32 << 20).start()) {
            Ticks.fill(engine.writer(source), 1, "a", 1).publish();
            engine.finish();
        }
    }

    private static List<String> state(Engine engine) {
        return engine.query("process", "a").stream()
                .map(row -> row.part() + row.values().get("value"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void eachStateIsFreedByItsOwnTtlThoughItsKeyNeverReturns(int workers) {
        source.keyBy("key")
                .ttl(Ttl.ofEventTime(ofMillis(100)))
                .process(withAllState(FunctionStateTest::keep))
                .to("out", row -> {});
        try (Engine engine = engine().workers(workers).start()) {
            RowWriter writer = engine.writer(source);
            Ticks.fill(writer, 1, "a", 1).publish();
            clockNanos = 5 * MILLI;
            Ticks.fill(writer, 5, "a", 2).publish();
            assertThat(state(engine)).containsExactly("l1", "l2", "m1", "m2", "v2");
            assertThat(engine.query("process", "a").get(2).values().keySet())
                    .containsExactly("id", "time", "key", "value");
            Ticks.fill(writer, 11, "b", 0).publish();
            assertThat(state(engine)).containsExactly("l2", "m1", "m2", "v2");
            clockNanos = 10 * MILLI;
            Ticks.fill(writer, 104, "b", 0).publish();
            assertThat(state(engine)).containsExactly("m2", "v2");
            clockNanos = 15 * MILLI;
            Ticks.fill(writer, 105, "b", 0).publish();
            assertThat(state(engine)).isEmpty();
        }
    }

    @Test
    void aSideOutputHasItsOwnRows() {
        Processor split = Processor.of(SCHEMA, (row, context) -> {
                    if (row.get(VALUE) > 0) {
                        context.emit(row);
                    } else {
                        context.emit("bad", context.newResult("bad").set(I, (double) row.get(VALUE)));
                    }
                })
                .side("bad", ID);
        Harness.Result result = Harness.of(job -> {
                    KeyedResults results = job.source("p", 0).keyBy("key").process(split);
                    job.collect("out", results);
                    job.collect("bad", results.side("bad"));
                })
                .rows("p", "5,a,1 6,b,-2 1,c,3")
                .run();
        assertThat(result.of("out")).containsExactly("5,a,1", "1,c,3");
        assertThat(result.of("bad")).containsExactly("-2.0");
    }

    @Test
    void whatAFunctionKeepsOfACallThrowsAfterIt() {
        List<Runnable> uses = new ArrayList<>();
        runOneRow((row, context) -> {
            keep(row, context);
            ListState list = context.list("l");
            MapState.Cursor cursor = context.map("m").entries();
            assertThat(cursor.next()).isTrue();
            for (Row view : List.of(row, context.key(), context.value("v").get(), list.get(0), cursor.value())) {
                uses.add(() -> view.get(VALUE));
            }
            uses.addAll(List.of(
                    context::key, list::size, list::clear, cursor::next, cursor::remove, () -> context.emit(row)));
            uses.add(() -> context.setTimer(TimerClock.EVENT, 1));
        });
        assertThat(uses)
                .hasSize(12)
                .allSatisfy(use -> assertThatThrownBy(use::run).hasMessageContaining("only during the call"));
    }

    @Test
    void aMapHoldsManyEntriesAndTheTwoZeroesAreOneKey() {
        List<Long> sizes = new ArrayList<>();
        runOneRow((row, context) -> {
            MapState map = context.map("m");
            for (int i = 0; i < 50_000; i++) {
                map.put(map.newKey().set(I, (double) i), row);
            }
            map.put(map.newKey().set(I, -0.0), row);
            sizes.add(map.size());
            map.put(map.newKey(), row);
            sizes.add(map.size());
        });
        assertThat(sizes).containsExactly(50_000L, 50_001L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void mapKeysOfOneHashStayApart(int removed) {
        Schema pair = Schema.builder().int64("a").int64("b").build();
        assertThat(LongStream.range(0, 3).map(FunctionStateTest::hashOfPair).distinct())
                .hasSize(1);
        List<String> found = new ArrayList<>();
        KeyedFunction function = (row, context) -> {
            MapState map = context.map("m");
            LongFunction<RowBuilder> key =
                    a -> map.newKey().set(pair.int64("a"), a).set(pair.int64("b"), partner(a));
            LongStream.range(0, 3)
                    .forEach(a -> map.put(key.apply(a), map.newValue().set(VALUE, a)));
            map.remove(key.apply(removed));
            LongStream.range(0, 3)
                    .mapToObj(a -> map.get(key.apply(a)))
                    .forEach(value -> found.add(value == null ? "-" : "" + value.get(VALUE)));
        };
        source.keyBy("key")
                .process(Processor.of(SCHEMA, function).map("m", pair, SCHEMA))
                .to("out", row -> {});
        try (Engine engine = engine().start()) {
            Ticks.fill(engine.writer(source), 1, "a", 1).publish();
            engine.finish();
        }
        assertThat(String.join("", found))
                .isEqualTo(List.of("-12", "0-2", "01-").get(removed));
    }

    /** The second word that cancels what {@link KeyHash} has made of a first. */
    private static long partner(long first) {
        long mixed = 0x243F6A8885A308D3L ^ first;
        return Math.multiplyHigh(mixed, 0x9E3779B97F4A7C15L) ^ (mixed * 0x9E3779B97F4A7C15L);
    }

    private static long hashOfPair(long first) {
        try (NativeBuffer row = new NativeBuffer(MemoryBudget.unlimited().account("test"), 3 * Long.BYTES)) {
            Memory.putLong(row.address(), first);
            Memory.putLong(row.address() + Long.BYTES, partner(first));
            return KeyHash.of(row.address(), 3 * Long.BYTES);
        }
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                mistake(
                        "no list 'v'. Declare it on the Processor, which has [list 'l', map 'm', value 'v']",
                        (row, context) -> context.list("v")),
                mistake("no side output 'x'", (row, context) -> context.emit("x", row)),
                mistake(
                        "not started for the results",
                        (row, context) -> context.emit(context.value("v").newValue())),
                mistake("has no element 0", (row, context) -> context.list("l").get(0)),
                mistake(
                        "is on no entry",
                        (row, context) -> context.map("m").entries().key()),
                mistake("must have the columns", (row, context) -> {
                    keep(row, context);
                    MapState.Cursor cursor = context.map("m").entries();
                    cursor.next();
                    context.emit(cursor.key());
                }));
    }

    private static Arguments mistake(String message, KeyedFunction function) {
        return Arguments.of(message, function);
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeStopsTheJobAndNamesTheOperatorAndKey(String message, KeyedFunction function) {
        assertThatThrownBy(() -> runOneRow(function)).hasMessageContainingAll(message, "'process'", "key=a");
    }

    @Test
    void aFunctionCannotSwallowTheFailureOfASink() {
        assertThatThrownBy(() -> runOneRow((row, context) -> assertThatThrownBy(() -> context.emit(row))))
                .hasMessageContaining("The sink is broken");
    }

    @Test
    void aFunctionCannotSwallowTheEndOfTheBudget() {
        assertThatThrownBy(() -> runOneRow((row, context) -> assertThatThrownBy(() -> {
                    for (int i = 0; i < 10_000_000; i++) {
                        context.list("l").add(row);
                    }
                })))
                .isInstanceOf(MemoryBudgetException.class)
                .hasMessageContaining("process");
    }

    @Test
    void clashingDeclarationsAreRefused() {
        Processor processor = withAllState(FunctionStateTest::keep);
        assertThatThrownBy(() -> processor.list("v", ID)).hasMessageContaining("Two states are named 'v'");
        assertThatThrownBy(() -> processor.map("n", ID, ID)).hasMessageContaining("both have a column 'id'");
        assertThatThrownBy(() -> processor.side("late", ID)).hasMessageContaining("taken by the late rows");
        assertThatThrownBy(() -> processor.side("s", ID).side("s", ID)).hasMessageContaining("another side output");
    }

    @Test
    void declarationsBelongToTheJobButTheFunctionAndTheirOrderDoNot() {
        Processor one = Processor.of(SCHEMA, FunctionStateTest::keep);
        Processor other = Processor.of(SCHEMA, (row, context) -> {});
        assertThat(describe(one.value("a", ID).list("b", ID)))
                .isEqualTo(describe(other.list("b", ID).value("a", ID)));
        assertThat(Stream.of(
                                one,
                                one.inTimeOrder(),
                                one.side("a", ID),
                                one.list("a", ID),
                                one.value("a", ID),
                                one.value("a", SCHEMA),
                                one.value("a", ID, Ttl.ofEventTime(ofMillis(1))),
                                one.value("a", ID, Ttl.ofProcessingTime(ofMillis(1))))
                        .map(this::describe))
                .doesNotHaveDuplicates();
    }

    private String describe(Processor processor) {
        return source.keyBy("key")
                .process(processor)
                .node
                .operation()
                .identity()
                .describe();
    }
}
