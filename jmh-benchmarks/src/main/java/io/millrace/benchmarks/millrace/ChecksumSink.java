package io.millrace.benchmarks.millrace;

import io.millrace.Flow;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.extension.Sink;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.RowBatch;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.List;

/** Reads some columns of each batch of results into a checksum. */
final class ChecksumSink implements Sink<RowBatch> {
    /** The columns of a bar, in the order that its checksum takes them. */
    static final List<String> BAR = List.of(
            "window_start", "window_end", "symbol", "open", "high", "low", "close", "volume", "turnover", "count");

    private final Column[] columns;
    private final Checksum checksum;
    private final SymbolReader symbols;
    private final long[][] fields;
    private final byte[] letters = new byte[RowBatch.MAX_COUNT * Symbols.COLUMN_BYTES];
    private final int[] ends = new int[RowBatch.MAX_COUNT];

    /** Turns a symbol's letters into the {@linkplain Symbols#word(int) word} that stands for its key in a checksum. */
    @FunctionalInterface
    interface SymbolReader {
        long word(byte[] utf8, int offset, int length);
    }

    ChecksumSink(Flow results, List<String> names, Checksum checksum) {
        this(results, names, checksum, Symbols::word);
    }

    ChecksumSink(Flow results, List<String> names, Checksum checksum, SymbolReader symbols) {
        this.symbols = symbols;
        this.checksum = checksum;
        columns = names.stream().map(results.schema()::column).toArray(Column[]::new);
        fields = new long[columns.length][RowBatch.MAX_COUNT];
    }

    @Override
    public void accept(RowBatch results) {
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] instanceof TimestampColumn time) {
                results.get(time, fields[i]);
            } else if (columns[i] instanceof Int64Column integer) {
                results.get(integer, fields[i]);
            } else if (columns[i] instanceof DecimalColumn decimal) {
                results.unscaled(decimal, fields[i]);
            } else {
                results.get((TextColumn) columns[i], letters, ends);
                findWords(results.count(), fields[i]);
            }
        }
        checksum.addResults(fields, results.count());
    }

    private void findWords(int count, long[] words) {
        for (int i = 0, start = 0; i < count; start = ends[i++]) {
            words[i] = symbols.word(letters, start, ends[i] - start);
        }
    }
}
