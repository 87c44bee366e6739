package io.millrace.parquet.internal.write;

import io.millrace.connectors.output.OutputException;
import io.millrace.diagnostic.Message;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** The Parquet type of each of Millrace's types, how a value is stored in it, and how its values are ordered. */
@SuppressWarnings("ByteBufferBackingArray") // Its buffers wrap whole arrays.
final class ColumnBuffers {
    /** A Parquet column has one scale, and a decfloat has none. */
    private static final int DECFLOAT_SCALE = 18;

    private static final int WIDE_BYTES = 16;

    /** Longer text would swell the footer. */
    private static final int MAX_STATISTIC_BYTES = 256;

    private static final byte[][] KINDS = Arrays.stream(Kind.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT).getBytes(StandardCharsets.US_ASCII))
            .toArray(byte[][]::new);

    private ColumnBuffers() {}

    static ColumnBuffer of(Column column) {
        SchemaElement element = new SchemaElement(column.name());
        ColumnType type = column.type();
        return switch (type.family()) {
            case TIMESTAMP ->
                new Longs(
                        element.setLogicalType(
                                LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.NANOS(new NanoSeconds())))),
                        column,
                        row -> row.get((TimestampColumn) column));
            case INT64 -> new Longs(element, column, row -> row.get((Int64Column) column));
            case FLOAT64 -> new Doubles(element, (Float64Column) column);
            case BOOL -> new Booleans(element, (BoolColumn) column);
            // Each takes the most digits that its storage has, so that the files of different days agree.
            case DECIMAL ->
                type.precision() <= ColumnType.MAX_NARROW_DIGITS
                        ? new Longs(
                                decimal(element, ColumnType.MAX_NARROW_DIGITS, type.scale()),
                                column,
                                row -> row.unscaled((DecimalColumn) column))
                        : new WideDecimals(
                                decimal(
                                        element,
                                        ColumnType.MAX_DIGITS,
                                        type.isFloating() ? DECFLOAT_SCALE : type.scale()),
                                (DecimalColumn) column);
            case TEXT ->
                new Texts(element) {
                    @Override
                    boolean addValue(Row row) {
                        if (row.isNull(column)) {
                            return false;
                        }
                        ByteBuffer values = room(Integer.BYTES + type.precision());
                        int length = row.get((TextColumn) column, values.array(), values.position() + Integer.BYTES);
                        values.putInt(length).position(values.position() + length);
                        return true;
                    }
                };
        };
    }

    static ColumnBuffer ofKind() {
        return new Texts(new SchemaElement("kind")) {
            @Override
            @SuppressWarnings("EnumOrdinal") // KINDS is made from the same enum.
            boolean addValue(Row row) {
                byte[] kind = KINDS[row.kind().ordinal()];
                room(Integer.BYTES + kind.length).putInt(kind.length).put(kind);
                return true;
            }
        };
    }

    private static SchemaElement decimal(SchemaElement element, int precision, int scale) {
        return element.setLogicalType(LogicalType.DECIMAL(new DecimalType(scale, precision)))
                .setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(precision)
                .setScale(scale);
    }

    private static byte[] bytesOf(long value) {
        return ColumnBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    private static final class Longs extends ColumnBuffer {
        private final Column column;
        private final ToLongFunction<Row> getter;

        Longs(SchemaElement element, Column column, ToLongFunction<Row> getter) {
            super(element.setType(Type.INT64));
            this.column = column;
            this.getter = getter;
        }

        @Override
        boolean addValue(Row row) {
            long value = getter.applyAsLong(row);
            if (value == 0 && row.isNull(column)) {
                return false;
            }
            room(Long.BYTES).putLong(value);
            return true;
        }

        @Override
        void describe(ByteBuffer all, Statistics statistics) {
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            while (all.hasRemaining()) {
                long value = all.getLong();
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
            statistics.setMin_value(bytesOf(min)).setMax_value(bytesOf(max));
        }
    }

    private static final class Doubles extends ColumnBuffer {
        private final Float64Column column;

        Doubles(SchemaElement element, Float64Column column) {
            super(element.setType(Type.DOUBLE));
            this.column = column;
        }

        @Override
        boolean addValue(Row row) {
            if (row.isNull(column)) {
                return false;
            }
            room(Double.BYTES).putLong(Double.doubleToLongBits(row.get(column)));
            return true;
        }

        /** Readers disagree on where NaN belongs, so a group with one has no bounds. The format wants bounds of zero to cover both signs. */
        @Override
        void describe(ByteBuffer all, Statistics statistics) {
            double min = Double.POSITIVE_INFINITY;
            double max = Double.NEGATIVE_INFINITY;
            while (all.hasRemaining()) {
                double value = all.getDouble();
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
            if (!Double.isNaN(min)) {
                statistics.setMin_value(bytesOf(Double.doubleToLongBits(min == 0 ? -0.0 : min)));
                statistics.setMax_value(bytesOf(Double.doubleToLongBits(max == 0 ? 0.0 : max)));
            }
        }
    }

    private static final class Booleans extends ColumnBuffer {
        private final BoolColumn column;

        Booleans(SchemaElement element, BoolColumn column) {
            super(element.setType(Type.BOOLEAN));
            this.column = column;
        }

        @Override
        boolean addValue(Row row) {
            if (row.isNull(column)) {
                return false;
            }
            room(1).put((byte) (row.get(column) ? 1 : 0));
            return true;
        }

        @Override
        void describe(ByteBuffer all, Statistics statistics) {
            byte min = 1;
            byte max = 0;
            while (all.hasRemaining()) {
                byte value = all.get();
                min &= value;
                max |= value;
            }
            statistics.setMin_value(new byte[] {min}).setMax_value(new byte[] {max});
        }
    }

    /** Two's complement in 16 bytes, big-endian. */
    private static final class WideDecimals extends ColumnBuffer {
        private final DecimalColumn column;
        private final Decimal value = new Decimal();

        WideDecimals(SchemaElement element, DecimalColumn column) {
            super(element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(WIDE_BYTES));
            this.column = column;
        }

        @Override
        boolean addValue(Row row) throws OutputException {
            if (row.isNull(column)) {
                return false;
            }
            row.get(column, value);
            if (value.scale() != element.getScale() && !value.tryRescale(element.getScale())) {
                String words = "Column '{}' holds {}, which Parquet's decimal(38,{}) cannot hold exactly."
                        + " CAST the column to a DECIMAL that suits it or to DOUBLE, or write CSV.";
                throw new OutputException(
                        Message.of(words, column.name(), row.get(column, value).toString(), element.getScale()), null);
            }
            room(WIDE_BYTES).putLong(Long.reverseBytes(value.high())).putLong(Long.reverseBytes(value.low()));
            return true;
        }

        @Override
        void describe(ByteBuffer all, Statistics statistics) {
            byte[] bytes = all.array();
            int min = 0;
            int max = 0;
            for (int at = WIDE_BYTES; at < all.limit(); at += WIDE_BYTES) {
                min = compare(bytes, at, min) < 0 ? at : min;
                max = compare(bytes, at, max) > 0 ? at : max;
            }
            statistics.setMin_value(Arrays.copyOfRange(bytes, min, min + WIDE_BYTES));
            statistics.setMax_value(Arrays.copyOfRange(bytes, max, max + WIDE_BYTES));
        }

        /** Only the first byte has a sign. */
        private static int compare(byte[] bytes, int one, int other) {
            return bytes[one] != bytes[other]
                    ? Byte.compare(bytes[one], bytes[other])
                    : Arrays.compareUnsigned(bytes, one, one + WIDE_BYTES, bytes, other, other + WIDE_BYTES);
        }
    }

    /** Each value is its length and then its UTF-8. */
    private abstract static class Texts extends ColumnBuffer {
        Texts(SchemaElement element) {
            super(element.setType(Type.BYTE_ARRAY)
                    .setLogicalType(LogicalType.STRING(new StringType()))
                    .setConverted_type(ConvertedType.UTF8));
        }

        @Override
        void describe(ByteBuffer all, Statistics statistics) {
            int min = 0;
            int max = 0;
            for (int at = end(all, 0); at < all.limit(); at = end(all, at)) {
                min = compare(all, at, min) < 0 ? at : min;
                max = compare(all, at, max) > 0 ? at : max;
            }
            if (Math.max(all.getInt(min), all.getInt(max)) <= MAX_STATISTIC_BYTES) {
                statistics.setMin_value(Arrays.copyOfRange(all.array(), min + Integer.BYTES, end(all, min)));
                statistics.setMax_value(Arrays.copyOfRange(all.array(), max + Integer.BYTES, end(all, max)));
            }
        }

        private static int end(ByteBuffer all, int value) {
            return value + Integer.BYTES + all.getInt(value);
        }

        private static int compare(ByteBuffer all, int one, int other) {
            return Arrays.compareUnsigned(
                    all.array(),
                    one + Integer.BYTES,
                    end(all, one),
                    all.array(),
                    other + Integer.BYTES,
                    end(all, other));
        }
    }
}
