package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.runtime.WatchedDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints of a state of some megabytes, whose files stall until the test has done something to the running engine. */
@ExtendWith(NoLeaks.class)
class BusyCheckpointTest {
    private static final int KEYS = 30_000;

    @TempDir
    Path dir;

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "feed", 0);
    private final LongSummaryStatistics sums = new LongSummaryStatistics();
    private final AtomicReference<Stall> stall = new AtomicReference<>();

    private interface Stall {
        void run() throws IOException;
    }

    private final WatchedDisk disk = new WatchedDisk() {
        @Override
        protected void before(String operation, Path path) throws IOException {
            Stall once = operation.equals("create") ? stall.getAndSet(null) : null;
            if (once != null) {
                once.run();
            }
        }
    };

    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "2, true"})
    void rowsAreProcessedDuringTheCopyAndNoneOfThemIsInIt(int workers, boolean onCollector) throws IOException {
        // A second key moves a step to the collector.
        sum(onCollector ? source.keyBy("value", "key").deduplicate(Duration.ofDays(1)) : source);
        DirectoryImage killed;
        try (Engine engine = start(workers, "run")) {
            giveEachKey(engine, 1);
            stall.set(() -> giveEachKey(engine, 10));
            engine.checkpoint();
            assertThat(stall.get()).isNull();
            killed = DirectoryImage.of(dir.resolve("run"));
        }
        killed.restore(dir.resolve("killed"));
        assertEverySumAfterRestart("killed", 11);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aDiskThatFailsDuringTheCopyStopsTheEngineAndLosesNothing(int workers) {
        sum(source);
        try (Engine engine = start(workers, "run")) {
            giveEachKey(engine, 1);
            stall.set(() -> {
                giveEachKey(engine, 10);
                throw new IOException("No space left on device");
            });
            assertThatThrownBy(engine::checkpoint)
                    .hasMessageContainingAll("Cannot write a checkpoint", "No space left");
        }
        assertEverySumAfterRestart("run", 11);
    }

    @Test
    void aFunctionThatFailsDuringTheCopyEndsTheCheckpoint() {
        AtomicBoolean isBroken = new AtomicBoolean();
        sum(source.filter(row -> {
            if (isBroken.get()) {
                throw new IllegalStateException("broken");
            }
            return true;
        }));
        try (Engine engine = start(1, "run")) {
            giveEachKey(engine, 1);
            stall.set(() -> {
                isBroken.set(true);
                assertThatThrownBy(() -> {
                            Ticks.fill(engine.writer(source), 0, "k0", 0).publish();
                            engine.drain();
                        })
                        .hasMessageContaining("broken");
            });
            assertThatThrownBy(engine::checkpoint).hasMessageContaining("broken");
        }
        isBroken.set(false);
        assertEverySumAfterRestart("run", 1);
    }

    private void sum(Flow rows) {
        Ticks.sums(rows, Ticks.tumbling(1000))
                .to("out", row -> sums.accept(row.get(row.schema().int64("value"))));
    }

    private Engine start(int workers, String name) {
        return Engines.plain(pipeline, workers)
                .disk(disk)
                .directory(dir.resolve(name))
                .start();
    }

    /** The keys come in the reverse of the order in which their slots are copied. */
    private void giveEachKey(Engine engine, long value) {
        RowWriter writer = engine.writer(source);
        for (int i = 0; i < KEYS; i++) {
            Ticks.fill(writer, 0, "k" + (value == 1 ? i : KEYS - 1 - i), value).append();
        }
        writer.flush();
        engine.drain();
    }

    private void assertEverySumAfterRestart(String name, long sum) {
        try (Engine engine = start(1, name)) {
            engine.finish();
        }
        assertThat(List.of(sums.getCount(), sums.getMin(), sums.getMax())).containsExactly((long) KEYS, sum, sum);
    }
}
