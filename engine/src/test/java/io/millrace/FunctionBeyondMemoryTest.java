package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MemoryBudgetException;
import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.ListState;
import io.millrace.extension.MapState;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One key keeps more on RocksDB than the whole budget. */
@ExtendWith(NoLeaks.class)
class FunctionBeyondMemoryTest {
    private static final int ROWS = 12_000;
    private static final Schema ID = Schema.builder().int64("id").build();
    private static final Schema WIDE = Schema.builder()
            .text("a", 250)
            .text("b", 250)
            .text("c", 250)
            .text("d", 250)
            .build();
    private static final long KEEP = 0;
    private static final long REPORT = 1;

    private final List<Long> reports = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void listsAndMapsAreFreedWhenTheyExpireOrTheInputEnds(boolean expiring) {
        run(
                expiring ? ROWS : 1,
                (row, context) -> context.emit(context.newResult()
                        .set(
                                Ticks.VALUE,
                                context.list("list").size()
                                        + context.map("map").size()
                                        + context.sortedMap("sorted").size())));
        assertThat(reports).containsExactly(expiring ? 0L : 3L * ROWS);
    }

    @Test
    void aReadThatPassesTheBudgetStopsTheJobEvenIfTheFunctionCatchesIt() {
        assertThatThrownBy(() -> run(1, (row, context) -> {
                    try {
                        for (int i = 0; i < ROWS; i++) {
                            context.list("list").get(i);
                        }
                    } catch (RuntimeException e) {
                        reports.add(-1L);
                    }
                    context.emit(row);
                }))
                .isInstanceOf(MemoryBudgetException.class)
                .hasMessageContaining("process");
        assertThat(reports).containsExactly(-1L);
    }

    /** Fills the state at time 0, moves the watermark, and then has one row reported on. */
    private void run(long reportMillis, KeyedFunction report) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        source.keyBy("key")
                .ttl(Ttl.ofEventTime(ofMillis(ROWS)))
                .process(Processor.of(Ticks.SCHEMA, (row, context) -> {
                            if (row.get(Ticks.VALUE) == REPORT) {
                                report.onRow(row, context);
                            } else {
                                keepMore(context);
                            }
                        })
                        .list("list", WIDE)
                        .map("map", ID, WIDE)
                        .sortedMap("sorted", ID, WIDE))
                .to("out", row -> reports.add(row.get(Ticks.VALUE)));
        try (Engine engine = Engine.builder(pipeline)
                .workers(0)
                .state(StateBackend.ROCKSDB)
                .memoryBytes(16 << 20)
                .start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < ROWS; i++) {
                Ticks.fill(writer, 0, "a", KEEP).append();
            }
            writer.flush();
            writer.advanceWatermark(reportMillis * Ticks.MILLI);
            Ticks.fill(writer, reportMillis, "a", REPORT).publish();
            engine.finish();
        }
    }

    private static void keepMore(KeyContext context) {
        ListState list = context.list("list");
        list.add(list.newElement());
        for (MapState map : List.of(context.map("map"), context.sortedMap("sorted"))) {
            map.put(map.newKey().set(ID.int64("id"), map.size()), map.newValue());
        }
    }
}
