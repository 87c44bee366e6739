package io.millrace.benchmarks.auction;

import io.millrace.extension.Sink;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** Reads Millrace's results into a {@link ResultTable}. */
final class MillraceResults implements Sink<RowBatch> {
    private final List<Column> columns;
    private final ResultTable table;
    private final long[][] values;
    private final boolean[] isRetraction = new boolean[RowBatch.MAX_COUNT];
    private final boolean[] isNull = new boolean[RowBatch.MAX_COUNT];
    private final double[] doubles = new double[RowBatch.MAX_COUNT];
    private final int[] ends = new int[RowBatch.MAX_COUNT];
    private final byte[] letters = new byte[RowBatch.MAX_COUNT * ColumnType.MAX_TEXT_BYTES + Long.BYTES];
    private final UnsafeBuffer text = new UnsafeBuffer(letters);

    MillraceResults(Schema schema, ResultTable table) {
        this.table = table;
        columns = schema.columns();
        values = new long[columns.size()][RowBatch.MAX_COUNT];
    }

    @Override
    public void accept(RowBatch results) {
        int count = results.count();
        for (int column = 0; column < values.length; column++) {
            long[] into = values[column];
            read(results, columns.get(column), into);
            results.isNull(columns.get(column), isNull);
            for (int i = 0; i < count; i++) {
                if (isNull[i]) {
                    into[i] = ResultTable.NULL;
                }
            }
        }
        for (int i = 0; i < count; i++) {
            isRetraction[i] = results.row(i).kind() == Kind.RETRACT;
        }
        table.accept(values, isRetraction, count);
    }

    private void read(RowBatch results, Column column, long[] into) {
        int count = results.count();
        if (column instanceof Int64Column integer) {
            results.get(integer, into);
        } else if (column instanceof DecimalColumn decimal) {
            results.unscaled(decimal, into);
        } else if (column instanceof TimestampColumn time) {
            results.get(time, into);
            for (int i = 0; i < count; i++) {
                into[i] /= MillraceAuctions.NANOS_PER_MILLI;
            }
        } else if (column instanceof Float64Column number) {
            results.get(number, doubles);
            for (int i = 0; i < count; i++) {
                into[i] = Double.doubleToLongBits(doubles[i]);
            }
        } else {
            results.get((TextColumn) column, letters, ends);
            for (int i = 0, start = 0; i < count; start = ends[i++]) {
                into[i] = ResultTable.hash(text, start, ends[i]);
            }
        }
    }
}
