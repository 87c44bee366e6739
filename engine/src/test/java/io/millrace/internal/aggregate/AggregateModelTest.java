package io.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.millrace.internal.aggregate.AggregateModel.Event;
import io.millrace.internal.aggregate.fold.OverflowException;
import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.internal.aggregate.function.BuiltInFormula;
import io.millrace.internal.row.Values;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds random sets of aggregates to the model, over rows that are split at random and merged in a random tree. */
class AggregateModelTest {
    private static final Set<BuiltIn> OF_ANY_TYPE = Set.of(
            BuiltIn.COUNT, BuiltIn.MIN, BuiltIn.MAX, BuiltIn.FIRST, BuiltIn.LAST, BuiltIn.ARG_MIN, BuiltIn.ARG_MAX);
    private static final List<BuiltIn> IN_DOUBLES =
            List.of(BuiltIn.COVARIANCE, BuiltIn.POPULATION_COVARIANCE, BuiltIn.CORRELATION, BuiltIn.SLOPE);
    private static final List<BuiltIn> NEVER_APPROXIMATE = Stream.of(BuiltIn.values())
            .filter(function -> !IN_DOUBLES.contains(function))
            .toList();
    private static final List<String> EXACT = List.of("int", "tiny", "narrow", "middle", "wide");
    private static final long[] TIMES = {Long.MIN_VALUE, -1, 0, 1, Long.MAX_VALUE};

    private final Random random = new Random(6);

    @Test
    void eachExactAggregateIsRightOrOverflowsJustWhenTheModelDoes() {
        for (BuiltIn function : NEVER_APPROXIMATE) {
            for (String column : OF_ANY_TYPE.contains(function) ? names(Values.EVERY_TYPE) : EXACT) {
                for (String second : !takesTwo(function)
                        ? List.of(column)
                        : OF_ANY_TYPE.contains(function) ? names(Values.EVERY_TYPE) : EXACT) {
                    checkExact(40, spec(function, column, second, "result"));
                }
            }
        }
    }

    @Test
    void aggregatesThatShareStateAndSpanSeveralClassesDoNotDisturbEachOther() {
        for (int i = 0; i < 30; i++) {
            AggregateSpec[] specs = new AggregateSpec[1 + random.nextInt(30)];
            for (int k = 0; k < specs.length; k++) {
                BuiltIn function = pick(NEVER_APPROXIMATE);
                List<String> columns = OF_ANY_TYPE.contains(function)
                        ? names(Values.EVERY_TYPE)
                        : i % 3 == 0 ? EXACT : List.of("tiny", "narrow");
                specs[k] = spec(function, pick(columns), pick(columns), "result" + k);
            }
            checkExact(15, specs);
        }
    }

    @Test
    void floatAggregatesAreCloseEvenWhenTheSpreadIsTinyBesideTheLevel() {
        Schema schema = Schema.builder()
                .float64("x")
                .float64("y")
                .decimal("d", 38, 25)
                .int64("n")
                .build();
        List<AggregateSpec> specs = new ArrayList<>();
        for (BuiltIn function : NEVER_APPROXIMATE) {
            for (String other : takesTwo(function) ? names(schema) : List.of("x")) {
                specs.add(spec(function, "x", other, "result" + specs.size()));
                specs.add(spec(function, other, "y", "result" + specs.size()));
            }
        }
        try (Rig rig = new Rig(schema, specs.toArray(AggregateSpec[]::new))) {
            for (int i = 0; i < 60; i++) {
                double level = pick(List.of(1.0, 25741.02, -1e12));
                List<Event> events = events(() -> new Object[] {
                    orNull(level + random.nextInt(9) * 1e-3),
                    orNull(random.nextInt(4) * 0.1),
                    orNull(new BigDecimal(new BigInteger(random.nextInt(100), random), 25)),
                    orNull((long) random.nextInt(3))
                });
                rig.memory.reset();
                List<Object> actual = rig.results(fold(rig, events));
                for (int k = 0; k < specs.size(); k++) {
                    Object expected =
                            AggregateModel.result((BuiltInFormula) specs.get(k).formula(), schema, events);
                    if (expected instanceof Double number) {
                        assertThat((Double) actual.get(k))
                                .as("%s", specs.get(k))
                                .isCloseTo(number, withinPercentage(1e-11));
                    } else {
                        assertThat(actual.get(k)).as("%s", specs.get(k)).isEqualTo(expected);
                    }
                }
            }
        }
    }

    @Test
    void aggregatesOfPairsAreCloseHoweverTheirRowsAreMerged() {
        Schema schema = Schema.builder().float64("y").int64("x").build();
        List<AggregateSpec> specs = IN_DOUBLES.stream()
                .map(function -> spec(function, "y", "x", function.toString()))
                .toList();
        try (Rig rig = new Rig(schema, specs.toArray(AggregateSpec[]::new))) {
            for (int i = 0; i < 300; i++) {
                double level = pick(List.of(1.0, 25741.02, -1e12));
                List<Event> events = events(() -> new Object[] {
                    orNull(level + random.nextInt(4) * 0.37), orNull(97_000_000_000L + random.nextInt(5))
                });
                rig.memory.reset();
                List<Object> actual = rig.results(fold(rig, events));
                for (int k = 0; k < specs.size(); k++) {
                    Object expected =
                            AggregateModel.result((BuiltInFormula) specs.get(k).formula(), schema, events);
                    if (expected instanceof Double number) {
                        assertThat((Double) actual.get(k))
                                .as("%s of %s", specs.get(k), events)
                                .isCloseTo(number, within(1e-13));
                    } else {
                        assertThat(actual.get(k))
                                .as("%s of %s", specs.get(k), events)
                                .isNull();
                    }
                }
            }
        }
    }

    @Test
    void aggregatesOfPairsKeepDigitsThatADoubleWouldLose() {
        Schema schema =
                Schema.builder().decimal("y", 18, 12).decimal("x", 38, 25).build();
        AggregateSpec slope = AggregateSpec.of(BuiltIn.SLOPE, "y", "x");
        BigDecimal level = new BigDecimal("100000.01");
        try (Rig rig = new Rig(schema, slope)) {
            List<Event> events = LongStream.range(0, 50)
                    .mapToObj(i -> new Event(
                            i, List.of(level.add(BigDecimal.valueOf(3 * i, 12)), level.add(BigDecimal.valueOf(i, 25)))))
                    .toList();
            assertThat((Double) rig.results(fold(rig, events)).get(0)).isCloseTo(3e13, withinPercentage(1e-11));
        }
    }

    @Test
    void aTimeWeightedAverageIsRightWheneverItIsReadAmongRowsOutOfOrder() {
        Schema schema = Schema.builder().int64("n").build();
        AggregateSpec spec = AggregateSpec.of(BuiltIn.TIME_WEIGHTED_AVERAGE, "n");
        try (Rig rig = new Rig(schema, spec)) {
            for (int disorder : new int[] {1, 8, 100, 100_000}) {
                long state = rig.newState();
                List<Event> events = new ArrayList<>();
                for (int i = 0; i < 3000; i++) {
                    events.add(new Event(i / 2 - random.nextInt(disorder), List.of(random.nextLong(1000))));
                    rig.add(state, events.get(i).time(), events.get(i).values().toArray());
                    if (random.nextInt(i < 100 ? 2 : 200) == 0) {
                        assertThat(rig.results(state))
                                .containsExactly(
                                        AggregateModel.result((BuiltInFormula) spec.formula(), schema, events));
                    }
                }
                rig.accumulator.clear(state);
            }
        }
    }

    private void checkExact(int tries, AggregateSpec... specs) {
        Schema schema = Values.EVERY_TYPE;
        try (Rig rig = new Rig(schema, specs)) {
            for (int i = 0; i < tries; i++) {
                List<Event> events = events(() -> Values.row(random, schema));
                List<Object> expected = Stream.of(specs)
                        .map(spec -> AggregateModel.result((BuiltInFormula) spec.formula(), schema, events))
                        .toList();
                rig.memory.reset();
                long state = fold(rig, events);
                byte[] before = rig.bytes(state);
                int overflow = expected.indexOf(AggregateModel.OVERFLOW);
                if (overflow >= 0) {
                    assertThatThrownBy(() -> rig.results(state))
                            .isInstanceOf(OverflowException.class)
                            .hasMessageContaining("'" + specs[overflow].name() + "'");
                } else {
                    assertThat(rig.results(state))
                            .as(() -> rig.set.identity().describe())
                            .isEqualTo(expected);
                }
                assertThat(rig.bytes(state)).isEqualTo(before);
                rig.accumulator.clear(state);
                assertThat(rig.bytes(state)).containsOnly(0);
            }
        }
    }

    /** Merges the states of a first and a second part, either of which may be empty, and adds the rest. */
    private long fold(Rig rig, List<Event> events) {
        long state;
        int merged = 0;
        if (random.nextInt(5) < 2) {
            merged = random.nextBoolean() ? events.size() : random.nextInt(events.size() + 1);
            int split = random.nextInt(merged + 1);
            state = fold(rig, events.subList(0, split));
            long other = fold(rig, events.subList(split, merged));
            byte[] before = rig.bytes(other);
            rig.accumulator.merge(state, other);
            assertThat(rig.bytes(other)).isEqualTo(before);
        } else {
            state = rig.newState();
        }
        for (Event event : events.subList(merged, events.size())) {
            rig.add(state, event.time(), event.values().toArray());
        }
        return state;
    }

    private List<Event> events(Supplier<Object[]> row) {
        return Stream.generate(() -> new Event(TIMES[random.nextInt(TIMES.length)], Arrays.asList(row.get())))
                .limit(random.nextInt(random.nextBoolean() ? 4 : 16))
                .toList();
    }

    private AggregateSpec spec(BuiltIn function, String first, String second, String name) {
        List<String> columns = takesTwo(function) ? List.of(first, second) : List.of(first);
        return new AggregateSpec(new BuiltInFormula(function, columns, pick(List.of(0, 2, 12, 12, 20))), name);
    }

    static boolean takesTwo(BuiltIn function) {
        return IN_DOUBLES.contains(function)
                || Set.of(BuiltIn.VWAP, BuiltIn.SUM_PRODUCT, BuiltIn.ARG_MIN, BuiltIn.ARG_MAX)
                        .contains(function);
    }

    private static List<String> names(Schema schema) {
        return schema.columns().stream().map(Column::name).toList();
    }

    private Object orNull(Object value) {
        return random.nextInt(5) == 0 ? null : value;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
