package io.millrace.benchmarks.millrace;

import io.millrace.ColumnArrays;
import io.millrace.RowWriter;
import io.millrace.Symbol;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.List;

/**
 * Gives a writer rows of a time, a symbol and two decimals. One thread uses it. A JVM that measures uses only one
 * implementation, so the compiler inlines the calls.
 */
interface TickWriter {
    void append(long time, int key, long first, long second);

    void flush();

    /** Sets each row's columns one by one. */
    final class RowByRow implements TickWriter {
        private final RowWriter writer;
        private final SymbolSetter symbols;
        private final TimestampColumn timeColumn;
        private final TextColumn symbolColumn;
        private final DecimalColumn firstColumn;
        private final DecimalColumn secondColumn;

        RowByRow(RowWriter writer, SymbolSetter symbols) {
            this.writer = writer;
            this.symbols = symbols;
            List<Column> columns = writer.schema().columns();
            timeColumn = (TimestampColumn) columns.get(0);
            symbolColumn = (TextColumn) columns.get(1);
            firstColumn = (DecimalColumn) columns.get(2);
            secondColumn = (DecimalColumn) columns.get(3);
        }

        @Override
        public void append(long time, int key, long first, long second) {
            writer.set(timeColumn, time);
            symbols.set(writer, symbolColumn, key);
            writer.set(firstColumn, first).set(secondColumn, second).append();
        }

        @Override
        public void flush() {
            writer.flush();
        }
    }

    /** Gathers rows in arrays, as a feed handler might decode a packet, and appends those. */
    final class InArrays implements TickWriter {
        private static final int ROWS = 256;

        private final RowWriter writer;
        private final ColumnArrays arrays;
        private final long[] times = new long[ROWS];
        private final int[] keys = new int[ROWS];
        private final long[] firsts = new long[ROWS];
        private final long[] seconds = new long[ROWS];
        private int count;

        InArrays(RowWriter writer, Symbol[] handles) {
            this.writer = writer;
            List<Column> columns = writer.schema().columns();
            arrays = ColumnArrays.of(writer.schema())
                    .set((TimestampColumn) columns.get(0), times)
                    .set((TextColumn) columns.get(1), handles, keys)
                    .set((DecimalColumn) columns.get(2), firsts)
                    .set((DecimalColumn) columns.get(3), seconds);
        }

        @Override
        public void append(long time, int key, long first, long second) {
            int row = count++;
            times[row] = time;
            keys[row] = key;
            firsts[row] = first;
            seconds[row] = second;
            if (count == ROWS) {
                appendArrays();
            }
        }

        private void appendArrays() {
            writer.append(arrays, 0, count);
            count = 0;
        }

        @Override
        public void flush() {
            appendArrays();
            writer.flush();
        }
    }
}
