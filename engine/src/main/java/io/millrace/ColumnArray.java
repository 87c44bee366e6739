package io.millrace;

import io.millrace.internal.batch.ColumnErrors;
import io.millrace.internal.batch.TextArrays;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.number.Digits;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.TextColumn;
import org.jspecify.annotations.Nullable;

/** The values of one of {@link ColumnArrays}. Those of rows that are marked as null may be anything. */
@SuppressWarnings("ArrayRecordComponent") // They only carry the arrays, and are never compared.
sealed interface ColumnArray {
    int length();

    /** Throws if a value in a range does not fit its column. */
    default void check(int from, int to, boolean @Nullable [] isNull, Sequencer sequencer) {}

    void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position);

    /** As {@link #check} and then {@link #copy}. If it throws, it may have set some of the vector's words. */
    default void checkAndCopy(
            int from, int count, boolean @Nullable [] isNull, CheckedSymbols checked, Vector vector, int position) {
        check(from, from + count, isNull, checked.sequencer);
        copy(from, count, isNull, vector, position);
    }

    /** Stands for a column without an array. {@link ColumnArrays#copyNulls} sets its rows. */
    final class Nulls implements ColumnArray {
        @Override
        public int length() {
            return Integer.MAX_VALUE;
        }

        @Override
        public void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position) {}
    }

    record Longs(long[] values) implements ColumnArray {

        @Override
        public int length() {
            return values.length;
        }

        @Override
        public void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position) {
            System.arraycopy(values, from, vector.words(), position, count);
        }
    }

    record Doubles(double[] values) implements ColumnArray {

        @Override
        public int length() {
            return values.length;
        }

        @Override
        public void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position) {
            for (int i = 0; i < count; i++) {
                vector.set(position + i, Double.doubleToLongBits(values[from + i]));
            }
        }
    }

    record Bools(boolean[] values) implements ColumnArray {

        @Override
        public int length() {
            return values.length;
        }

        @Override
        public void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position) {
            for (int i = 0; i < count; i++) {
                vector.set(position + i, values[from + i] ? 1 : 0);
            }
        }
    }

    record Decimals(DecimalColumn column, long[] values) implements ColumnArray {

        @Override
        public int length() {
            return values.length;
        }

        @Override
        public void check(int from, int to, boolean @Nullable [] isNull, Sequencer sequencer) {
            if (column.type().precision() > ColumnType.MAX_NARROW_DIGITS) {
                return;
            }
            long limit = Digits.powerOfTen(column.type().precision());
            long bound = WordBounds.magnitudes(values, from, to);
            for (int i = from; (bound < 0 || bound >= limit) && i < to; i++) {
                if ((values[i] >= limit || values[i] <= -limit) && (isNull == null || !isNull[i])) {
                    throw ColumnErrors.decimal(column, values[i]);
                }
            }
        }

        @Override
        public void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position) {
            System.arraycopy(values, from, vector.words(), position, count);
            vector.extendSigns(position, position + count);
        }
    }

    record Texts(TextColumn column, byte[] utf8, int[] starts, int[] ends) implements ColumnArray {
        @Override
        public int length() {
            return Math.min(starts.length, ends.length);
        }

        @Override
        public void check(int from, int to, boolean @Nullable [] isNull, Sequencer sequencer) {
            for (int row = from; row < to; row++) {
                if (isNull == null || !isNull[row]) {
                    TextArrays.check(column, utf8, starts[row], ends[row]);
                }
            }
        }

        /** A short text is checked as it is copied, for next to nothing. */
        @Override
        public void checkAndCopy(
                int from, int count, boolean @Nullable [] isNull, CheckedSymbols checked, Vector vector, int position) {
            copy(from, count, isNull, vector, position);
        }

        @Override
        public void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position) {
            int to = from + count;
            int shift = position - from;
            for (int row = from; (row = TextArrays.copyShort(utf8, starts, ends, row, to, vector, shift)) < to; row++) {
                if (isNull == null || !isNull[row]) {
                    TextArrays.check(column, utf8, starts[row], ends[row]);
                    vector.setText(row + shift, utf8, starts[row], ends[row] - starts[row]);
                }
            }
        }
    }

    final class Symbols implements ColumnArray {
        /** Keeps the loads that stand in for prefetches. Nothing reads it. */
        long touched;

        private final TextColumn column;
        private final Symbol[] symbols;
        private final int @Nullable [] indexes;

        /** Without indexes, there is a symbol for each row. */
        Symbols(TextColumn column, Symbol[] symbols, int @Nullable [] indexes) {
            this.column = column;
            this.symbols = symbols;
            this.indexes = indexes;
        }

        @Override
        public int length() {
            return indexes == null ? symbols.length : indexes.length;
        }

        @Override
        public void check(int from, int to, boolean @Nullable [] isNull, Sequencer sequencer) {
            for (int i = from; i < to; i++) {
                if (isNull == null || !isNull[i]) {
                    symbolAt(i).idFor(sequencer, column);
                }
            }
        }

        private Symbol symbolAt(int row) {
            int index = indexes == null ? row : indexes[row];
            Symbol symbol = index < 0 || index >= symbols.length ? null : symbols[index];
            if (symbol == null) {
                throw new IllegalArgumentException("Row " + row + " has no symbol for column '" + column.name()
                        + "', at index " + index + ". Register one, or mark the row with setNulls.");
            }
            return symbol;
        }

        /** Among many symbols each is a cache miss, so it is read once. */
        @Override
        public void checkAndCopy(
                int from, int count, boolean @Nullable [] isNull, CheckedSymbols checked, Vector vector, int position) {
            long[] words = vector.words();
            if (isNull == null && indexes != null && symbols.length <= TextDictionary.CACHED_TEXTS) {
                copyChecked(indexes, from, from + count, checked, words, position - from);
                return;
            }
            Sequencer sequencer = checked.sequencer;
            int done =
                    isNull == null && indexes != null ? copyValid(indexes, from, count, sequencer, words, position) : 0;
            for (int i = done; i < count; i++) {
                if (isNull == null || !isNull[from + i]) {
                    words[position + i] = ~symbolAt(from + i).idFor(sequencer, column);
                }
            }
        }

        private void copyChecked(int[] rowIndexes, int from, int to, CheckedSymbols checked, long[] words, int shift) {
            for (int row = from; (row = checked.copy(symbols, rowIndexes, row, to, words, shift)) < to; row++) {
                Symbol symbol = symbolAt(row);
                words[row + shift] = ~symbol.idFor(checked.sequencer, column);
                checked.add(symbol, rowIndexes[row], symbols.length);
            }
        }

        /** Copies rows up to the first that is not valid, and returns how many. It calls nothing, and so fits the registers. */
        @SuppressWarnings("ReferenceEquality") // An id means something to one sequencer alone.
        private int copyValid(int[] rowIndexes, int from, int count, Sequencer sequencer, long[] words, int position) {
            Symbol[] table = symbols;
            int width = column.type().precision();
            int shift = position - from;
            prefetch(rowIndexes, from, from + count);
            for (int row = from; row < from + count; row++) {
                int index = rowIndexes[row];
                Symbol symbol = index < 0 || index >= table.length ? null : table[index];
                if (symbol == null || symbol.owner != sequencer || symbol.bytes > width) {
                    return row - from;
                }
                words[row + shift] = ~symbol.id;
            }
            return count;
        }

        /** Has the table's entries for a range of rows brought into the cache together, and then their symbols. */
        private void prefetch(int[] rowIndexes, int from, int to) {
            Symbol[] table = symbols;
            int sum = 0;
            for (int row = from; row < to; row++) {
                int index = rowIndexes[row];
                if (index < 0 || index >= table.length || table[index] == null) {
                    return;
                }
            }
            for (int row = from; row < to; row++) {
                sum += table[rowIndexes[row]].id;
            }
            touched = sum;
        }

        @Override
        public void copy(int from, int count, boolean @Nullable [] isNull, Vector vector, int position) {
            for (int i = 0; i < count; i++) {
                if (isNull == null || !isNull[from + i]) {
                    // As RowFiller.setId writes it.
                    vector.set(position + i, ~symbols[indexes == null ? from + i : indexes[from + i]].id);
                }
            }
        }
    }
}
