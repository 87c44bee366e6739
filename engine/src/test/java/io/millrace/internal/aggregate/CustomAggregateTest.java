package io.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.extension.AggregateFunction;
import io.millrace.extension.AggregateResult;
import io.millrace.extension.AggregateState;
import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomAggregateTest {
    private static final Schema SCHEMA = Schema.builder().decimal("d", 4, 1).build();

    @Test
    void addsMergesAndWritesBesideBuiltInAggregates() {
        AggregateSpec sum = AggregateSpec.of(new ExactSumFunction(SCHEMA.decimal("d")));
        try (Rig rig =
                new Rig(SCHEMA, sum, AggregateSpec.of(BuiltIn.COUNT), new AggregateSpec(sum.formula(), "again"))) {
            long state = rig.stateOf(new BigDecimal("1.5"), null);
            rig.accumulator.merge(state, rig.stateOf(new BigDecimal("-4")));
            assertThat(rig.results(state)).containsExactly(new BigDecimal("-2.5"), 3L, new BigDecimal("-2.5"));
            assertThat(rig.results(rig.newState())).containsExactly(null, 0L, null);
            assertThat(rig.set.identity().describe())
                    .startsWith("custom(exact_sum, 17 bytes) as exact_sum decimal(4,1), count()");
            assertThatThrownBy(() -> rig.results(rig.stateOf(new BigDecimal("999"), BigDecimal.ONE)))
                    .hasMessageContaining("does not fit column 'exact_sum'");
        }
    }

    @Test
    void isBoundOnceAndCopiedForEachWorker() {
        List<String> calls = new ArrayList<>();
        AggregateFunction bound = new Probe() {
            @Override
            public AggregateFunction forWorker() {
                calls.add("worker");
                return writing(ColumnType.INT64, result -> result.set(7));
            }
        };
        AggregateFunction unbound = new Probe() {
            @Override
            public AggregateFunction forInput(Schema input) {
                calls.add(input.toString());
                return bound;
            }
        };
        try (Rig rig = rig(unbound)) {
            rig.instantiate();
            assertThat(rig.results(rig.newState())).containsExactly(7L);
            assertThat(calls).containsExactly("(d decimal(4,1))", "worker", "worker");
        }
    }

    @Test
    void resultMayBeOfAnyTypeButOnlyTheDeclaredOne() {
        assertThat(resultOf(ColumnType.TIMESTAMP, result -> result.set(-5))).isEqualTo(-5L);
        assertThat(resultOf(ColumnType.FLOAT64, result -> result.set(0.5))).isEqualTo(0.5);
        assertThat(resultOf(ColumnType.BOOL, result -> result.set(false))).isEqualTo(false);
        assertThat(resultOf(ColumnType.text(20), result -> result.set("more than é word")))
                .isEqualTo("more than é word");
        assertThatThrownBy(() -> resultOf(ColumnType.FLOAT64, result -> result.set(1)))
                .hasMessageContaining("'probe' is float64, and cannot take a long");
    }

    @Test
    void stateHoldsEachTypeAtAnyOffsetAndNothingOutside() {
        try (Rig rig = rig(new Probe() {
            @Override
            public void add(AggregateState state, Row row) {
                state.putByte(0, (byte) -1);
                state.putInt(1, -2);
                state.putDouble(5, -3.5);
                state.putLong(13, row.time());
                assertThatThrownBy(() -> state.putLong(14, 0)).hasMessageContaining("outside a state of 21 bytes");
                assertThatThrownBy(() -> state.getByte(-1)).isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> state.getInt(Integer.MAX_VALUE)).isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> state.putDecimal(5, new Decimal()))
                        .isInstanceOf(IndexOutOfBoundsException.class);
            }

            @Override
            public void write(AggregateState state, AggregateResult result) {
                assertThat(List.of(state.getByte(0), state.getInt(1), state.getDouble(5)))
                        .isEqualTo(List.of((byte) -1, -2, -3.5));
                result.set(state.getLong(13));
            }
        })) {
            long state = rig.newState();
            rig.add(state, 42, BigDecimal.ONE);
            assertThat(rig.results(state)).containsExactly(42L);
        }
    }

    @Test
    void stateIsReadOnlyWhereItMustStayAndEndsWithTheCall() {
        List<Runnable> late = new ArrayList<>();
        try (Rig rig = rig(new Probe() {
            @Override
            public void add(AggregateState state, Row row) {
                late.add(() -> state.getLong(0));
                late.add(() -> row.isNull(SCHEMA.column("d")));
            }

            @Override
            public void merge(AggregateState state, AggregateState other) {
                late.add(() -> other.getLong(0));
                other.putLong(0, 1);
            }

            @Override
            public void write(AggregateState state, AggregateResult result) {
                state.putLong(0, 1);
            }
        })) {
            long state = rig.stateOf(BigDecimal.ONE);
            assertThatThrownBy(() -> rig.accumulator.merge(state, rig.newState()))
                    .hasMessageContaining("read-only");
            assertThatThrownBy(() -> rig.results(state)).hasMessageContaining("read-only");
            assertThat(late)
                    .hasSize(3)
                    .allSatisfy(use -> assertThatThrownBy(use::run).hasMessageContaining("only during the call"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, AggregateFunction.MAX_STATE_BYTES + 1})
    void impossibleStateLengthIsRefused(int bytes) {
        AggregateFunction function = new Probe() {
            @Override
            public int stateBytes() {
                return bytes;
            }
        };
        assertThatThrownBy(() -> AggregateSet.of(new RowLayout(SCHEMA), List.of(AggregateSpec.of(function))))
                .hasMessageContainingAll("custom(probe)", "Give 1 to 4096");
    }

    private static Rig rig(AggregateFunction function) {
        return new Rig(SCHEMA, AggregateSpec.of(function));
    }

    private static Object resultOf(ColumnType type, Consumer<AggregateResult> write) {
        try (Rig rig = rig(writing(type, write))) {
            return rig.results(rig.newState()).get(0);
        }
    }

    private static AggregateFunction writing(ColumnType type, Consumer<AggregateResult> write) {
        return new Probe() {
            @Override
            public ColumnType resultType() {
                return type;
            }

            @Override
            public void write(AggregateState state, AggregateResult result) {
                write.accept(result);
            }
        };
    }

    /** Does nothing but what a test overrides. */
    private static class Probe implements AggregateFunction {
        @Override
        public String name() {
            return "probe";
        }

        @Override
        public int stateBytes() {
            return 21;
        }

        @Override
        public ColumnType resultType() {
            return ColumnType.INT64;
        }

        @Override
        public void add(AggregateState state, Row row) {}

        @Override
        public void merge(AggregateState state, AggregateState other) {}

        @Override
        public void write(AggregateState state, AggregateResult result) {}
    }
}
