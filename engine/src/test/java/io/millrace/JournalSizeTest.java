package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(NoLeaks.class)
class JournalSizeTest {
    private static final int ROWS = 50_000;

    @TempDir
    Path dir;

    /** Trades in 500 symbols, some microseconds apart, at prices of up to 1,000.00 and in sizes of up to 10,000. */
    private long journalBytes(int symbolWidth) {
        Schema schema = Schema.builder()
                .timestamp("time")
                .text("symbol", symbolWidth)
                .decimal("price", 18, 2)
                .int64("size")
                .build();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("trades", schema, Ticks.time(0));
        Path run = dir.resolve("width" + symbolWidth);
        Random random = new Random(1);
        try (Engine engine = Engines.plain(pipeline, 0).directory(run).start()) {
            RowWriter writer = engine.writer(source);
            long time = 1_700_000_000_000_000_000L;
            for (int i = 0; i < ROWS; i++) {
                time += random.nextInt(100_000);
                writer.set(schema.timestamp("time"), time)
                        .set(schema.text("symbol"), "SYM" + random.nextInt(500))
                        .set(schema.decimal("price"), 1 + random.nextInt(100_000))
                        .set(schema.int64("size"), 1 + random.nextInt(10_000))
                        .append();
            }
        }
        return JournalSummary.of(run).files().stream()
                .mapToLong(JournalSummary.File::bytes)
                .sum();
    }

    @Test
    void aTradeTakesAtMostThirteenBytes() {
        assertThat(journalBytes(8)).isBetween(8L * ROWS, 13L * ROWS);
    }

    @Test
    void aWideTextColumnCostsNoMoreThanANarrowOne() {
        // The name of the type is longer.
        assertThat(journalBytes(4096)).isLessThanOrEqualTo(journalBytes(8) + 8);
    }
}
