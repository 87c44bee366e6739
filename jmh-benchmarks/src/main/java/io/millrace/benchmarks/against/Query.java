package io.millrace.benchmarks.against;

import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.Rolling;
import io.millrace.Source;
import io.millrace.Window;
import io.millrace.Windows;
import io.millrace.benchmarks.millrace.MillraceBars;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The jobs that both builds run. */
enum Query {
    /** One-minute bars of the three trades in four with the most value, at their price plus a fee. */
    FILTER_AND_MAP,
    /** One-minute bars for each symbol and venue. */
    TWO_KEYS,
    /** Bars of a second, a minute and five minutes, and of a minute every ten seconds. */
    SEVERAL_WINDOWS,
    /** Each trade with its symbol's 5 s VWAP, 50-row high and previous price. */
    ROLLING;

    private static final Window MINUTES = Windows.tumbling(Duration.ofMinutes(1));

    /** Unscaled. */
    private static final long FEE = 1;

    String title() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Adds the operators, and returns the flows that are each to have a sink. */
    List<Flow> addTo(Source trades, Ticks ticks) {
        return switch (this) {
            case FILTER_AND_MAP -> List.of(bars(largeWithFee(trades, ticks.lowerQuartileOfValue()), MINUTES, "symbol"));
            case TWO_KEYS -> List.of(bars(trades, MINUTES, "symbol", "venue"));
            case SEVERAL_WINDOWS ->
                List.of(
                        bars(trades, Windows.tumbling(Duration.ofSeconds(1)), "symbol"),
                        bars(trades, MINUTES, "symbol"),
                        bars(trades, Windows.tumbling(Duration.ofMinutes(5)), "symbol"),
                        bars(trades, Windows.sliding(Duration.ofMinutes(1), Duration.ofSeconds(10)), "symbol"));
            case ROLLING ->
                List.of(trades.keyBy("symbol")
                        .rolling(
                                Rolling.overTime(Duration.ofSeconds(5), Aggregates.vwap("price", "size"))
                                        .as("vwap"),
                                Rolling.overRows(50, Aggregates.max("price")).as("high"),
                                Rolling.lag("price", 1)));
        };
    }

    private static Flow bars(Flow trades, Window window, String... key) {
        return MillraceBars.bars(trades.keyBy(key).window(window));
    }

    private static Flow largeWithFee(Source trades, double minValue) {
        TextColumn symbol = trades.schema().text("symbol");
        DecimalColumn price = trades.schema().decimal("price");
        DecimalColumn size = trades.schema().decimal("size");
        Schema mapped = Schema.builder()
                .column("symbol", symbol.type())
                .column("price", price.type())
                .column("size", size.type())
                .build();
        TextColumn mappedSymbol = mapped.text("symbol");
        DecimalColumn mappedPrice = mapped.decimal("price");
        DecimalColumn mappedSize = mapped.decimal("size");
        return trades.filter(row -> (double) row.unscaled(price) * row.unscaled(size) >= minValue)
                .map(
                        mapped,
                        (in, out) -> out.copy(mappedSymbol, in, symbol)
                                .set(mappedPrice, in.unscaled(price) + FEE)
                                .set(mappedSize, in.unscaled(size)));
    }
}
