package io.millrace.benchmarks.millrace;

import io.millrace.Engine;
import io.millrace.RowWriter;
import io.millrace.Symbol;
import io.millrace.benchmarks.rig.MixedSymbols;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The ways to tell a writer a row's symbol. */
public enum SymbolForm {
    /** Registered once with the engine, as a feed handler would when it subscribes. */
    HANDLES("handles"),

    /** By handle too, and with all columns in arrays. */
    ARRAYS("arrays"),
    /** As letters, which the engine looks up for every row. */
    TEXT("text");

    /** The form whose figures stand for Millrace. */
    public static final SymbolForm HEADLINE = ARRAYS;

    private final String description;

    SymbolForm(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /** Does all that has to come before the first row. The result serves every writer of the engine. */
    Function<RowWriter, TickWriter> prepare(Engine engine, Trades trades) {
        if (this == TEXT) {
            SymbolSetter letters = SymbolSetter.ofText(trades);
            return writer -> new TickWriter.RowByRow(writer, letters);
        }
        IntFunction<byte[]> letters = trades.skewed() ? new MixedSymbols(trades.keys())::letters : Symbols::letters;
        Symbol[] handles = new Symbol[trades.keys()];
        Arrays.setAll(handles, key -> engine.symbol(new String(letters.apply(key), StandardCharsets.UTF_8)));
        SymbolSetter byHandle = (writer, column, key) -> writer.set(column, handles[key]);
        return writer ->
                this == ARRAYS ? new TickWriter.InArrays(writer, handles) : new TickWriter.RowByRow(writer, byHandle);
    }
}
