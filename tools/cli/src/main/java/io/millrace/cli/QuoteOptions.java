package io.millrace.cli;

import io.millrace.connectors.RowInput;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the columns of the quotes alone. */
final class QuoteOptions {
    @Option(names = "--quote-time", paramLabel = "COL[,COL]", description = "For the quotes, in place of --time.")
    private @Nullable String time;

    @Option(names = "--quote-symbol", paramLabel = "COL[,COL]", description = "For the quotes, in place of --symbol.")
    private @Nullable String symbol;

    @Option(names = "--quote-columns", paramLabel = "a,b,_,c", description = "For the quotes, in place of --columns.")
    private @Nullable String columns;

    @Option(names = "--quote-rows", paramLabel = "PATH", description = "For the quotes, in place of --rows.")
    private @Nullable String rows;

    RowInput.Builder applyTo(RowInput.Builder settings) {
        return settings.secondary(Map.of(
                        ReadOption.TIME,
                        new io.millrace.diagnostic.Setting("quote_time"),
                        ReadOption.SYMBOL,
                        new io.millrace.diagnostic.Setting("quote_symbol"),
                        ReadOption.COLUMNS,
                        new io.millrace.diagnostic.Setting("quote_columns"),
                        ReadOption.ROWS,
                        new io.millrace.diagnostic.Setting("quote_rows")))
                .options(ReadOptions.NONE
                        .with(ReadOption.ROWS, rows)
                        .with(ReadOption.TIME, time)
                        .with(ReadOption.SYMBOL, symbol)
                        .with(ReadOption.COLUMNS, columns == null ? null : List.of(columns.split(",", -1))));
    }

    /** Those that were given, by name. */
    Map<String, String> spelled() {
        Map<String, String> spelled = new TreeMap<>();
        BiConsumer<String, @Nullable String> put = (option, value) -> spelled.compute(option, (key, none) -> value);
        put.accept("--quote-rows", rows);
        put.accept("--quote-time", time);
        put.accept("--quote-symbol", symbol);
        put.accept("--quote-columns", columns);
        return spelled;
    }
}
