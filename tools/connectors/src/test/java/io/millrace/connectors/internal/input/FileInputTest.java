package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.management.ThreadMXBean;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.ReadProgress;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import io.millrace.row.ColumnType;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileInputTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String LINE = "2024-01-02T09:30:00Z,TCS,0.85,100\n";
    private static final String ROW = "2024-01-02T09:30:00Z TCS 0.85 100";

    @TempDir
    Path folder;

    private InputSource file(String text) throws IOException {
        return file("trades.csv", text.getBytes(UTF_8));
    }

    private InputSource file(String name, byte[] bytes) throws IOException {
        return InputSources.of(Files.write(folder.resolve(name), bytes));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                HEADER + LINE,
                "\uFEFF\"Time\",Symbol,Price,Size\r\n\r\n2024-01-02 09:30:00,TCS,.85,1E2\r\n,,,\r\n",
                "\n\nTimestamp;Ticker;Trade Price;Shares\n 1704187800 ; \"TCS\" ; 0.8500 ; +100 ",
                "T\tsym\tpx\tqty\tnote\n1704187800000\tTCS\t8.5e-1\t100.0\t\"a\tb\nc\"\n",
                "ts_event|instrument|last|amount|a,b\n1704187800000000000|TCS|0.85|100|c,d\r",
                "<TICKER>,<DATE>,<TIME>,<LAST>,<VOL>\nTCS,20240102,093000,0.85,100\n",
                "date,time,symbol,price,volume\n2024-01-02,15:00:00+05:30,TCS,0.85,100\n",
                "date,timestamp,symbol,price,size\n2024-01-03,20240102 09:30:00.000,TCS,0.85,100\n"
            })
    void anOrdinaryFileNeedsNoOptions(String csv) throws IOException {
        for (InputSource input : List.of(file(csv), file("packed", Reading.gzip(csv)))) {
            Reading reading = new Reading(input).run();

            assertThat(reading.rows).containsExactly(ROW);
            assertThat(reading.rejects).isEmpty();
        }
    }

    @Test
    void theExchangesClockWinsOverTheRecordersAndTheChoiceIsShown() throws IOException {
        Reading reading =
                new Reading(file("ts_recv,ts_event,symbol,price,size\n1704187801,1704187800,TCS,0.85,100")).run();

        assertThat(reading.rows).containsExactly(ROW);
        assertThat(reading.reader.notes())
                .singleElement()
                .asString()
                .contains("'ts_event', not 'ts_recv'", "ReadOption.TIME");
    }

    @Test
    void aFileNamedTwiceCountsTwiceAndThatIsShown() throws IOException {
        InputSource input = file("time,symbol,price,size\n1704187800,TCS,0.85,100");
        Reading reading = new Reading(input, input).run();

        assertThat(reading.rows).containsExactly(ROW, ROW);
        assertThat(reading.reader.notes()).singleElement().asString().contains("named more than once");
    }

    @Test
    void aColumnNamedForUtcButReadInAnotherZoneIsPointedOut() throws IOException {
        InputSource input = file("Gmt time,symbol,price,size\n2024-01-02 09:30:00,TCS,0.85,100");
        ReadOptions inTokyo = ReadOptions.NONE.with(ReadOption.INPUT_ZONE, ZoneId.of("Asia/Tokyo"));

        assertThat(new Reading(inTokyo, Reading.SAMPLED, input).run().reader.notes())
                .singleElement()
                .asString()
                .contains("'Gmt time'", "Asia/Tokyo", "ReadOption.INPUT_ZONE(UTC)");
        assertThat(new Reading(input).run().reader.notes()).isEmpty();
    }

    @Test
    void aFileWithNoSymbolOrSizeIsOneInstrumentWithNullSizes() throws IOException {
        InputSource input = file("BRK.B.csv.gz", Reading.gzip("time,price\n1704187800,2\n"));

        assertThat(new Reading(input).run().rows).containsExactly("2024-01-02T09:30:00Z BRK.B 2 null");
        assertThat(new Reading(ReadOptions.NONE.with(ReadOption.NAME, "X"), Reading.SAMPLED, input).run().rows)
                .containsExactly("2024-01-02T09:30:00Z X 2 null");
    }

    @Test
    void optionsDescribeAFileWithNoHeader() throws IOException {
        ReadOptions settings = ReadOptions.NONE
                .with(ReadOption.COLUMNS, List.of("d", "_", "c", "symbol", "amount", "size"))
                .with(ReadOption.TIME, "d,c")
                .with(ReadOption.PRICE, "AMOUNT")
                .with(ReadOption.TIME_FORMAT, "dd/MM/yyyy HH:mm")
                .with(ReadOption.INPUT_ZONE, ZoneId.of("Asia/Kolkata"))
                .with(ReadOption.PRICE_FACTOR, new BigDecimal("0.0001"));

        assertThat(new Reading(settings, Reading.SAMPLED, file("02/01/2024,x,15:00,TCS,8500,100,more\n")).run().rows)
                .containsExactly(ROW);
    }

    @Test
    void aRoleThatIsNotSelectedIsNotRead() throws IOException {
        List<InputSource> inputs = List.of(file("time,symbol,price,px,size\n1704187800,TCS,?,?,5\n"));
        ColumnSelection volume = ColumnSelection.of(Role.SYMBOL, Role.SIZE);

        assertThat(new Reading(Reading.open(
                                volume, ReadOptions.NONE, Reading.SAMPLED, inputs.toArray(InputSource[]::new)))
                        .run()
                        .rows)
                .containsExactly("2024-01-02T09:30:00Z TCS 5");
    }

    static Stream<Arguments> unusableLayouts() {
        return Stream.of(
                Arguments.of("time,timestamp,price\n", "'time' or 'timestamp'. Choose one with ReadOption.TIME"),
                Arguments.of("time,bid,ask\n", "ReadOption.PRICE(COL). Its columns are 'time', 'bid', 'ask'."),
                Arguments.of("1672531436,90.54,1.1\n", "ReadOption.COLUMNS"),
                Arguments.of("time,price\n093000558343442,1\n", "ReadOption.TIME_FORMAT"),
                Arguments.of("time,price\n01/02/2024 10:00,1\n", "ReadOption.DATE_ORDER"),
                Arguments.of("time;price;size\n1704187800;2;1.000\n", "ReadOption.DECIMAL"),
                Arguments.of("time,price\n1704187800,1,5\n", "3 fields instead of 2"),
                Arguments.of("time,price\n,1\n", "On line 2, the time is empty"),
                Arguments.of("time,price\n1704187800,1k\n", "no readable price"),
                Arguments.of("[[1704187800,1]]", "ReadOption.COLUMNS"),
                Arguments.of("PAR1", "Parquet"));
    }

    @ParameterizedTest
    @MethodSource("unusableLayouts")
    void anUnusableLayoutIsRefusedWithTheWayOn(String csv, String message) throws IOException {
        InputSource input = file(csv);

        assertThatThrownBy(() -> new Reading(input))
                .isInstanceOf(LayoutException.class)
                .hasMessageContainingAll("trades.csv", message);
    }

    @Test
    void optionsThatDoNotSuitTheInputAreRefusedByName() throws IOException {
        InputSource input = file(HEADER + LINE);

        assertRefused(ReadOptions.NONE.with(ReadOption.SIZE, "lots"), input, "'lots', which ReadOption.SIZE names");
        assertRefused(
                ReadOptions.NONE.with(ReadOption.TYPE, Map.of("lots", ColumnType.INT64)),
                input,
                "'lots', which ReadOption.TYPE names");
        assertRefused(
                ReadOptions.NONE.with(ReadOption.TYPE, Map.of("price", ColumnType.FLOAT64)),
                input,
                "price=decimal(18,8)");
        assertRefused(ReadOptions.NONE.with(ReadOption.TIME_FORMAT, "{"), input, "ReadOption.TIME_FORMAT");
        assertRefused(
                ReadOptions.NONE.with(ReadOption.PRICE_FACTOR, BigDecimal.ZERO), input, "ReadOption.PRICE_FACTOR");
        assertRefused(
                ReadOptions.NONE.with(ReadOption.COLUMNS, List.of("a", "b", "c", "d", "e")),
                input,
                "ReadOption.COLUMNS names 5");
        assertRefused(ReadOptions.NONE, file("wide.csv", HEADER.getBytes(Charset.forName("UTF-32"))), "no text");
        assertRefused(ReadOptions.NONE, InputSources.of(Files.createDirectory(folder.resolve("empty"))), "no journal");
    }

    private static void assertRefused(ReadOptions settings, InputSource input, String message) {
        assertThatThrownBy(() -> new Reading(settings, Reading.SAMPLED, input))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining(message);
    }

    @Test
    void unreadableRowsAreSetAsideWithTheirPlaceAndCause() throws IOException {
        String csv = HEADER + LINE + "soon,TCS,1,1\n1704187800,TCS,1\n\n1704187800,TCS,n/a,1\n1704187800,Nestlé,1,1\n"
                + "1704187800,TCS,,1\n1704187800,TCS,1e99,1\n1704187800,TCS,\"1\"2,1\n1704187800,TCS,1,\n" + LINE;
        Reading reading = new Reading(file("trades.csv", ("\u00EF\u00BB\u00BF" + csv).getBytes(ISO_8859_1))).run();

        assertThat(reading.rows).containsExactly(ROW, "2024-01-02T09:30:00Z TCS 1 null", ROW);
        assertThat(reading.rejects)
                .extracting(Reject::line, Reject::column)
                .containsExactly(
                        tuple(3L, "time"),
                        tuple(4L, ""),
                        tuple(6L, "price"),
                        tuple(7L, "symbol"),
                        tuple(8L, "price"),
                        tuple(9L, "price"),
                        tuple(10L, ""));
        assertThat(List.copyOf(reading.rejects).get(1))
                .isEqualTo(new Reject(
                        folder.resolve("trades.csv").toString(),
                        4,
                        "",
                        "the row has 3 fields instead of 4",
                        "1704187800,TCS,1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n \n", "\uFEFF", HEADER, "time,price"})
    void aFileWithNoRowsGivesNone(String csv) throws IOException {
        Reading reading = new Reading(file(csv), file("other.csv", (HEADER + LINE).getBytes(UTF_8))).run();

        assertThat(reading.rows).containsExactly(ROW);
        assertThat(reading.rejects).isEmpty();
    }

    @Test
    void gzipThatIsCutShortAnywhereIsAnError() throws IOException {
        byte[] first = Reading.gzip(HEADER + LINE);
        byte[] second = Reading.gzip(LINE);
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);

        assertThat(new Reading(file("t.gz", both)).run().rows).containsExactly(ROW, ROW);
        for (int length = 2; length < both.length; length++) {
            if (length != first.length) {
                InputSource cut = file("t.gz", Arrays.copyOf(both, length));
                assertThatThrownBy(() -> new Reading(cut).run())
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining("gzip");
            }
        }
    }

    @Test
    void aWiderRowAfterTheSampleCallsForAScanUnlessItsTypeIsGiven() throws IOException {
        String wide = "1704187800,A_VERY_LONG_OPTION_SERIES_NAME,12345678901234567890.123456789,100";
        InputSource input = file(HEADER + LINE.repeat(InputTable.SAMPLE_RECORDS + 1) + wide);

        Reading sampled = new Reading(ReadOptions.NONE, Reading.SAMPLED, input);
        assertThat(sampled.reader.schema())
                .hasToString("(time timestamp, symbol text(16), price decimal(18,8), size decimal(18,0))");
        assertThatThrownBy(sampled::run).isInstanceOf(WiderRowException.class).hasMessageContaining("line 10003");

        assertThat(new Reading(input).run().rows)
                .last()
                .isEqualTo("2024-01-02T09:30:00Z A_VERY_LONG_OPTION_SERIES_NAME 12345678901234567890.123456789 100");

        ReadOptions typed = ReadOptions.NONE.with(
                ReadOption.TYPE, Map.of("symbol", ColumnType.text(32), "Price", ColumnType.decimal(18, 2)));
        assertThat(new Reading(typed, Reading.SAMPLED, input).run().rejects)
                .singleElement()
                .extracting(Reject::cause)
                .asString()
                .contains("ReadOption.TYPE('price=decimal(38,9)')");
    }

    @Test
    void typesSuitAllInputsAndOneAbsurdValueDoesNotSpoilThem() throws IOException {
        Reading reading = new Reading(
                        file(HEADER + LINE + LINE + "1704187800,TCS,1e37,1\n"),
                        file("b.csv", "qty;price;time\n0.125;7;1704187800\n".getBytes(UTF_8)))
                .run();

        assertThat(reading.rows).containsExactly(ROW, ROW, "2024-01-02T09:30:00Z b 7 0.125");
        assertThat(reading.rejects).extracting(Reject::line).containsExactly(4L);
    }

    @Test
    void anEarlierRunsJournalIsReadLikeAFile() throws IOException {
        Path run = folder.resolve("run");
        Reading first = new Reading(file(HEADER + LINE + "1704187801,É,-123456789012345678901.5,\nbad\n"));
        first.run(engine -> engine.directory(run));

        assertThat(new Reading(InputSources.of(run)).run().rows).containsExactlyElementsOf(first.rows);
        ReadOptions swapped = ReadOptions.NONE.with(ReadOption.SIZE, "price").with(ReadOption.PRICE, "size");
        assertThat(new Reading(swapped, Reading.SAMPLED, InputSources.of(run)).run().rows)
                .containsExactly("2024-01-02T09:30:00Z TCS 100 0.85");
    }

    @Test
    void progressEndsAtTheSizeOnDisk() throws IOException {
        byte[] packed = Reading.gzip(HEADER + LINE.repeat(100));

        assertThat(new Reading(file("t.gz", packed)).run().reader.progress())
                .isEqualTo(new ReadProgress(packed.length, OptionalLong.of(packed.length)));
    }

    @Test
    void pumpingAllocatesNothingForARow() throws IOException {
        int rows = 900_000;
        String lines = LINE + "2024-01-02 09:31:00.5,\"A \"\"B\"\"\", 3.844E-5 ,123456789012345678901\n"
                + "1704187800123,TCS,1,\n";
        List<InputSource> inputs = List.of(file(HEADER + lines.repeat(rows / 3)));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (RowInput reader =
                Reading.open(Reading.TRADES, ReadOptions.NONE, Reading.SAMPLED, inputs.toArray(InputSource[]::new))) {
            Pipeline pipeline = Pipeline.create();
            Source source = pipeline.source("trades", reader.schema(), EventTime.of("time"));
            // By the last third, the buffers that are read ahead into have all been made.
            AtomicLong before = new AtomicLong();
            AtomicLong count = new AtomicLong();
            source.to("nowhere", row -> {
                if (count.incrementAndGet() == rows - rows / 3) {
                    before.set(threads.getCurrentThreadAllocatedBytes());
                }
            });
            try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
                reader.pump(engine, source);

                // The least object has 16 bytes.
                assertThat(threads.getCurrentThreadAllocatedBytes() - before.get())
                        .isLessThan(4L * rows / 3);
                assertThat(engine.stats().rows()).isEqualTo(rows);
            }
        }
    }
}
