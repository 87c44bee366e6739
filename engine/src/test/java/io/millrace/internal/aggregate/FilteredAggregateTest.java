package io.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.extension.RowFilter;
import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilteredAggregateTest {
    private static final Schema SCHEMA =
            Schema.builder().decimal("d", 18, 1).int64("n").build();
    private static final Int64Column N = SCHEMA.int64("n");
    private static final RowFilter EVEN = row -> row.get(N) % 2 == 0;
    private static final RowFilter LARGE = row -> row.get(N) > 5;

    @Test
    void everyAggregateGivesWhatItWouldOfThePassingRowsAlone() {
        List<AggregateSpec> plain = everyAggregate();
        List<AggregateSpec> mixed = new ArrayList<>();
        plain.forEach(spec -> mixed.add(spec.where(EVEN).withName("even_" + spec.name())));
        mixed.addAll(plain);
        plain.forEach(spec -> mixed.add(spec.where(EVEN).where(LARGE).withName("both_" + spec.name())));
        Random random = new Random(5);
        try (Rig rig = new Rig(SCHEMA, mixed.toArray(AggregateSpec[]::new));
                Rig model = new Rig(SCHEMA, plain.toArray(AggregateSpec[]::new))) {
            for (int rows = 0; rows < 40; rows++) {
                long[] halves = {rig.newState(), rig.newState()};
                // The model's rows are split in the same way, since sums of doubles depend on that.
                long[][] seen = Stream.generate(() -> new long[] {model.newState(), model.newState()})
                        .limit(3)
                        .toArray(long[][]::new);
                for (int time = 0; time < rows; time++) {
                    long n = random.nextInt(10);
                    Object[] row = {random.nextInt(5) == 0 ? null : BigDecimal.valueOf(random.nextInt(50), 1), n};
                    int half = random.nextInt(2);
                    rig.add(halves[half], time, row);
                    boolean[] passes = {n % 2 == 0, true, n % 2 == 0 && n > 5};
                    for (int i = 0; i < seen.length; i++) {
                        if (passes[i]) {
                            model.add(seen[i][half], time, row);
                        }
                    }
                }
                rig.accumulator.merge(halves[0], halves[1]);
                List<Object> expected = new ArrayList<>();
                for (long[] states : seen) {
                    model.accumulator.merge(states[0], states[1]);
                    expected.addAll(model.results(states[0]));
                }
                assertThat(rig.results(halves[0])).isEqualTo(expected);
            }
        }
    }

    @Test
    void workerAsksItsOwnInstanceOfASharedFilterOnceARow() {
        List<Long> asked = new ArrayList<>();
        RowFilter filter = new RowFilter() {
            @Override
            public boolean test(Row row) {
                throw new AssertionError("The shared instance was asked.");
            }

            @Override
            public RowFilter forWorker() {
                return row -> asked.add(row.time());
            }
        };
        try (Rig rig = new Rig(
                SCHEMA,
                AggregateSpec.of(BuiltIn.SUM, "n").where(filter),
                AggregateSpec.of(BuiltIn.AVERAGE, "n").where(filter))) {
            rig.add(rig.newState(), 7, null, 1L);
            assertThat(asked).containsExactly(7L);
        }
    }

    @Test
    void descriptionTellsSharedFiltersFromSeparateOnes() {
        AggregateSpec count = AggregateSpec.of(BuiltIn.COUNT);
        try (Rig rig = new Rig(
                SCHEMA,
                count.where(EVEN),
                count.where(LARGE).withName("b"),
                count.where(EVEN).withName("c"))) {
            assertThat(rig.set.identity().describe())
                    .isEqualTo("count() where filter 1 as count int64, count() where filter 2 as b int64, "
                            + "count() where filter 1 as c int64");
            assertThat(rig.set.stateBytes()).isEqualTo(2 * Long.BYTES);
        }
    }

    private static List<AggregateSpec> everyAggregate() {
        List<AggregateSpec> specs = new ArrayList<>();
        for (BuiltIn function : BuiltIn.values()) {
            boolean takesTwo = AggregateModelTest.takesTwo(function);
            specs.add(takesTwo ? AggregateSpec.of(function, "d", "n") : AggregateSpec.of(function, "d"));
        }
        specs.add(AggregateSpec.of(BuiltIn.COUNT));
        specs.add(AggregateSpec.countDistinct("d"));
        specs.add(AggregateSpec.quantile("d", 0.5));
        specs.add(AggregateSpec.of(new ExactSumFunction(SCHEMA.decimal("d"))));
        return specs;
    }
}
