package io.millrace.benchmarks.jmh;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Scratch;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.Role;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One trade's way from a CSV file in the page cache into an engine that does nothing with it. An invocation reads the
 * whole file, so a row bears its share of the time and garbage of opening it and starting the engine.
 */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up method.
public class CsvReaderBenchmark extends Defaults {
    private static final int ROWS = 4_000_000;
    private static final ColumnSelection COLUMNS = ColumnSelection.of(Role.SYMBOL, Role.PRICE, Role.SIZE);

    @Param({"iso", "epoch"})
    public String times;

    @Param({"false", "true"})
    public boolean quoted;

    private Scratch scratch;
    private Path file;

    @Setup
    public void write() throws IOException {
        scratch = new Scratch(Scratch.disk());
        file = scratch.path().resolve("trades.csv");
        Trades trades = Trades.withKeys(1000);
        String quote = quoted ? "\"" : "";
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("time,symbol,price,size\n");
            for (int row = 0; row < ROWS; row++) {
                long draw = trades.draw(row);
                out.write(spell(Trades.timeNanos(row, draw)) + "," + quote + "S" + trades.key(draw) + quote + ","
                        + BigDecimal.valueOf(Trades.price(draw), Trades.SCALE) + "," + Trades.size(draw) + "\n");
            }
        }
    }

    private String spell(long epochNanos) {
        return switch (times) {
            case "iso" -> Instant.ofEpochSecond(0, epochNanos).toString();
            case "epoch" -> Long.toString(epochNanos);
            default -> throw new IllegalArgumentException("Times are iso or epoch, not '" + times + "'.");
        };
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long row() {
        try (RowInput reader =
                RowInput.builder().from(file).select(COLUMNS).sampleTypes().open()) {
            Pipeline pipeline = Pipeline.create();
            Source trades = pipeline.source("trades", reader.schema(), EventTime.of("time"));
            try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
                reader.pump(engine, trades);
                engine.finish();
                long rows = engine.stats().rows();
                if (rows != ROWS) {
                    throw new IllegalStateException("Of " + ROWS + " rows, " + rows + " were read.");
                }
                return rows;
            }
        }
    }

    @TearDown
    public void delete() {
        scratch.close();
    }
}
