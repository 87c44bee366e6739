package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.EngineBuilder;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.file.FileSource;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.layout.names.InstrumentNames;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times, numbers and column names as vendors and spreadsheets write them. In the texts, {@code ~} ends a line. */
class SpellingsTest {
    private static final String ROW = "2024-01-31T13:30:00Z TCS 1234.5 1000";

    @TempDir
    Path folder;

    private InputSource file(String text) throws IOException {
        return InputSources.of(Files.writeString(folder.resolve("TCS.csv"), text.replace('~', '\n')));
    }

    private Reading read(ReadOptions settings, String text) throws IOException {
        return new Reading(settings, Reading.SAMPLED, file(text)).run();
    }

    private Reading read(String text) throws IOException {
        return read(ReadOptions.NONE, text);
    }

    private void assertGivesTheRow(String text) throws IOException {
        Reading reading = read(text);
        assertThat(reading.rejects).isEmpty();
        assertThat(reading.rows).containsExactly(ROW);
    }

    private void assertRefused(String text, String... parts) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(LayoutException.class).hasMessageContainingAll(parts);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "31/01/2024 13:30",
                "1/31/2024 1:30:00 PM",
                "31.01.2024 13:30:00,000",
                "2024/01/31 13:30:00",
                "01/31/24 13:30",
                "2024.01.31D13:30:00.000000000",
                "20240131-13:30:00.000",
                "20240131133000",
                "20240131 133000000",
                "31 Jan 2024 13:30:00",
                "31-JAN-24 01.30.00.000000 PM",
                "January 31, 2024 1:30 p.m.",
                "31JAN2024:13:30:00",
                "Wed, 31 Jan 2024 13:30:00 GMT",
                "2024-01-31 14:30:00 GMT+1",
                "2024-01-31 08:30:00 EST",
                "2024-01-31T22:30+09:00[Asia/Tokyo]",
                "2024-01-31 13:30:00 +0000 UTC",
                "2024-01-31 13:30:00:000",
                "1706707800,0",
                "1.706707800000E+12",
                "1,706,707,800,000"
            })
    void aTimeInAUsualSpellingNeedsNoOptions(String time) throws IOException {
        assertGivesTheRow("time;price;size~" + time + ";1234.5;1000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "31/01/2024;13:30",
                "1/31/2024;1:30:00 PM",
                "2024.01.31;0D13:30:00.000000000",
                "31-Jan-24;133000",
                "2024-01-31 00:00:00;13:30:00"
            })
    void soDoesADateInItsOwnColumn(String cells) throws IOException {
        assertGivesTheRow("Date;Time;Price;Size~" + cells + ";1234.5;1000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1234,5;1000",
                "1.234,50;1.000",
                "1,234.5;1,000",
                "1'234.5;1'000",
                "1 234,5;1\u00A0000",
                "$1,234.50;1000",
                "1\u202F234,50 €;1000",
                "INR 1234.5;1000.0",
                "R$ 1.234,5;1000",
                "1,2345E+03;1E3"
            })
    void aNumberInAUsualSpellingNeedsNoOptions(String cells) throws IOException {
        assertGivesTheRow("time;price;size~1706707800;" + cells);
    }

    @Test
    void negativesAndIndianGroupsKeepTheirValue() throws IOException {
        assertThat(read("time;price~"
                                + Stream.of("\u22121.5", "(1.5)", "1.5-", "-$1.5", "₹12,34,567.5")
                                        .map(price -> "1706707800;" + price + "~")
                                        .collect(Collectors.joining()))
                        .rows)
                .extracting(row -> row.split(" ", -1)[2])
                .containsExactly("-1.5", "-1.5", "-1.5", "-1.5", "1234567.5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "e,E,s,t,p,q,T,m,M~trade,1706707801000,TCS,7,1234.5,1000,1706707800000,true,true",
                "stream,data.E,data.s,data.t,data.p,data.q,data.T~x,1706707801000,TCS,7,1234.5,1000,1706707800000",
                "ts,data.T,data.s,data.S,data.v,data.p~1706707801000,1706707800000,TCS,Buy,1000,1234.5",
                "ev,sym,x,p,s,t,q~T,TCS,4,1234.5,1000,1706707800000,77",
                "T,S,x,p,s,t~t,TCS,V,1234.5,1000,2024-01-31T13:30:00Z",
                "ts_recv,hd.ts_event,price,size,symbol~1706707801,1706707800,1234.5,1000,TCS",
                "trade.time,trade.price,fee.amount,bid.price,trade.amount~1706707800,1234.5,2,3,1000",
                "instId,px,sz,ts~TCS,1234.5,1000,1706707800000",
                "TransactTime,Symbol,LastPx,LastQty~20240131-13:30:00,TCS,1234.5,1000",
                "Datum;Uhrzeit;Kurs;Stück~31.01.2024;13:30:00;1.234,50;1.000"
            })
    void vendorsColumnsAreFoundByName(String csv) throws IOException {
        assertGivesTheRow(csv);
    }

    @Test
    void datesThatNoRowSettlesNeedTheirOrder() throws IOException {
        String csv = "time,price~01/02/2024 10:00,1";
        assertRefused(csv, "'01/02/2024 10:00' on line 2", "ReadOption.DATE_ORDER(dmy) or ReadOption.DATE_ORDER(mdy)");
        assertRefused("time,price~13/01/24 10:00,1", "ReadOption.DATE_ORDER(dmy) or ReadOption.DATE_ORDER(ymd)");
        assertRefused(csv + "~13/01/2024 10:00,1~01/13/2024 10:00,1", "more than one order", "ReadOption.DATE_ORDER");
        assertThat(read(ReadOptions.NONE.with(ReadOption.DATE_ORDER, DateOrder.MDY), csv).rows)
                .containsExactly("2024-01-02T10:00:00Z TCS 1 null");
        assertThat(read("time,price~02/02/2024 10:00,1").rows).containsExactly("2024-02-02T10:00:00Z TCS 1 null");
    }

    @Test
    void aValueFarPastTheSampleSettlesTheRestHoweverWidthsAreFound() throws IOException {
        InputSource input = file(
                "time;price~" + "01/02/2024 10:00;1.250~".repeat(12_000) + "13/02/2024 10:00;1.250,5~".repeat(1_200));
        for (TypePolicy widths : List.of(
                Reading.SCANNED,
                Reading.stored(Schema.builder().decimal("price", 18, 2).build()))) {
            Reading reading = new Reading(ReadOptions.NONE, widths, input).run();
            assertThat(reading.rows.peek()).isEqualTo("2024-02-01T10:00:00Z TCS 1250 null");
            assertThat(reading.rejects).isEmpty();
            assertThat(String.join("\n", reading.reader.notes()))
                    .contains("line 12002", "ReadOption.DATE_ORDER", "ReadOption.DECIMAL");
        }
    }

    @Test
    void aLaterValueThatContradictsTheConventionIsRejected() throws IOException {
        Reading reading = read(
                "time;price~" + "13/02/2024 10:00;1,5~".repeat(1_500) + "02/14/2024 10:00;1,5~13/02/2024 10:00;1.5");
        assertThat(reading.rows).hasSize(1_500);
        assertThat(reading.rejects)
                .extracting(Reject::cause)
                .satisfiesExactly(
                        cause -> assertThat(cause).contains("order dmy", "ReadOption.DATE_ORDER"),
                        cause -> assertThat(cause).contains("decimal comma", "ReadOption.DECIMAL"));
    }

    @Test
    void numbersThatCouldBeReadTwoWaysNeedTheirMark() throws IOException {
        String csv = "time;price~1706707800;1.234";
        assertRefused(csv, "'1.234' on line 2", "ReadOption.DECIMAL(point) or ReadOption.DECIMAL(comma)");
        assertRefused("time,price~1706707800,\"1,234\"", "'1,234' on line 2", "ReadOption.DECIMAL");
        assertThat(read(ReadOptions.NONE.with(ReadOption.DECIMAL, DecimalMark.COMMA), csv)
                        .rows
                        .peek())
                .contains(" 1234 ");
        assertThat(read(ReadOptions.NONE.with(ReadOption.DECIMAL, DecimalMark.POINT), csv)
                        .rows
                        .peek())
                .contains(" 1.234 ");
        assertThat(read(csv.replace(';', ',')).rows.peek()).contains(" 1.234 ");
    }

    @Test
    void oneStrayCommaDoesNotMakeThousandsOfAColumnsDecimals() {
        assertRefused("time,price~" + "1706707800,86.655~".repeat(50) + "1706707800,\"86,5\"", "ReadOption.DECIMAL");
    }

    @Test
    void whatASpreadsheetHasCutIsExplained() {
        assertRefused("time,price~1.70419E+12,1", "lost its last digits");
        assertRefused("time,price~30:00.1,1", "lost its date and hour");
        assertRefused("time,price~45322.5625,1", "count of days");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-07-01 09:30 EST",
                "2024-01-31 09:30 CST",
                "Thu, 31 Jan 2024 13:30:00 GMT",
                "2024-01-31 13:30 PM",
                "2024-01-31 13:30:00:5",
                "30 Feb 2024 10:00"
            })
    void aTimeThatContradictsItselfOrCouldBeTwoIsRefused(String time) {
        assertRefused("time;price~" + time + ";1", "no readable time");
    }

    @Test
    void equalTimesInAFileWithTheNewestFirstArePointedOut() throws IOException {
        String csv = "time,symbol,price,size~1706707802,A,3,1~1706707801,A,2,1~";
        assertThat(read(csv + "1706707800,A,1,1").reader.notes()).isEmpty();
        assertThat(read(csv + "1706707801,A,1,1").reader.notes())
                .singleElement()
                .asString()
                .contains("newest rows come first", "equal times");
    }

    @Test
    void theOrderAndTheMarkArePartOfTheLayoutThatAJournalKeeps() throws IOException {
        InputSource input = file("time;price~01/02/2024 10:00;1.234");
        Consumer<EngineBuilder> stored = engine -> engine.directory(folder.resolve("run"));
        BiFunction<DateOrder, DecimalMark, Reading> reading = (order, mark) -> new Reading(
                ReadOptions.NONE
                        .with(ReadOption.DATE_ORDER, order)
                        .with(ReadOption.DECIMAL, mark)
                        .with(ReadOption.TYPE, Map.of("price", ColumnType.decimal(18, 4))),
                Reading.SCANNED,
                input);
        reading.apply(DateOrder.DMY, DecimalMark.POINT).run(stored);

        assertThat(reading.apply(DateOrder.DMY, DecimalMark.POINT).run(stored)).isTrue();
        assertThatThrownBy(() -> reading.apply(DateOrder.MDY, DecimalMark.POINT).run(stored))
                .isInstanceOf(InputException.class);
        assertThatThrownBy(() -> reading.apply(DateOrder.DMY, DecimalMark.COMMA).run(stored))
                .isInstanceOf(InputException.class);
    }

    @Test
    void anInstrumentIsNamedAfterItsFileOrAddress() {
        assertThat(Stream.of("a/BRK.B.jsonl.zst", "BRK.B.zip", "BRK.B.NDJSON", "BRK.B.json.gz"))
                .allSatisfy(name -> assertThat(InstrumentNames.nameOf(new FileSource(Path.of(name), false)))
                        .isEqualTo("BRK.B"));
        assertThat(InstrumentNames.nameOf(
                        new StreamSource("kafka://localhost:9092/ticks?until=end", InputStream.nullInputStream())))
                .isEqualTo("ticks");
    }

    @Test
    void theUsualRelativesOfPlainValuesAllocateNothing() {
        TimeParser times = new TimeParser(null, null, ZoneOffset.UTC);
        DecimalParser numbers = new DecimalParser(BigDecimal.ONE);
        byte[] time = "31-Jan-2024 1:30:00.125 PM GMT".getBytes(UTF_8);
        byte[] number = "1.234,5 €".getBytes(UTF_8);
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rows = 100_000;
        int read = 0;
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < rows; i++) {
            read += times.parse(time, 0, time.length) > 0 && numbers.parse(number, 0, number.length) ? 1 : 0;
        }
        // The least object has 16 bytes.
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4L * rows);
        assertThat(read).isEqualTo(rows);
    }
}
