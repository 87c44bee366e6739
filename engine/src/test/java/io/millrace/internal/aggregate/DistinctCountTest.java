package io.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.row.Values;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctCountTest {
    private static final Schema INTEGERS = Schema.builder().int64("v").build();
    private static final AggregateSpec DISTINCT = AggregateSpec.countDistinct("v");

    @Test
    void countsAsASetDoesForEveryType() {
        Random random = new Random(3);
        for (Column column : Values.EVERY_TYPE.columns()) {
            try (Rig rig = new Rig(Schema.builder().column("v", column.type()).build(), DISTINCT)) {
                long state = rig.newState();
                Set<Object> model = new HashSet<>();
                for (int round = 0; round < 40; round++) {
                    long piece = random.nextBoolean() ? state : rig.newState();
                    for (int rows = random.nextInt(60); rows > 0; rows--) {
                        Object value = random.nextInt(9) == 0 ? null : Values.of(random, column.type());
                        rig.add(piece, 0, new Object[] {value});
                        model.add(value instanceof Double x ? (Object) (x + 0.0) : value);
                    }
                    if (piece != state) {
                        byte[] before = rig.blob(piece);
                        rig.accumulator.merge(state, piece);
                        assertThat(rig.blob(piece)).isEqualTo(before);
                    }
                    model.remove(null);
                    assertThat(rig.results(state)).as("%s", column).containsExactly((long) model.size());
                }
            }
        }
    }

    @Test
    void bothZeroesAreOneValueAndSoAreAllNans() {
        try (Rig rig = new Rig(Schema.builder().float64("v").build(), DISTINCT)) {
            assertThat(rig.results(rig.stateOf(0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1))))
                    .containsExactly(2L);
        }
    }

    @Test
    void copyMadeByAMergeGoesItsOwnWayAndIsFreedByClear() {
        try (Rig rig = new Rig(INTEGERS, DISTINCT)) {
            long state = rig.stateOf(LongStream.range(0, 1_000).boxed().toArray());
            long copy = rig.newState();
            rig.accumulator.merge(copy, state);
            LongStream.range(500, 3_000).forEach(value -> rig.add(copy, 0, value));
            assertThat(rig.results(copy)).containsExactly(3_000L);
            rig.accumulator.clear(copy);
            assertThat(rig.blob(copy)).isEmpty();
            assertThat(rig.results(state)).containsExactly(1_000L);
        }
    }

    @Test
    void listedValuesKeepTheLayoutThatStoredStateHas() {
        int slots = 64;
        int index = Long.BYTES + (slots / 2 - 2) * Long.BYTES;
        long[] values = LongStream.range(0, 20).map(i -> i * 1_000).toArray();
        ByteBuffer expected = ByteBuffer.allocate(index + slots * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        expected.putInt(values.length).putInt(slots);
        for (int i = 0; i < values.length; i++) {
            expected.putLong(values[i]);
            int slot = (int) KeyHash.ofWord(values[i]) & (slots - 1);
            while (expected.getInt(index + slot * Integer.BYTES) != 0) {
                slot = (slot + 1) % slots;
            }
            expected.putInt(index + slot * Integer.BYTES, i + 1);
        }
        try (Rig rig = new Rig(INTEGERS, DISTINCT)) {
            assertThat(rig.blob(rig.stateOf(LongStream.of(values).boxed().toArray())))
                    .isEqualTo(expected.array());
        }
    }

    @Test
    void countsIntegersThatCrowdAndScatterByTurns() {
        Random random = new Random(5);
        long[] starts = {0, -700, Long.MAX_VALUE - 900, Long.MIN_VALUE};
        for (int trial = 0; trial < 40; trial++) {
            try (Rig rig = new Rig(INTEGERS, DISTINCT)) {
                long state = rig.newState();
                Set<Long> model = new HashSet<>();
                long start = starts[trial % starts.length];
                for (int round = 0; round < 12; round++) {
                    long piece = random.nextBoolean() ? state : rig.newState();
                    long spread = 1L << (random.nextInt(3) == 0 ? 20 : 4 + random.nextInt(7));
                    for (int rows = random.nextInt(1 << random.nextInt(11)); rows > 0; rows--) {
                        long value = start + random.nextLong(spread);
                        rig.add(piece, 0, value);
                        model.add(value);
                    }
                    if (piece != state) {
                        rig.accumulator.merge(state, piece);
                    }
                    assertThat(rig.results(state)).as("trial %d", trial).containsExactly((long) model.size());
                }
            }
        }
    }

    @Test
    void closeIntegersTakeUnderAByteEachAndScatteredOnesAreListedAgain() {
        try (Rig rig = new Rig(INTEGERS, DISTINCT)) {
            assertThat(rig.blob(rig.stateOf(LongStream.range(0, 10_000).boxed().toArray())))
                    .hasSizeLessThan(10_000);
            long scattered = rig.stateOf(
                    LongStream.range(0, 1_000).map(i -> i << 20).boxed().toArray());
            long closeAtFirst = rig.stateOf(LongStream.range(0, 1_000)
                    .map(i -> i < 50 ? i : i << 20)
                    .boxed()
                    .toArray());
            assertThat(rig.blob(closeAtFirst)).hasSameSizeAs(rig.blob(scattered));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {8, 1_000})
    void passingTheBudgetFailsAndLeavesTheSetWhole(long step) {
        try (Rig rig = new Rig(new MemoryBudget(8 << 20), INTEGERS, DISTINCT)) {
            long state = rig.newState();
            Batch row = rig.batch(0, 0L);
            long[] value = row.column(0).words();
            assertThatThrownBy(() -> {
                        for (long i = 0; i < 2_000_000; i++) {
                            value[0] = i * step;
                            rig.accumulator.add(state, row, 0);
                        }
                    })
                    .isInstanceOf(BudgetExceededException.class);
            assertThat(rig.results(state)).containsExactly(value[0] / step);
        }
    }
}
