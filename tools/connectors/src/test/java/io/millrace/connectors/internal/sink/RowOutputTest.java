package io.millrace.connectors.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.output.ClosedPipeException;
import io.millrace.connectors.output.OutputException;
import io.millrace.connectors.spelling.Format;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.RowBatch;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowOutputTest {
    private static final Schema ALL = Schema.builder()
            .timestamp("time")
            .text("symbol", 64)
            .decimal("price", 38, 4)
            .int64("size")
            .float64("score")
            .bool("buy")
            .build();

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final RowOutput output = RowOutput.stream("the test", bytes);

    @Test
    void csvSpellsEveryTypeAndLeavesNullEmpty() {
        assertThat(write(output, ALL, List.of(RowOutputTest::fill, row -> {}))).isEqualTo("""
                time,symbol,price,size,score,buy
                1970-01-01T00:00:01.5Z,TCS,-3512.5,-9223372036854775808,0.000000125,true
                1970-01-01T00:00:00Z,,,,,
                """);
    }

    @Test
    void jsonLinesKeepsTextExactAndQuotesWhatIsNoJsonNumber() {
        Consumer<RowBuilder> odd = symbol("=\"é\\\n").andThen(row -> row.set(ALL.float64("score"), Double.NaN));
        assertThat(write(output.format(Format.JSONL), ALL, List.of(RowOutputTest::fill, odd)))
                .isEqualTo("""
                {"time":"1970-01-01T00:00:01.5Z","symbol":"TCS","price":-3512.5,"size":-9223372036854775808,"score":0.000000125,"buy":true}
                {"time":"1970-01-01T00:00:00Z","symbol":"=\\"é\\\\\\u000a","price":null,"size":null,"score":"NaN","buy":null}
                """);
    }

    @Test
    void aTableLinesUpPointsAndDisarmsControlCharacters() {
        Consumer<RowBuilder> escape = symbol("\033[2J\n").andThen(row -> row.set(ALL.decimal("price"), 7_0625));
        Consumer<RowBuilder> wide = symbol("東証").andThen(row -> row.set(ALL.decimal("price"), 12_0000));
        assertThat(write(
                        output.format(Format.TABLE),
                        only("symbol", "price"),
                        List.of(RowOutputTest::fill, escape, wide)))
                .isEqualTo("""
                        symbol            price
                        -----------  ----------
                        TCS          -3512.5
                        \\u001b[2J\\n      7.0625
                        東証            12
                        """);
    }

    @Test
    void theChosenColumnsHaveAHeaderEvenWithNoRows() {
        assertThat(write(output, only("size", "time"), List.of())).isEqualTo("size,time\n");
        assertThat(write(output.format(Format.TABLE), only("buy"), List.of())).isEqualTo("buy\n---\n");
        assertThat(write(output.format(Format.JSONL), ALL, List.of())).isEmpty();
    }

    @Test
    void csvQuotesAndGuardsOnlyWhatNeedsIt() {
        for (String plain : List.of("@ES", "@ES#", "+CL", "-5", "-1.5e-3", "BRK.B", "XRP/ETH", "^GSPC", "EURUSD=X")) {
            assertThat(cell("symbol", symbol(plain))).isEqualTo(plain);
        }
        for (String formula : List.of("=1+1", "=A1", "@SUM(A1)", "+1+1", "-2+3", "-x|y!A0")) {
            assertThat(cell("symbol", symbol(formula))).isEqualTo("'" + formula);
        }
        assertThat(cell("symbol", symbol(" =1"))).isEqualTo("\"' =1\"");
        assertThat(cell("symbol", symbol("a,\"b\"\n"))).isEqualTo("\"a,\"\"b\"\"\n\"");
        assertThat(cell("symbol", symbol(""))).isEqualTo("\"\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Asia/Kolkata", "America/New_York", "Australia/Lord_Howe", "-03:30"})
    void timesAreSpelledAsJavaTimeSpellsThem(String zoneName) {
        ZoneId zone = ZoneId.of(zoneName);
        Random random = new Random(1);
        List<Long> times = new ArrayList<>(List.of(-1L, 1_762_063_199_999_999_999L, 1_762_063_200_000_000_000L));
        for (int i = 0; i < 2000; i++) {
            long unit = (long) Math.pow(10, random.nextInt(12));
            times.add(random.nextLong() / unit * unit);
        }
        List<Consumer<RowBuilder>> rows = new ArrayList<>();
        times.forEach(time -> rows.add(row -> row.set(ALL.timestamp("time"), time)));

        assertThat(write(output.zone(zone), only("time"), rows).lines().skip(1))
                .containsExactlyElementsOf(times.stream()
                        .map(time -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                Instant.EPOCH.plusNanos(time).atZone(zone)))
                        .toList());
    }

    @Test
    void floatsArePlainAndReadBackTheSame() {
        List<Double> values = new ArrayList<>(List.of(0.0, 100.0, 1e7, -1e22, Double.MIN_VALUE, -Double.MAX_VALUE));
        new Random(2)
                .longs(500)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .forEach(values::add);
        List<Consumer<RowBuilder>> rows = new ArrayList<>();
        values.forEach(value -> rows.add(row -> row.set(ALL.float64("score"), value)));

        assertThat(write(output, only("score"), rows).lines().skip(1))
                .containsExactlyElementsOf(values.stream()
                        .map(value ->
                                BigDecimal.valueOf(value).stripTrailingZeros().toPlainString())
                        .toList());
    }

    @Test
    void rejectsKeepTheirPlaceCauseAndText() throws IOException {
        Sink<Reject> sink = output.rejects();
        sink.open(SinkPosition.BEGINNING);
        sink.accept(new Reject("a.csv", 7, "price", "no number", "1,x"));
        sink.accept(new Reject("feed", 0, "", "too long", "=2"));
        sink.close();
        assertThat(bytes.toString(StandardCharsets.UTF_8))
                .isEqualTo("input,line,column,cause,text\na.csv,7,price,no number,\"1,x\"\nfeed,,,too long,'=2\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CSV", "JSONL"})
    void writingARowAllocatesNothing(Format format, @TempDir Path dir) throws IOException {
        Schema columns = only("time", "symbol", "price", "size", "buy");
        Sink<RowBatch> sink = RowOutput.file(dir.resolve("out"))
                .format(format)
                .zone(ZoneId.of("Europe/Berlin"))
                .batches(columns);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rows = 50_000;
        AtomicLong allocatedBytes = new AtomicLong();
        sink.open(SinkPosition.BEGINNING);
        run(
                flow -> flow.toBatches("out", batch -> {
                    for (int round = 0; round < 2; round++) {
                        long before = threads.getCurrentThreadAllocatedBytes();
                        for (int i = 0; i < rows; i++) {
                            sink.accept(batch);
                        }
                        allocatedBytes.set(threads.getCurrentThreadAllocatedBytes() - before);
                    }
                }),
                columns,
                List.of(RowOutputTest::fill));
        sink.close();
        assertThat(allocatedBytes.get()).isLessThan(rows);
    }

    @Test
    void aClosedPipeIsToldFromOtherFailures() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream stream = Channels.newOutputStream(pipe.sink())) {
            Sink<Reject> sink = RowOutput.stream("stdout", stream).rejects();
            sink.open(SinkPosition.BEGINNING);
            assertThatThrownBy(sink::close).isInstanceOf(ClosedPipeException.class);
        }
    }

    @Test
    void aFullDiskNamesTheFileAndTheWayOut() throws IOException {
        assumeTrue(Files.isWritable(Path.of("/dev/full")));
        Sink<Reject> full = RowOutput.file(Path.of("/dev/full")).rejects();
        full.open(SinkPosition.BEGINNING);
        assertThatThrownBy(full::close)
                .isExactlyInstanceOf(OutputException.class)
                .hasMessageContainingAll("/dev/full", "make room");
    }

    private static void fill(RowBuilder row) {
        row.set(ALL.timestamp("time"), 1_500_000_000L)
                .set(ALL.text("symbol"), "TCS")
                .set(ALL.decimal("price"), -3512_5000)
                .set(ALL.int64("size"), Long.MIN_VALUE)
                .set(ALL.float64("score"), 1.25e-7)
                .set(ALL.bool("buy"), true);
    }

    private static Consumer<RowBuilder> symbol(String text) {
        return row -> row.set(ALL.text("symbol"), text);
    }

    private String cell(String column, Consumer<RowBuilder> row) {
        String text = write(output, only(column), List.of(row));
        return text.substring(column.length() + 1, text.length() - 1);
    }

    private static Schema only(String... names) {
        Schema.Builder chosen = Schema.builder();
        for (String name : names) {
            chosen.column(name, ALL.column(name).type());
        }
        return chosen.build();
    }

    /** Writes some columns of the rows, and checks that a sink of batches and a sink of rows give the same bytes. */
    private String write(RowOutput to, Schema columns, List<Consumer<RowBuilder>> rows) {
        String byRow = run(flow -> flow.to("out", to.rows(columns)), columns, rows);
        assertThat(run(flow -> flow.toBatches("out", to.batches(columns)), columns, rows))
                .isEqualTo(byRow);
        return byRow;
    }

    private String run(Consumer<Flow> ending, Schema columns, List<Consumer<RowBuilder>> rows) {
        bytes.reset();
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("rows", ALL, EventTime.of("time"));
        ending.accept(source.map(
                columns,
                (in, out) -> columns.columns().forEach(column -> out.copy(column, in, ALL.column(column.name())))));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.boundedLane(source, "rows").writer();
            for (Consumer<RowBuilder> row : rows) {
                row.accept(writer.set(ALL.timestamp("time"), 0));
                writer.append();
            }
            engine.finish();
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
