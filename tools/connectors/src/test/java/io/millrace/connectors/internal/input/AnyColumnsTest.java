package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnyColumnsTest {
    private static final String T0 = "2023-11-14T22:13:20Z";

    @TempDir
    Path folder;

    private ReadOptions settings = ReadOptions.NONE;
    private TypePolicy widths = Reading.SCANNED;

    private InputSource file(String name, String... lines) throws IOException {
        return InputSources.of(Files.writeString(folder.resolve(name), String.join("\n", lines) + "\n"));
    }

    private static InputSource pipe(String... lines) {
        return new StreamSource("stdin", new ByteArrayInputStream((String.join("\n", lines) + "\n").getBytes(UTF_8)));
    }

    private Reading open(ColumnSelection selection, InputSource... inputs) {
        return new Reading(Reading.open(selection, settings, widths, inputs));
    }

    private Reading all(InputSource... inputs) {
        return open(ColumnSelection.all(), inputs).run();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 -2 0 | int64 | 1 -2 0",
                "9223372036854775807 -9223372036854775808 9000000000000000000 | int64 |",
                "9223372036854775808 1 | decimal(38,0) |",
                "1 2.50 3E-3 | decimal(18,3) | 1 2.5 0.003",
                "007 12 | text(16) |",
                "USD1 USD2 | text(16) |",
                "1.5 N/A | decimal(18,1) | 1.5 null",
                "1.5 halted | text(16) |",
                "NA N/A | text(16) |",
                "1.5 NaN -inf | float64 | 1.5 NaN -Infinity",
                "1.0E-300 0.30000000000000004 | float64 |",
                "9007199254740993 NaN | text(16) |",
                "1E400 1 | text(16) |",
                "NAN INF | text(16) |",
                "true FALSE | bool | true false",
                "T F | text(16) |",
                "2024-01-02T09:30:00+01:00 | timestamp | 2024-01-02T08:30:00Z",
                "2024-01-02 2024-01-03 | text(16) |",
                "1700000000 | int64 |",
                "10.0.0.1 192.168.100.200 | text(16) |",
                "\"12,37\" \"14,41\" | text(16) | 12,37 14,41"
            })
    void aColumnGetsTheFirstTypeThatLosesNothing(String cells, String type, String read) throws IOException {
        Reading reading = all(file("a.csv", "time,x", "1700000000," + cells.replace(" ", "\n1700000000,")));

        assertThat(reading.reader.schema()).hasToString("(time timestamp, x " + type + ")");
        assertThat(String.join(" ", reading.rows).replace(T0 + " ", "")).isEqualTo(read == null ? cells : read);
    }

    @Test
    void columnsKeepTheirNamesAndEmptyCellsAreNull() throws IOException {
        Reading reading = all(file(
                "a.csv",
                "Ticker,ts_recv,ts_event,Qty,note,Qty",
                "7203,1700000001000,1700000000,5,,1",
                "9984,,1700000000,,,2"));

        assertThat(reading.reader.schema())
                .hasToString(
                        "(Ticker text(16), ts_recv timestamp, ts_event timestamp, Qty int64, note text(16), Qty_2 int64)");
        assertThat(reading.reader.timeColumn()).contains("ts_event");
        assertThat(reading.rows)
                .containsExactly("7203 2023-11-14T22:13:21Z " + T0 + " 5 null 1", "9984 null " + T0 + " null null 2");
    }

    @Test
    void aDateColumnCompletesTheTimeAndOptionsApply() throws IOException {
        settings = settings.with(ReadOption.NAME, "IBM")
                .with(ReadOption.PRICE_FACTOR, new BigDecimal("0.01"))
                .with(ReadOption.TYPE, Map.of("lot", ColumnType.text(4)));
        Reading reading = all(file("a.csv", "date;time;price;fee;lot", "14.11.2023;22:13:20;1250;0,5;1"));

        assertThat(reading.rows).containsExactly("14.11.2023 " + T0 + " 12.5 0.5 1 IBM");
        assertThat(reading.reader.schema().column("lot").type()).isEqualTo(ColumnType.text(4));
    }

    @Test
    void inputsWithOtherOrdersNamesAndFormatsMakeOneSchema() throws IOException {
        Reading reading = all(
                file("a.csv", "time,side,qty", "1700000000,buy,1"),
                file("b.jsonl", "{\"QTY\":2.5,\"ts\":1700000000000,\"m\":true,\"M\":false}"));

        assertThat(reading.reader.schema())
                .hasToString("(time timestamp, side text(16), qty decimal(18,1), m bool, M bool)");
        assertThat(reading.rows).containsExactly(T0 + " buy 1 null null", T0 + " null 2.5 true false");
        assertThat(reading.reader.notes()).anyMatch(note -> note.contains("null in 'side'"));
    }

    @Test
    void theTimeMayBeAbsentOnlyIfItIsOptional() throws IOException {
        InputSource input = file("a.csv", "symbol,time,lot", "A,morning,100");
        Reading reading = open(ColumnSelection.all().timeOptional(), input).run();

        assertThat(reading.reader.timeColumn()).isEmpty();
        assertThat(reading.rows).containsExactly("A morning 100");
        assertThatThrownBy(() -> all(input)).hasMessageContaining("no readable time");
    }

    @Test
    void aRowWithNoTimeIsSetAsideIfTheSourceGoesByAnOptionalOne() throws IOException {
        Reading reading = open(
                        ColumnSelection.all().timeOptional(), file("a.csv", "time,x", "1700000000,1", ",2", "soon,3"))
                .run();

        assertThat(reading.rows).containsExactly(T0 + " 1");
        assertThat(reading.rejects).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"1,1.5", "1,007", "1,abc", "true,1", "1.5,NaN", "2024-01-02T09:30:00Z,never"})
    void aValueOfAnotherKindAfterTheSampleStartsOver(String first, String later) throws IOException {
        InputSource input = file(
                "a.csv",
                "time,x",
                ("1700000000," + first + "\n").repeat(InputTable.SAMPLE_RECORDS) + "1700000000," + later);
        widths = Reading.SAMPLED;
        assertThatThrownBy(() -> all(input)).isInstanceOf(WiderRowException.class);

        widths = Reading.SCANNED;
        assertThat(all(input).rows)
                .hasSize(InputTable.SAMPLE_RECORDS + 1)
                .last()
                .isEqualTo(T0 + " " + later);
    }

    @Test
    void aFeedWhoseFirstPriceIsWholeMayLaterHaveDecimals() throws Exception {
        try (TcpRun run = new TcpRun(ColumnSelection.all(), settings, engine -> {})) {
            Socket sender = run.connect("time,bid,trade_id\n1700000000,100,1\n");
            assertThat(run.row()).isEqualTo("100 1");
            TcpRun.send(sender, "1700000000,100.25,2\n1700000000,1,x3\n");

            assertThat(run.row()).isEqualTo("100.25 2");
            assertThat(run.reject().cause()).contains("ReadOption.TYPE('trade_id=text(8)')");
        }
    }

    @Test
    void aResumedFeedKeepsItsColumnsAndItsDirectoryKeepsTheirTypes() {
        Path run = folder.resolve("run");
        Reading first = open(
                ColumnSelection.all(), pipe("{\"time\":1700000000,\"id\":\"007\",\"ok\":true,\"at\":\"" + T0 + "\"}"));
        first.run(engine -> engine.directory(run));
        Schema schema = first.reader.schema();

        Reading again = all(InputSources.of(run));
        assertThat(again.reader.schema()).hasToString("(time timestamp, id text(16), ok bool, at timestamp)");
        assertThat(again.rows).containsExactly(T0 + " 007 true " + T0);

        widths = Reading.stored(schema);
        Reading resumed = open(ColumnSelection.all(), pipe("{\"id\":8,\"extra\":1,\"time\":1700000000}"));
        assertThat(resumed.reader.schema()).isEqualTo(schema);
        assertThat(resumed.run().rows).containsExactly(T0 + " 8 null null");
    }

    @Test
    void aStoppedFileGoesOnWhereItWas() throws IOException {
        List<String> numbers =
                IntStream.range(0, 3_000).mapToObj(Integer::toString).toList();
        InputSource input = file("a.csv", "time,n", "1700000000," + String.join("\n1700000000,", numbers));
        Path run = folder.resolve("run");
        Reading first = open(ColumnSelection.all(), input);
        first.afterRow = count -> first.reader.stop();
        assertThat(first.run(engine -> engine.directory(run).batchRows(100))).isFalse();

        widths = Reading.stored(first.reader.schema());
        Reading second = open(ColumnSelection.all(), input);
        assertThat(second.run(engine -> engine.directory(run).batchRows(100))).isTrue();
        assertThat(second.replay(run).rows)
                .map(row -> row.substring(T0.length() + 1))
                .isEqualTo(numbers);
    }

    @Test
    void declaredColumnsAreFoundInAnyCaseAndOrder() throws IOException {
        Schema schema = Schema.builder()
                .int64("size")
                .timestamp("made")
                .text("symbol", 8)
                .bool("odd")
                .float64("iv")
                .build();
        settings = settings.with(ReadOption.NAME, "IBM");
        Reading reading = open(
                        ColumnSelection.declared(schema),
                        file("a.csv", "IV,<MADE>,other,Size,ODD", "0.1,1700000000,?,007,Y", "1,1700000000,?,1.5,N"))
                .run();

        assertThat(reading.reader.schema()).isEqualTo(schema);
        assertThat(reading.reader.timeColumn()).contains("made");
        assertThat(reading.rows).containsExactly("7 " + T0 + " IBM true 0.1");
        assertThat(reading.rejects).singleElement().extracting(Reject::column).isEqualTo("Size");
    }

    @Test
    void aMissingDeclaredColumnIsRefusedWithThoseThatExist() throws IOException {
        ColumnSelection selection = ColumnSelection.declared(
                Schema.builder().timestamp("ts").int64("size").build());
        InputSource input = file("a.csv", "ts,qty", "1700000000,1");

        assertThatThrownBy(() -> open(selection, input))
                .isInstanceOf(LayoutException.class)
                .hasMessageContainingAll("no column 'size', which is declared", "'ts', 'qty'");
    }

    @Test
    void declaredDoublesAreTheNearestToTheirDigits() throws IOException {
        Random random = new Random(7);
        List<String> cells = Stream.generate(() -> new BigDecimal(
                                new BigInteger(1 + random.nextInt(125), random), random.nextInt(500) - 250)
                        .toString())
                .limit(2_000)
                .toList();
        ColumnSelection selection =
                ColumnSelection.declared(Schema.builder().float64("x").build()).timeOptional();

        assertThat(open(selection, file("a.csv", "n,x", "1," + String.join("\n1,", cells)))
                        .run()
                        .rows)
                .containsExactlyElementsOf(cells.stream()
                        .map(cell -> Double.valueOf(cell).toString())
                        .toList());
    }
}
