package io.millrace.cli;

import io.millrace.connectors.internal.input.ReadSettings;
import io.millrace.connectors.internal.input.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    ReadSettings.Builder applyTo(ReadSettings.Builder settings) {
        settings.ownOption("--time", "--quote-time")
                .ownOption("--symbol", "--quote-symbol")
                .ownOption("--columns", "--quote-columns")
                .ownOption("--rows", "--quote-rows")
                .secondary();
        Optional.ofNullable(rows).ifPresent(settings::rows);
        Optional.ofNullable(time).ifPresent(name -> settings.column(Role.TIME, name));
        Optional.ofNullable(symbol).ifPresent(name -> settings.column(Role.SYMBOL, name));
        return columns == null ? settings : settings.columns(List.of(columns.split(",", -1)));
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
