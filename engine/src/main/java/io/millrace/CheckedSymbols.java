package io.millrace;

import io.millrace.internal.sequencer.Sequencer;
import java.util.Arrays;

/**
 * Remembers which symbols one writer has found fit for one column, by their index in the user's table. Symbols lie all
 * over the heap, so to compare a reference with the one that was checked costs far less than to read the symbol.
 */
final class CheckedSymbols {
    /** Stands at an index whose symbol has not been checked, and is in no table. */
    private static final Object UNCHECKED = new Object();

    final Sequencer sequencer;

    private Object[] symbols = {};
    private int[] ids = {};

    CheckedSymbols(Sequencer sequencer) {
        this.sequencer = sequencer;
    }

    /** Notes a symbol that suits the column, from a table of a length. */
    void add(Symbol symbol, int index, int tableLength) {
        if (index >= symbols.length) {
            int known = symbols.length;
            symbols = Arrays.copyOf(symbols, Math.max(tableLength, 2 * known));
            ids = Arrays.copyOf(ids, symbols.length);
            Arrays.fill(symbols, known, symbols.length, UNCHECKED);
        }
        symbols[index] = symbol;
        ids[index] = symbol.id;
    }

    /**
     * Copies a range of rows up to the first whose symbol has not been checked, and returns the index of that.
     *
     * @param shift what is added to a row's index to give its position
     */
    @SuppressWarnings("ReferenceEquality") // It must not read the symbol.
    int copy(Symbol[] table, int[] indexes, int from, int to, long[] words, int shift) {
        Object[] checked = symbols;
        int[] checkedIds = ids;
        for (int row = from; row < to; row++) {
            int index = indexes[row];
            if (index < 0 || index >= table.length || index >= checked.length || table[index] != checked[index]) {
                return row;
            }
            words[row + shift] = ~checkedIds[index];
        }
        return to;
    }
}
