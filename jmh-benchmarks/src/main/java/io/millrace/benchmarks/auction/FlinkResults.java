package io.millrace.benchmarks.auction;

import io.millrace.row.ColumnType;
import org.agrona.concurrent.UnsafeBuffer;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Reads Flink's results into a {@link ResultTable}. */
final class FlinkResults implements SinkWriter<RowData> {
    private static final int MILLISECOND_DIGITS = 3;

    private final LogicalType[] types;
    private final ResultTable table;
    private final long[][] values;
    private final boolean[] isRetraction = new boolean[1];
    private final byte[] letters = new byte[ColumnType.MAX_TEXT_BYTES + Long.BYTES];
    private final UnsafeBuffer text = new UnsafeBuffer(letters);

    FlinkResults(RowType type, ResultTable table) {
        this.table = table;
        types = type.getChildren().toArray(LogicalType[]::new);
        values = new long[types.length][1];
    }

    @Override
    public void write(RowData row, Context context) {
        for (int column = 0; column < types.length; column++) {
            values[column][0] = row.isNullAt(column) ? ResultTable.NULL : read(row, column);
        }
        isRetraction[0] = row.getRowKind() == RowKind.DELETE || row.getRowKind() == RowKind.UPDATE_BEFORE;
        table.accept(values, isRetraction, 1);
    }

    private long read(RowData row, int column) {
        return switch (types[column].getTypeRoot()) {
            case INTEGER -> row.getInt(column);
            case BIGINT -> row.getLong(column);
            case DOUBLE -> Double.doubleToLongBits(row.getDouble(column));
            case CHAR, VARCHAR -> hash((BinaryStringData) row.getString(column));
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                row.getTimestamp(column, MILLISECOND_DIGITS).getMillisecond();
            case DECIMAL -> {
                DecimalType type = (DecimalType) types[column];
                yield row.getDecimal(column, type.getPrecision(), type.getScale())
                        .toUnscaledLong();
            }
            default ->
                throw new IllegalArgumentException("A result cannot have a column of type " + types[column] + ".");
        };
    }

    private long hash(BinaryStringData string) {
        int length = string.getSizeInBytes();
        BinarySegmentUtils.copyToBytes(string.getSegments(), string.getOffset(), letters, 0, length);
        return ResultTable.hash(text, 0, length);
    }

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public void close() {}
}
