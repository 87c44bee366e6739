package io.millrace.internal.state.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.state.LeakCheck;
import io.millrace.internal.state.ModelledTable;
import io.millrace.internal.state.ModelledTable.Name;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.MemoryBudget;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LeakCheck.class)
class TableModelTest {
    private static final long[] EXTREMES = {
        Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, Long.MAX_VALUE - 1, Long.MAX_VALUE
    };

    enum Times {
        TUMBLING,
        SESSION,
        FALLING,
        RANDOM,
        EXTREME;

        long timer(long step, Random random) {
            return switch (this) {
                case TUMBLING -> (step + random.nextInt(700)) / 500 * 500 + 500;
                case SESSION -> step + 300;
                case FALLING -> step / 2000 * 4000 + 2000 - step;
                case RANDOM -> step + random.nextInt(5000) - 100;
                case EXTREME -> EXTREMES[random.nextInt(EXTREMES.length)];
            };
        }

        long now(long step, Random random) {
            return this == EXTREME ? timer(step, random) : step - random.nextInt(20);
        }
    }

    private final MemoryAccount account = MemoryBudget.unlimited().account("model");

    @ParameterizedTest
    @EnumSource(Times.class)
    void timersFireInTheModelsOrder(Times times) {
        for (int keys : new int[] {1, 3, 20, 200, 3000}) {
            try (ModelledTable table = new ModelledTable(16, account, LongUnaryOperator.identity())) {
                exercise(table, new Random(keys), times, keys, 3, 20_000);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Times.class)
    void slotsThatAreCreatedAndRemovedTogetherMixWithOthers(Times times) {
        Random random = new Random(1);
        try (ModelledTable table = new ModelledTable(16, account, LongUnaryOperator.identity())) {
            for (int step = 0; step < 6000; step++) {
                long namespace = random.nextInt(3);
                switch (random.nextInt(8)) {
                    case 0 ->
                        table.createAll(
                                random.nextInt(2000), 1 + random.nextInt(150), namespace, times.timer(step, random));
                    case 1 -> table.removeAll(table.poll(times.now(step, random), 1 + random.nextInt(150)));
                    default -> step(table, random, times, new Name(random.nextInt(2000), namespace), step);
                }
            }
            drain(table);
        }
    }

    @ParameterizedTest
    @EnumSource(Times.class)
    void onRocksDbTimersFireInTheSameOrderThroughEvictionsAndRestores(Times times, @TempDir Path directory) {
        for (int keys : new int[] {1, 20, 1000}) {
            try (ModelledTable table = new ModelledTable(keys == 1 ? 0 : 16, directory, 1 + keys / 10)) {
                exercise(table, new Random(keys), times, keys, 3, 7000);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, 16, 24, 32, 56})
    void everyWordOfAKeyTellsCollidingSlotsApart(int keyBytes) {
        try (ModelledTable table = new ModelledTable(keyBytes, account, hash -> 0)) {
            exercise(table, new Random(keyBytes), Times.RANDOM, keyBytes == 0 ? 1 : 60, 4, 10_000);
        }
    }

    @ParameterizedTest
    @CsvSource({"-1, 60000", "1023, 30000", "3, 9000", "0, 4500"})
    void growthKeepsEverySlotHoweverHashesCollide(long hashMask, int keys) {
        try (ModelledTable table = new ModelledTable(8, account, hash -> hash & hashMask)) {
            Random random = new Random(keys);
            for (int key = 0; key < keys; key++) {
                table.put(new Name(key, 0), key);
                Name earlier = new Name(random.nextInt(key + 1), 0);
                if (key % 8 == 0 && table.holds(earlier)) {
                    table.remove(earlier);
                }
            }
            table.checkAndEmpty();
        }
        assertThat(account.usedBytes()).isZero();
    }

    @Test
    void anOperationThatTheBudgetRefusesChangesNothing() {
        MemoryBudget budget = new MemoryBudget(64 << 20);
        Random random = new Random(11);
        int refusals = 0;
        try (ModelledTable table = new ModelledTable(16, budget.account("model"), LongUnaryOperator.identity())) {
            // Each refusal frees a little more of the budget, so every allocation fails before it succeeds.
            long withheld = budget.limitBytes() - budget.usedBytes();
            budget.reserve("withheld", withheld);
            for (int step = 0; step < 60_000; step++) {
                try {
                    step(table, random, Times.FALLING, new Name(random.nextInt(20_000), 0), step % 3 == 0 ? -step : 0);
                } catch (BudgetExceededException e) {
                    refusals++;
                    long grant = Math.min(withheld, 64 + (budget.limitBytes() - withheld) / 64);
                    budget.release(grant);
                    withheld -= grant;
                }
            }
            budget.release(withheld);
            drain(table);
        }
        assertThat(refusals).isGreaterThan(100);
        assertThat(budget.usedBytes()).isZero();
    }

    private static void exercise(ModelledTable table, Random random, Times times, int keys, int namespaces, int steps) {
        for (int step = 0; step < steps; step++) {
            long key = random.nextBoolean() ? step % keys : random.nextInt(keys);
            step(table, random, times, new Name(key, random.nextInt(namespaces) - 1L), step);
        }
        drain(table);
    }

    private static void step(ModelledTable table, Random random, Times times, Name name, long step) {
        table.put(name, random.nextLong());
        switch (random.nextInt(12)) {
            case 0 -> table.remove(name);
            case 1 -> table.cancel(name);
            case 2 -> table.resizeBlob(name, random.nextInt(1 << random.nextInt(11)), random);
            case 3, 4 -> fire(table, random, times, step);
            default -> table.schedule(name, times.timer(step, random));
        }
    }

    private static void fire(ModelledTable table, Random random, Times times, long step) {
        long now = times.now(step, random);
        if (random.nextBoolean()) {
            table.poll(now, 1 + random.nextInt(20)).forEach(table::check);
        }
        Name fired;
        // Stops early at times, so that other operations meet a half-drained queue.
        while (random.nextInt(30) != 0 && (fired = table.poll(now)) != null) {
            table.check(fired);
            switch (random.nextInt(3)) {
                case 0 -> table.remove(fired);
                case 1 -> table.schedule(fired, times.timer(step, random));
                default -> table.cancel(fired);
            }
        }
    }

    private static void drain(ModelledTable table) {
        for (Name fired; (fired = table.poll(Long.MAX_VALUE)) != null; ) {
            table.check(fired);
        }
        table.checkAndEmpty();
    }
}
