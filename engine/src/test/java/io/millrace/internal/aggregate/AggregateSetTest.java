package io.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.fold.OverflowException;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class AggregateSetTest {
    private static final Schema INTEGERS = Schema.builder().int64("n").build();
    private static final Schema TRADES =
            Schema.builder().decimal("price", 18, 4).int64("size").build();

    @Test
    void int64SumFailsOnlyIfTheFinalSumDoesNotFit() {
        try (Rig rig = new Rig(INTEGERS, AggregateSpec.of(BuiltIn.SUM, "n"))) {
            long state = rig.stateOf(Long.MAX_VALUE, Long.MAX_VALUE);
            assertThatThrownBy(() -> rig.results(state))
                    .isInstanceOf(OverflowException.class)
                    .hasMessageContainingAll("'sum_n' does not fit its type, int64", "decimal(38,0)");
            rig.add(state, 0, Long.MIN_VALUE);
            assertThat(rig.results(state)).containsExactly(Long.MAX_VALUE - 1);
        }
    }

    @Test
    void totalsOfTheWidestValuesSurviveTwoToTheSixtyOneRows() {
        Schema schema = Schema.builder().decimal("d", 38, 12).int64("n").build();
        BigDecimal widest = new BigDecimal("-" + "9".repeat(26) + "." + "9".repeat(12));
        try (Rig rig = new Rig(
                schema,
                AggregateSpec.of(BuiltIn.COUNT),
                AggregateSpec.of(BuiltIn.VWAP, "d", "d"),
                AggregateSpec.of(BuiltIn.VWAP, "d", "n"),
                AggregateSpec.of(BuiltIn.VWAP, "n", "n"),
                AggregateSpec.of(BuiltIn.VARIANCE, "d"))) {
            long state = rig.newState();
            long copy = rig.newState();
            rig.add(state, 0, widest, Long.MIN_VALUE);
            for (int i = 0; i < 61; i++) {
                Memory.copy(state, copy, rig.set.stateBytes());
                rig.accumulator.merge(state, copy);
            }
            assertThat(rig.results(state))
                    .containsExactly(1L << 61, widest, widest, new BigDecimal(Long.MIN_VALUE + ".000000000000"), 0.0);
        }
    }

    @Test
    void vwapCountsOnlyWholeRowsAndIsNullAtVolumeZero() {
        try (Rig rig = new Rig(
                TRADES,
                AggregateSpec.of(BuiltIn.VWAP, "price", "size"),
                AggregateSpec.of(BuiltIn.SUM, "size"),
                AggregateSpec.of(BuiltIn.COUNT))) {
            long state = rig.newState();
            assertThat(rig.results(state)).containsExactly(null, null, 0L);
            rig.add(state, 0, BigDecimal.TEN, 3L);
            rig.add(state, 0, null, 100L);
            rig.add(state, 0, BigDecimal.ONE, null);
            assertThat(rig.results(state)).containsExactly(new BigDecimal("10.000000000000"), 103L, 3L);
            rig.add(state, 0, BigDecimal.ONE, -3L);
            assertThat(rig.results(state)).containsExactly(null, 100L, 4L);
        }
    }

    @Test
    void varianceOfHugeIntegersCloseTogetherIsExact() {
        try (Rig rig = new Rig(
                INTEGERS,
                AggregateSpec.of(BuiltIn.VARIANCE, "n"),
                AggregateSpec.of(BuiltIn.POPULATION_STANDARD_DEVIATION, "n"))) {
            assertThat(rig.results(rig.stateOf((1L << 62) + 1, (1L << 62) + 7))).containsExactly(18.0, 3.0);
            assertThat(rig.results(rig.stateOf(1L << 62))).containsExactly(null, 0.0);
        }
    }

    @Test
    void floatsThatAreNoNumbersGoThroughAsInIeee754() {
        Schema schema = Schema.builder().float64("x").build();
        try (Rig rig = new Rig(
                schema,
                AggregateSpec.of(BuiltIn.SUM, "x"),
                AggregateSpec.of(BuiltIn.VARIANCE, "x"),
                AggregateSpec.of(BuiltIn.MIN, "x"))) {
            assertThat(rig.results(rig.stateOf(Double.NaN, 1.0))).containsExactly(Double.NaN, Double.NaN, 1.0);
            assertThat(rig.results(rig.stateOf(1.0, Double.POSITIVE_INFINITY)))
                    .containsExactly(Double.POSITIVE_INFINITY, Double.NaN, 1.0);
        }
    }

    @Test
    void equalPiecesOfStateAreKeptOnce() {
        assertThat(bind(
                                AggregateSpec.of(BuiltIn.VWAP, "price", "size"),
                                AggregateSpec.of(BuiltIn.SUM_PRODUCT, "size", "price"))
                        .stateBytes())
                .isEqualTo(bind(AggregateSpec.of(BuiltIn.VWAP, "price", "size")).stateBytes())
                .isEqualTo(40);
        assertThat(bind(
                                AggregateSpec.of(BuiltIn.AVERAGE, "size"),
                                AggregateSpec.of(BuiltIn.SUM, "size"),
                                AggregateSpec.of(BuiltIn.COUNT, "size"))
                        .stateBytes())
                .isEqualTo(24);
    }

    @Test
    void workersShareOneClassSoThatTheirOperatorsCallStaysMonomorphic() {
        try (Rig one = new Rig(TRADES, AggregateSpec.of(BuiltIn.MAX, "size"));
                Rig same = new Rig(TRADES, AggregateSpec.of(BuiltIn.MAX, "size"));
                Rig other = new Rig(TRADES, AggregateSpec.of(BuiltIn.MIN, "size"))) {
            assertThat(one.accumulator)
                    .isNotSameAs(same.accumulator)
                    .hasSameClassAs(same.accumulator)
                    .doesNotHaveSameClassAs(other.accumulator);
        }
    }

    @Test
    void mistakesSayWhatExists() {
        Schema schema =
                Schema.builder().text("symbol", 8).decimal("fine", 38, 20).build();
        RowLayout input = new RowLayout(schema);
        assertThatThrownBy(() -> AggregateSet.of(input, List.of(AggregateSpec.of(BuiltIn.MAX, "px"))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("max(px)", "no column 'px'", schema.toString());
        assertThatThrownBy(() -> AggregateSet.of(input, List.of(AggregateSpec.of(BuiltIn.SUM, "symbol"))))
                .hasMessageContainingAll("sum(symbol)", "not int64, decimal or float64", schema.toString());
        assertThat(AggregateSet.of(input, List.of(AggregateSpec.of(BuiltIn.SUM_PRODUCT, "fine", "fine")))
                        .identity()
                        .describe())
                .as("a product of 40 decimals is no mistake")
                .endsWith(" decfloat");
        assertThatThrownBy(() -> bind(AggregateSpec.of(BuiltIn.COUNT), AggregateSpec.of(BuiltIn.COUNT)))
                .hasMessageContaining("named 'count'");
    }

    @Test
    void clearingFreesTheBlobsThatAnAggregateDeclared() {
        Formula formula = plan -> {
            plan.claim(Long.BYTES);
            GrowingBlob blob = plan.share(GrowingBlob.class, List.of(), () -> new GrowingBlob(plan.claimBlob()));
            return new BoundFormula(
                    Identity.of("blob"),
                    ColumnType.INT64,
                    target -> (state, results, row, workspace) ->
                            target.in(results).set(row, workspace.blobs().length(state + blob.offset)));
        };
        try (Rig rig = new Rig(INTEGERS, new AggregateSpec(formula, "bytes"))) {
            assertThat(rig.set.blobOffsets()).containsExactly(8);
            long state = rig.stateOf(1L, 2L);
            assertThat(rig.results(state)).containsExactly(2L * GrowingBlob.STEP_BYTES);
            long held = rig.budget.usedBytes();
            rig.accumulator.clear(state);
            assertThat(rig.results(state)).containsExactly(0L);
            assertThat(rig.budget.usedBytes()).isLessThan(held);
        }
    }

    @Test
    void addMergeAndWriteAllocateNothing() {
        Schema schema = Schema.builder()
                .decimal("wide", 38, 12)
                .float64("x")
                .text("s", 20)
                .build();
        try (Rig rig = new Rig(
                schema,
                AggregateSpec.of(BuiltIn.VWAP, "wide", "wide"),
                AggregateSpec.of(BuiltIn.VWAP, "x", "wide"),
                AggregateSpec.of(BuiltIn.VARIANCE, "wide"),
                AggregateSpec.of(BuiltIn.VARIANCE, "x"),
                AggregateSpec.of(BuiltIn.MAX, "s"),
                AggregateSpec.of(BuiltIn.LAST, "s"),
                AggregateSpec.of(BuiltIn.CORRELATION, "wide", "x"),
                AggregateSpec.of(BuiltIn.ARG_MAX, "s", "wide"),
                AggregateSpec.countDistinct("s"),
                AggregateSpec.quantile("wide", 0.5),
                AggregateSpec.quantile("x", 0.99).where(trade -> trade.time() % 2 == 0),
                AggregateSpec.of(new ExactSumFunction(schema.decimal("wide"))))) {
            Batch row = rig.batch(0, new BigDecimal("123456789012345.6789"), 1.5, "text");
            long state = rig.newState();
            long other = rig.newState();
            Batch result = new Batch(rig.result.schema(), 1, new Timeline());
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long least = Long.MAX_VALUE;
            // The first round loads classes, and the JIT may allocate a little in any.
            for (int round = 0; round < 5; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 100; i++) {
                    row.timeline().times()[0] = i;
                    rig.accumulator.add(other, row, 0);
                    rig.accumulator.merge(state, other);
                    result.clearColumns();
                    rig.accumulator.write(state, result, 0);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        }
    }

    @Test
    void fillCarriesLastValuesAndZeroesCountsAndSums() {
        AggregateSet set = bind(
                AggregateSpec.of(BuiltIn.FIRST, "price"),
                AggregateSpec.of(BuiltIn.MAX, "size").where(row -> true),
                AggregateSpec.of(BuiltIn.COUNT),
                AggregateSpec.of(BuiltIn.SUM, "size"),
                AggregateSpec.of(BuiltIn.SUM_PRODUCT, "price", "size"),
                AggregateSpec.of(BuiltIn.VWAP, "price", "size"),
                AggregateSpec.countDistinct("price"),
                AggregateSpec.quantile("price", 0.5));
        assertThat(set.carried().identity().describe())
                .isEqualTo("last(price decimal(18,4)) as first_price decimal(18,4), "
                        + "last(size int64) where filter 1 as max_size int64");
        assertThat(set.zeroWhenEmpty())
                .containsExactly("count", "sum_size", "sum_product_price_size", "count_distinct_price");
        assertThat(bind(AggregateSpec.of(BuiltIn.COUNT)).carried().stateBytes()).isZero();
    }

    private static AggregateSet bind(AggregateSpec... specs) {
        return AggregateSet.of(new RowLayout(TRADES), List.of(specs));
    }

    private record GrowingBlob(int offset) implements Fold {
        /** Large enough to have memory of its own, which goes back to the budget. */
        static final int STEP_BYTES = 4 << 20;

        @Override
        public void add(long state, Batch batch, int row, long time, Workspace workspace) {
            grow(state, STEP_BYTES, workspace.blobs());
        }

        @Override
        public void merge(long state, long other, Workspace workspace) {
            grow(state, workspace.blobs().length(other + offset), workspace.blobs());
        }

        private void grow(long state, int bytes, Blobs blobs) {
            blobs.resize(state + offset, blobs.length(state + offset) + bytes);
        }
    }
}
