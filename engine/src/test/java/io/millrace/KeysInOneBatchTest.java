package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Taking many keys' rows together changes neither what a key is, nor how much memory a job needs. */
@ExtendWith(NoLeaks.class)
class KeysInOneBatchTest {
    private static final Schema ROW =
            Schema.builder().timestamp("time").float64("key").int64("value").build();
    private static final Duration TEN_SECONDS = Duration.ofSeconds(10);

    private final Pipeline pipeline = Pipeline.create();
    private final Source source =
            pipeline.source("in", ROW, EventTime.of("time").outOfOrder(Duration.ofSeconds(100)));
    private final List<Long> countsOfZero = new ArrayList<>();

    private void countZero(Window window, Aggregate count) {
        Flow counts = source.keyBy("key").window(window).aggregate(count.as("count"));
        counts.to("out", row -> {
            if (row.get(counts.schema().float64("key")) == 0) {
                countsOfZero.add(row.get(counts.schema().int64("count")));
            }
        });
    }

    private static void append(RowWriter writer, long second, double key, long value) {
        writer.set(ROW.timestamp("time"), second * 1000 * Ticks.MILLI)
                .set(ROW.float64("key"), key)
                .set(ROW.int64("value"), value)
                .append();
    }

    @Test
    void bothZerosAreOneKeyOfACrowdedWindow() {
        countZero(Windows.tumbling(TEN_SECONDS), Aggregates.count());
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 6600; i++) {
                append(writer, 1, 1 + i % 1100, 1);
            }
            writer.flush();
            append(writer, 11, 0.0, 1);
            append(writer, 11, -0.0, 1);
            engine.finish();
        }
        assertThat(countsOfZero).containsExactly(2L);
    }

    @Test
    void bothZerosAreOneKeyOfASession() {
        countZero(Windows.session(TEN_SECONDS), Aggregates.count());
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            append(writer, 1, 0.0, 1);
            append(writer, 15, -0.0, 1);
            append(writer, 8, 0.0, 1);
            engine.finish();
        }
        assertThat(countsOfZero).containsExactly(3L);
    }

    @Test
    void onRocksDbTheKeysOfABatchNeedNotFitInMemoryTogether() {
        countZero(Windows.tumbling(TEN_SECONDS), Aggregates.countDistinct("value"));
        try (Engine engine = Engine.builder(pipeline)
                .workers(0)
                .state(StateBackend.ROCKSDB)
                .memoryBytes(8 << 20)
                .start()) {
            RowWriter writer = engine.writer(source);
            for (int key = 0; key < 1024; key++) {
                for (int value = 0; value < 512; value++) {
                    append(writer, 1, key, value);
                }
            }
            writer.flush();
            for (int key = 0; key < 1024; key++) {
                append(writer, 1, key, -1);
            }
            engine.finish();
        }
        assertThat(countsOfZero).containsExactly(513L);
    }
}
