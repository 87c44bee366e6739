package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Compression;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.internal.text.OpenText;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ShapesTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String FIRST = "1704187800,TCS,0.85,100\n";
    private static final String SECOND = "1704187801,Nestlé€,1.10000000000000000001,7\n";
    private static final String CSV = HEADER + FIRST + SECOND;
    private static final String ONE = "{\"time\":1704187800,\"symbol\":\"TCS\",\"price\":0.85,\"size\":100}";
    private static final String TWO =
            "{\"size\":\"7\",\"price\":1.10000000000000000001,\"symbol\":\"Nestlé€\",\"time\":\"1704187801\"}";
    private static final List<String> ROWS =
            List.of("2024-01-02T09:30:00Z TCS 0.85 100", "2024-01-02T09:30:01Z Nestlé€ 1.10000000000000000001 7");

    @TempDir
    Path folder;

    private InputSource file(byte[] bytes) throws IOException {
        return InputSources.of(Files.write(Files.createTempFile(folder, "trades", ""), bytes));
    }

    private InputSource file(String text) throws IOException {
        return file(text.getBytes(UTF_8));
    }

    /** The cells of each record, or its line if it has a fault or another width. */
    private static List<String> cut(InputSource input, ReadOptions settings) throws IOException {
        List<String> found = new ArrayList<>();
        try (InputTable table = InputSources.open(input, ReadSettings.of(settings));
                Records records = table.read(silent -> {})) {
            while (records.next()) {
                found.add(spell(table, records));
            }
        }
        return found;
    }

    private static String spell(InputTable table, Records records) {
        return records.fault() != null || records.cells() != table.columns().size()
                ? "line " + records.line()
                : Stream.of("time", "symbol", "price", "size")
                        .map(name -> records.cell(table.columns().indexOf(name)))
                        .collect(Collectors.joining(",", "", "\n"));
    }

    private List<String> cut(String text) throws IOException {
        return cut(file(text), ReadOptions.NONE);
    }

    static Stream<String> shapes() {
        return Stream.of(
                "Trades of today\n\n" + CSV,
                "Trades,,,\nDate,2024-01-02,,\n,,,\n" + CSV + ",,,\nTotal,,1.95,107\n",
                "sep=;\n" + CSV.replace(',', ';'),
                "# Exported: today, by us\n" + HEADER + FIRST + "# a pause\n" + SECOND + "// done",
                HEADER + "----,------,-----,----\n" + FIRST + SECOND + "\n(2 rows)\n",
                HEADER + FIRST + "Page two\n" + HEADER + SECOND + "END,20240102,2\nSource: X, Inc.\n",
                HEADER + (FIRST + SECOND).replace("\n", ",\n"),
                HEADER.replace("\n", ",,\n") + FIRST + SECOND.replace("\n", ",,\n"),
                CSV.replace(",", " \t ").replace('\n', '\r'),
                """
                symbol,time,price,size
                TCS,1704187800,0.85,100
                Nestlé€,1704187801,1.10000000000000000001,7
                Total,,,107
                """,
                ONE + "\n" + TWO,
                "// trades\r\n" + ONE + ",\r\n\r\n  " + TWO + "\r\n",
                ONE + TWO,
                "[" + ONE + "," + TWO + "]",
                "[" + ONE + "]\n[]\n[" + TWO + "]\n",
                "[\n" + (ONE + "," + TWO).replace(",", ",\n  ").replace("{", "{\n  ") + "\n]\n",
                (ONE + "\n" + TWO).replace(",", ",\n  ").replace("{", "{\n  "),
                "{\"ids\":[1,\"]\"],\"result\":{\"list\":[" + ONE + ",\n" + TWO + "]},\"next\":null}",
                "{\"ts\":1,\"data\":[" + ONE + "]}\n{\"ts\":2,\"data\":[" + TWO + "]}\n",
                ONE.replace("}", ",\"fills\":[{\"id\":\"}\"}]}") + "\n" + TWO + "\n");
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void eachShapeGivesTheSameRowsHoweverItIsEncodedPackedAndDelivered(String text) throws IOException {
        Reading reading = new Reading(file(text)).run();
        assertThat(reading.rows).containsExactlyElementsOf(ROWS);
        assertThat(reading.rejects).isEmpty();

        List<byte[]> forms = new ArrayList<>(List.of(Reading.gzip(text), Packing.zstd(text), Packing.zip("t", text)));
        for (String charset : List.of("UTF-8", "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE", "windows-1252")) {
            forms.add(text.getBytes(Charset.forName(charset)));
        }
        for (byte[] form : forms) {
            assertThat(cut(file(form), ReadOptions.NONE)).containsExactly(FIRST, SECOND);
            assertThat(cut(new StreamSource("pipe", new ByteArrayInputStream(form)), ReadOptions.NONE))
                    .containsExactly(FIRST, SECOND);
        }
    }

    static Stream<Arguments> slowFeeds() {
        return Stream.of(
                Arguments.of("Trades\n" + HEADER + FIRST + SECOND, "UTF-8"),
                Arguments.of(CSV, "windows-1252"),
                Arguments.of(CSV, "UTF-16LE"),
                Arguments.of(ONE + "\n" + TWO + "\n", "UTF-8"),
                Arguments.of("[\n" + ONE + ",\n" + TWO, "UTF-16"),
                Arguments.of("{\"data\":[" + ONE + "," + TWO, "UTF-8"),
                Arguments.of(CSV, "zstd"));
    }

    @ParameterizedTest
    @MethodSource("slowFeeds")
    void aRowOnASlowPipeIsGivenWithoutWaitingForMore(String text, String form) throws IOException {
        byte[] bytes = form.equals("zstd") ? Packing.zstd(text) : text.getBytes(Charset.forName(form));
        InputStream neverEnding = new InputStream() {
            private int position;

            @Override
            public int read() throws IOException {
                if (position == bytes.length) {
                    throw new IOException("more was asked for");
                }
                return Byte.toUnsignedInt(bytes[position++]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (length > 0) {
                    into[offset] = (byte) read();
                }
                return Math.min(length, 1);
            }
        };
        FormatHints hints = new ColumnHints(new StreamSource("pipe", neverEnding), ReadSettings.of(ReadOptions.NONE));
        try (Records rows =
                OpenText.of(Compression.undo(neverEnding), null, true, hints).rows()) {
            assertThat(rows.next() && rows.cell(1).equals("TCS")).isTrue();
            assertThat(rows.next() && rows.cell(1).equals("Nestlé€")).isTrue();
        }
    }

    @Test
    void aLastRowThatIsCutShortIsNoTrailer() throws IOException {
        for (int length = 1; length < FIRST.lastIndexOf(','); length++) {
            assertThat(cut(CSV + FIRST.substring(0, length))).containsExactly(FIRST, SECOND, "line 4");
        }
        String row = "IBM US Equity,1704187800,1,1\n";
        for (int length = 1; length < row.lastIndexOf(','); length++) {
            assertThat(cut("symbol,time,price,size\n" + row + row.substring(0, length)))
                    .endsWith("line 3");
        }
    }

    @Test
    void whatOnlyLooksLikeDebrisIsKept() throws IOException {
        assertThat(cut(HEADER + FIRST + "Feed was down\n" + SECOND)).containsExactly(FIRST, "line 3", SECOND);
        assertThat(cut(CSV + "1704187800,TCS,1,234.5,\n")).containsExactly(FIRST, SECOND, "line 4");
        assertThat(cut("symbol,time,price,size\n#AAPL,1704187800,1,2\nTOTAL,1704187800,1,\n"))
                .containsExactly("1704187800,#AAPL,1,2\n", "1704187800,TOTAL,1,\n");
        assertThatThrownBy(() -> cut(CSV + "time,symbol,size,price\n" + FIRST))
                .hasMessageContaining("line 4 is a header with other columns");
    }

    @Test
    void whatIsPassedOverIsNoted() throws IOException {
        try (InputTable table =
                        InputSources.open(file("Our trades\n" + CSV + "2 rows\n"), ReadSettings.of(ReadOptions.NONE));
                Records records = table.preview()) {
            assertThat(List.of(records.next(), records.next(), records.next())).containsExactly(true, true, false);
            assertThat(table.notes().toString()).contains("title", "'Our trades'", "trailer", "'2 rows'");
        }
    }

    @Test
    void aReaderHasTheNotesOfItsInputsAndThoseThatThePumpAdds() throws IOException {
        InputSource input =
                file("Our trades\n" + HEADER + FIRST.repeat(InputTable.SAMPLE_RECORDS + 5) + "End of report\n");
        Reading reading = new Reading(ReadOptions.NONE, Reading.SAMPLED, input);
        assertThat(reading.reader.notes()).anyMatch(note -> note.contains("'Our trades'"));
        assertThat(reading.run().reader.notes()).anyMatch(note -> note.contains("'End of report'"));
    }

    @Test
    void wrappedRowsAreAllReadAfterAFirstLineWithoutAny() throws IOException {
        String wrapped = "{\"data\":[" + ONE + "," + TWO + "]}\n";
        assertThat(cut("{\"success\":true,\"op\":\"subscribe\"}\n" + wrapped)).containsExactly(FIRST, SECOND);
    }

    @Test
    void aRowOutsideTheArrayOfRowsIsRejectedAndAHeartbeatIsNot() throws IOException {
        int early = 5000;
        List<String> found = cut(("{\"data\":[" + ONE + "]}\n").repeat(early) + "{\"op\":\"pong\"}\n" + TWO
                + "\n{\"data\":" + TWO + "}\n{\"data\":[]}\n{\"data\":[null," + TWO + "]}\n");
        assertThat(found.subList(early, found.size())).containsExactly("line 5002", "line 5003", "line 5005", SECOND);
    }

    @Test
    void aHeaderThatContradictsTheNamedColumnsIsRefused() throws IOException {
        ReadOptions named = ReadOptions.NONE.with(ReadOption.COLUMNS, List.of("time", "symbol", "price", "size"));
        assertThat(cut(file(CSV), named)).containsExactly(FIRST, SECOND);
        assertThatThrownBy(() -> cut(file("Time,Symbol,Size,Price\n" + FIRST), named))
                .hasMessageContaining("price and size in other places than ReadOption.COLUMNS");
    }

    @Test
    void aBrokenJsonLineHarmsNoOther() throws IOException {
        for (int length = 1; length < ONE.length(); length++) {
            String broken = ONE.substring(0, length) + "\n";
            assertThat(cut(ONE + "\n" + broken + TWO)).containsExactly(FIRST, "line 2", SECOND);
            assertThat(cut(broken + ONE + "\n" + TWO)).containsExactly("line 1", FIRST, SECOND);
        }
        for (String broken : List.of("{\"time\":x}", "oops", "[1]", "{\"size\":1,\"size\":2}", "{\"a\":[}}")) {
            assertThat(cut(ONE + "\n" + broken + "\n" + TWO)).containsExactly(FIRST, "line 2", SECOND);
        }
    }

    @Test
    void jsonMayHavePathsMissingKeysOrArraysForRows() throws IOException {
        InputSource nested =
                file("{\"time\":1704187800,\"a\":{\"b\":[\"2\"]}}\n{\"size\":3,\"a\":{\"b\":[4]},\"time\":1704187800}");
        ReadOptions path = ReadOptions.NONE.with(ReadOption.NAME, "X").with(ReadOption.PRICE, "a.b.0");
        assertThat(new Reading(path, Reading.SCANNED, nested).run().rows)
                .containsExactly("2024-01-02T09:30:00Z X 2 null", "2024-01-02T09:30:00Z X 4 3");

        ReadOptions named = ReadOptions.NONE.with(ReadOption.COLUMNS, List.of("time", "symbol", "_", "price", "size"));
        assertThat(cut(file("[[1704187800,\"TCS\",{},0.85,100,[1]],\n[1]]"), named))
                .containsExactly(FIRST, "line 2");
    }

    @Test
    void aSizeThatTheFirstRowsLackIsNotReadAsNull() throws IOException {
        InputSource input = file(
                "{\"time\":1704187800,\"price\":1}\n".repeat(10_000) + "{\"time\":1704187800,\"price\":1,\"qty\":5}");
        assertThat(new Reading(input).run().rejects)
                .singleElement()
                .extracting(Reject::cause)
                .asString()
                .contains("ReadOption.SIZE('qty')");
        ReadOptions told = ReadOptions.NONE.with(ReadOption.SIZE, "qty");
        assertThat(new Reading(told, Reading.SCANNED, input).run().rows)
                .last()
                .asString()
                .endsWith(" 1 5");
    }

    @Test
    void anObjectWithTwoArraysOfRowsIsRefused() {
        assertThatThrownBy(() -> cut("{\"trades\":[" + ONE + "],\"quotes\":[" + TWO + "]}"))
                .isInstanceOf(LayoutException.class)
                .hasMessageContainingAll("'trades'", "'quotes'");
    }

    @Test
    void theMembersOfAZipAreReadInTurnIfTheirColumnsAgree() throws IOException {
        byte[] zip = Packing.zip(
                "d/",
                "",
                "README.txt",
                "Hello",
                "d/1.csv",
                HEADER + FIRST + "1 row",
                "d/empty",
                "",
                "d/2.csv",
                "\uFEFFTitle\n" + (HEADER + SECOND).replace(',', ';'),
                "__MACOSX/d/._1.csv",
                "\0");
        assertThat(cut(file(zip), ReadOptions.NONE)).containsExactly(FIRST, SECOND);
        InputSource unlike = file(Packing.zip("a", CSV, "b", "time,symbol,bid,ask\n" + FIRST));
        assertThatThrownBy(() -> cut(unlike, ReadOptions.NONE)).hasMessageContainingAll("'b'", "other columns");
    }

    @Test
    void anArchiveOrArrayThatIsCutShortAnywhereIsAnError() throws IOException {
        byte[] array = ("[\n" + ONE + ",\n" + TWO + "]").getBytes(UTF_8);
        for (byte[] whole : List.of(Packing.zip("a", CSV, "b", CSV), Packing.zstd(CSV), array)) {
            for (int length = 4; length < whole.length; length++) {
                InputSource input = file(Arrays.copyOf(whole, length));
                assertThatThrownBy(() -> cut(input, ReadOptions.NONE), "%d bytes", length)
                        .hasMessageContaining("cut short");
            }
        }
    }

    @Test
    void filesOfEveryFormatMakeOneInputThatResumesAfterEachTurn() throws IOException {
        String csv = "Title\n" + HEADER + (FIRST.repeat(200) + "# c\nFeed was down\n" + SECOND + HEADER).repeat(6)
                + "End of file";
        String lines = ((ONE + "\n").repeat(300) + "{\n" + TWO + "\n").repeat(5);
        InputSource[] inputs = {
            file(csv.getBytes(Charset.forName("UTF-16"))),
            file(Packing.zstd(lines)),
            file(Packing.zip("a", CSV, "b", csv)),
            file("{\"data\":[" + (ONE + ",\n").repeat(1200) + TWO + "]}")
        };
        Reading whole = new Reading(inputs).run();
        assertThat(whole.rows).hasSize(1206 + 1505 + 1208 + 1201);
        assertThat(whole.rejects).hasSize(17);

        Path run = folder.resolve("run");
        TypePolicy stored = Reading.stored(whole.reader.schema());
        int stops = 0;
        for (boolean ended = false; !ended; stops++) {
            Reading part = new Reading(ReadOptions.NONE, stored, inputs);
            part.afterRow = count -> part.reader.stop();
            ended = part.run(engine -> engine.directory(run));
        }
        Reading again = new Reading(ReadOptions.NONE, stored, inputs);
        assertThat(again.run(engine -> engine.directory(run))).isTrue();
        assertThat(stops).isGreaterThan(4);
        assertThat(List.copyOf(again.replay(run).rows)).isEqualTo(List.copyOf(whole.rows));
        assertThat(again.rejects).containsExactlyElementsOf(whole.rejects);
    }

    @Test
    void cuttingJsonAllocatesNothingForARow() throws IOException {
        int rows = 100_000;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (InputTable table = InputSources.open(
                        file((ONE + "\n" + TWO + "\n").repeat(rows / 2)), ReadSettings.of(ReadOptions.NONE));
                Records records = table.preview()) {
            long before = threads.getCurrentThreadAllocatedBytes();
            int count = 0;
            while (records.next()) {
                count++;
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4L * rows);
            assertThat(count).isEqualTo(rows);
        }
    }

    @Test
    void aColumnInsideAnArrayIsNotTakenUnasked() {
        String order = "{\"time\":1704187800,\"price\":5,\"fills\":[{\"qty\":1}],\"fees\":[{\"rate\":2}]}\n";
        assertThatThrownBy(() -> new Reading(file(order + order)))
                .hasMessageContaining("give ReadOption.SIZE(fills.0.qty)");
    }
}
