package io.millrace;

import static io.millrace.Ticks.MILLI;
import static java.time.Duration.ofMillis;

import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * An interval join of busy streams, or a bounded join of all pairs, gives the naive results through all that moves its rows from their logs to the tables: checkpoints,
 * queries, restarts, keys without ids, and a small budget. Their order is the one that it has over RocksDB, where there are no logs.
 */
@ExtendWith(NoLeaks.class)
class BusyIntervalJoinTest {
    private static final int SEEDS = 18 * Integer.getInteger("millrace.seedFactor", 1);
    private static final int BOUND_MILLIS = 20;

    /** Too long for an id, so the other keys of its batch come as text too. */
    private static final String LONG_KEY = "k".repeat(70);

    private static final Schema SCHEMA =
            Schema.builder().timestamp("time").text("key", 80).int64("value").build();

    private record Tick(long millis, String key, long value) {}

    @TestFactory
    Stream<DynamicTest> pairsAreTheNaiveOnes(@TempDir Path dir) {
        return IntStream.range(0, SEEDS)
                .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> {
                    Script inMemory = new Script(seed, StateBackend.MEMORY, seed % 3, dir);
                    inMemory.out.assertAreInAnyOrder(inMemory.naivePairs());
                    inMemory.out.assertAre(new Script(seed, StateBackend.ROCKSDB, 0, dir).out.lines);
                }));
    }

    /** One run, whose input follows from its seed alone. */
    private static final class Script {
        final Lines out;
        private final SplittableRandom random;
        private final int keys;
        private final boolean isInterval;
        private final long low;
        private final long high;
        private final List<Tick> lefts = new ArrayList<>();
        private final List<Tick> rights = new ArrayList<>();

        Script(int seed, StateBackend backend, int workers, Path dir) {
            random = new SplittableRandom(seed);
            keys = 1 + random.nextInt(seed % 2 == 0 ? 100 : 10);
            isInterval = seed % 9 < 6;
            low = random.nextInt(-60, 30);
            high = low + random.nextInt(60);
            Pipeline pipeline = Pipeline.create();
            Source left = pipeline.source("left", SCHEMA, Ticks.time(BOUND_MILLIS));
            Source right = pipeline.source("right", SCHEMA, Ticks.time(BOUND_MILLIS));
            Join join = isInterval
                    ? Join.interval(ofMillis(low), ofMillis(high)).leftOuter()
                    : Join.all().within(ofMillis(low), ofMillis(high));
            out = Lines.of("out", left.keyBy("key").named("joined").join(right.keyBy("key"), join));
            for (int run = 0; run < 2; run++) {
                boolean isTight = random.nextBoolean() && backend == StateBackend.MEMORY;
                try (Engine engine = Engines.plain(pipeline, workers)
                        .directory(dir.resolve(backend.name() + seed))
                        .state(backend)
                        .memoryBytes(isTight ? 3 << 20 : 1 << 28)
                        .start()) {
                    feed(engine, left, right);
                    if (run == 1) {
                        engine.finish();
                    }
                }
            }
        }

        private void feed(Engine engine, Source left, Source right) {
            for (int step = 0; step < 20; step++) {
                boolean isLeft = random.nextBoolean();
                write(engine.writer(isLeft ? left : right), isLeft ? lefts : rights);
                int event = random.nextInt(12);
                if (event == 0) {
                    engine.checkpoint();
                } else if (event == 1) {
                    engine.query("joined", "k0");
                }
            }
        }

        private void write(RowWriter writer, List<Tick> ticks) {
            boolean hasLongKeys = random.nextInt(8) == 0;
            for (int rows = random.nextInt(250); rows > 0; rows--) {
                String key = hasLongKeys && random.nextInt(100) == 0 ? LONG_KEY : "k" + random.nextInt(keys);
                Tick tick = new Tick(ticks.size() - random.nextInt(BOUND_MILLIS), key, ticks.size());
                ticks.add(tick);
                writer.set(SCHEMA.timestamp("time"), tick.millis * MILLI)
                        .set(SCHEMA.text("key"), key)
                        .set(SCHEMA.int64("value"), tick.value)
                        .append();
            }
            writer.flush();
        }

        List<String> naivePairs() {
            List<String> lines = new ArrayList<>();
            for (Tick left : lefts) {
                String start = left.millis + "," + left.key + "," + left.value + ",";
                List<String> pairs = rights.stream()
                        .filter(right -> low <= right.millis - left.millis && right.millis - left.millis <= high)
                        .filter(right -> right.key.equals(left.key))
                        .map(right -> start + right.millis + "," + right.value)
                        .toList();
                lines.addAll(pairs.isEmpty() && isInterval ? List.of(start + "null,null") : pairs);
            }
            return lines;
        }
    }
}
