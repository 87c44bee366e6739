package io.millrace.benchmarks.millrace;

import io.millrace.ColumnArrays;
import io.millrace.RowWriter;
import io.millrace.Symbol;
import io.millrace.benchmarks.rig.Trades;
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

    /** Appends generated trades, from a row on. */
    default void appendTrades(Trades trades, long firstRow, int count) {
        for (int i = 0; i < count; i++) {
            long draw = trades.draw(firstRow + i);
            append(Trades.timeNanos(firstRow + i, draw), trades.key(draw), Trades.price(draw), Trades.size(draw));
        }
    }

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

        @Override
        public void appendTrades(Trades trades, long firstRow, int rows) {
            for (int done = 0; done < rows; ) {
                int part = Math.min(rows - done, ROWS - count);
                fill(trades, firstRow + done - count, count, count + part);
                done += part;
                count += part;
                if (count == ROWS) {
                    appendArrays();
                }
            }
        }

        /** It calls no writer, so the loop keeps all that it needs in registers. */
        private void fill(Trades trades, long rowAtZero, int from, int to) {
            for (int i = from; i < to; i++) {
                long draw = trades.draw(rowAtZero + i);
                times[i] = Trades.timeNanos(rowAtZero + i, draw);
                keys[i] = trades.key(draw);
                firsts[i] = Trades.price(draw);
                seconds[i] = Trades.size(draw);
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
