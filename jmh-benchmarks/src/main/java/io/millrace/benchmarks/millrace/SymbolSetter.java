package io.millrace.benchmarks.millrace;

import io.millrace.RowWriter;
import io.millrace.benchmarks.rig.MixedSymbols;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.row.TextColumn;

/**
 * Sets a key's symbol in the row that a writer is filling. One thread uses it. A JVM that measures uses only one
 * implementation, so the compiler inlines the call.
 */
@FunctionalInterface
interface SymbolSetter {
    void set(RowWriter writer, TextColumn column, int key);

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
