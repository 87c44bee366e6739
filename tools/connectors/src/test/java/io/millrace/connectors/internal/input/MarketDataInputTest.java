package io.millrace.connectors.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfSystemProperty(named = "millrace.marketData", matches = ".+")
class MarketDataInputTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    private static Path path(String name) {
        return Path.of(System.getProperty("millrace.marketData"), name);
    }

    private static Reading read(String name, ReadOptions settings) {
        Reading reading = new Reading(settings, Reading.SAMPLED, InputSources.of(path(name))).run();
        assertThat(reading.rejects).isEmpty();
        return reading;
    }

    private static BigDecimal volume(Stream<String> rows) {
        return rows.map(row -> new BigDecimal(row.substring(row.lastIndexOf(' ') + 1)))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    @ParameterizedTest
    @CsvSource({
        "b3/trades.csv, 18302",
        "binance-xrp/trades.csv, 12477",
        "binance-btc/trades.csv.gz, 21313",
        "databento/trades.csv, 120",
        "pandas-asof/trades.csv, 27",
        "tardis/bitmex_trades_XBTUSD.csv, 10"
    })
    void vendorFilesNeedNoOptions(String name, int rows) {
        assertThat(read(name, ReadOptions.NONE).rows).hasSize(rows);
    }

    @Test
    void sizesWithExponentsAddUpExactly() {
        assertThat(volume(read("coinbase/btc_trades.csv", ReadOptions.NONE).rows.stream()))
                .isEqualByComparingTo("211.26789305");
    }

    @Test
    void filesWithNoHeaderSizeOrDateAreReadWithTheirOptions() {
        ReadOptions taq = ReadOptions.NONE
                .with(ReadOption.TIME_FORMAT, "HHmmssSSSSSSSSS")
                .with(ReadOption.DATE, LocalDate.of(2025, 7, 1))
                .with(ReadOption.INPUT_ZONE, NEW_YORK);

        assertThat(volume(read("nyse-taq/EQY_US_ALL_TRADE_20250701.psv", taq).rows.stream()
                        .filter(row -> row.contains(" YHGJ "))))
                .isEqualByComparingTo("3111");
        assertThat(read(
                                "kraken/BCHEUR.csv",
                                ReadOptions.NONE.with(ReadOption.COLUMNS, List.of("time", "price", "size")))
                        .rows)
                .hasSize(148);
        assertThat(read("fx/truefx_usdjpy-ticks.csv", ReadOptions.NONE.with(ReadOption.PRICE, "bid")).rows)
                .hasSize(1000);
    }

    @Test
    void theVendorsOwnFileGivesTheRowsOfTheConvertedOne() throws IOException {
        Reading converted = read("us-equities/trades.csv.gz", ReadOptions.NONE);
        ReadOptions settings = ReadOptions.NONE
                .with(ReadOption.COLUMNS, List.of("time", "price", "size"))
                .with(ReadOption.TIME_FORMAT, "ms")
                .with(ReadOption.DATE, LocalDate.of(2013, 10, 7))
                .with(ReadOption.INPUT_ZONE, NEW_YORK)
                .with(ReadOption.PRICE_FACTOR, new BigDecimal("0.0001"))
                .with(ReadOption.NAME, "IBM");
        try (ZipInputStream zip =
                new ZipInputStream(Files.newInputStream(path("us-equities/ibm_20131007_tick_trade.zip")))) {
            zip.getNextEntry();
            Reading raw = new Reading(settings, Reading.SAMPLED, new StreamSource("zip", zip)).run();

            assertThat(volume(converted.rows.stream())).isEqualByComparingTo("170735234");
            assertThat(List.copyOf(raw.rows))
                    .isEqualTo(converted.rows.stream()
                            .filter(row -> row.contains(" IBM "))
                            .toList());
        }
    }
}
