package io.millrace.parquet.internal.read;

import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Where the pages of one column of a row group lie.
 *
 * @param least no row has less, as {@code BatchReader.getLong} gives it; and no row is without a value, unless the bounds are those of a long
 */
record Chunk(long start, long end, CompressionCodec codec, long least, long greatest) {
    static Chunk of(ColumnMetaData column, Field field) {
        long dictionary = column.getDictionary_page_offset();
        long start =
                dictionary > 0 && dictionary < column.getData_page_offset() ? dictionary : column.getData_page_offset();
        long end = start + column.getTotal_compressed_size();
        Statistics known = column.getStatistics();
        if (known != null && known.getNull_count() == 0) {
            // The older pair of bounds is in signed order.
            boolean isOld = !known.isSetMin_value() && field.kind() != Field.Kind.UINT32;
            long least = bound(isOld ? known.getMin() : known.getMin_value(), field);
            long greatest = bound(isOld ? known.getMax() : known.getMax_value(), field);
            if (least != Timestamps.UNFIT && least <= greatest) {
                return new Chunk(start, end, column.getCodec(), least, greatest);
            }
        }
        return new Chunk(start, end, column.getCodec(), Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private static long bound(byte @Nullable [] bytes, Field field) {
        if (bytes == null || field.isSliced() || bytes.length != field.width() || bytes.length == 0) {
            return Timestamps.UNFIT;
        }
        long stored = bytes.length == Long.BYTES ? Bytes.longAt(bytes, 0) : Bytes.intAt(bytes, 0);
        return switch (field.kind()) {
            case INTEGER -> stored;
            case UINT32 -> Integer.toUnsignedLong((int) stored);
            case TIMESTAMP, LOCAL_TIMESTAMP -> Timestamps.nanos(stored, field.unitNanos());
            default -> Timestamps.UNFIT;
        };
    }
}
