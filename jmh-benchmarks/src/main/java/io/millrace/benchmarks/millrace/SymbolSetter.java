package io.millrace.benchmarks.millrace;

import io.millrace.Engine;
import io.millrace.RowWriter;
import io.millrace.Symbol;
import io.millrace.benchmarks.rig.MixedSymbols;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.row.TextColumn;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Sets a key's symbol in the row that a writer is filling. One thread uses it. A JVM that measures uses only one
 * implementation, so the compiler inlines the call.
 */
@FunctionalInterface
interface SymbolSetter {
    void set(RowWriter writer, TextColumn column, int key);

    /** Registers every key's symbol now, and gives the writer a handle for every row. */
    static SymbolSetter ofHandles(Engine engine, Trades trades) {
        IntFunction<byte[]> letters = trades.skewed() ? new MixedSymbols(trades.keys())::letters : Symbols::letters;
        Symbol[] handles = new Symbol[trades.keys()];
        Arrays.setAll(handles, key -> engine.symbol(new String(letters.apply(key), StandardCharsets.UTF_8)));
        return (writer, column, key) -> writer.set(column, handles[key]);
    }

    /** Gives the writer a symbol's letters for every row. */
    static SymbolSetter ofText(Trades trades) {
        if (trades.skewed()) {
            MixedSymbols symbols = new MixedSymbols(trades.keys());
            return (writer, column, key) -> {
                byte[] letters = symbols.letters(key);
                writer.set(column, letters, 0, letters.length);
            };
        }
        byte[] letters = new byte[Symbols.BYTES];
        return (writer, column, key) -> {
            Symbols.spell(key, letters);
            writer.set(column, letters, 0, Symbols.BYTES);
        };
    }
}
