package io.millrace.parquet.internal.write;

import com.github.luben.zstd.Zstd;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputException;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Writes one column of a row group as a single page: plain values, compressed with zstd, with a checksum. */
@SuppressWarnings("ByteBufferBackingArray") // Its buffers wrap whole arrays.
final class Chunks {
    private static final int ZSTD_LEVEL = 1;

    /** Reused, so that a row group allocates little more than its entry in the footer. */
    private static final ThreadLocal<Chunks> OF_THREAD = ThreadLocal.withInitial(Chunks::new);

    private final OutputBuffer levels = new OutputBuffer();
    private final OutputBuffer page = new OutputBuffer();
    private byte[] packed = new byte[0];

    private Chunks() {}

    /** @param offset where in the file the chunk starts */
    static ColumnChunk write(ColumnBuffer column, long offset, OutputBuffer out) throws IOException {
        return OF_THREAD.get().add(column, offset, out);
    }

    private ColumnChunk add(ColumnBuffer column, long offset, OutputBuffer out) throws IOException {
        int rows = column.levels.length();
        int present = 0;
        for (int row = 0; row < rows; row++) {
            present += column.levels.array()[row];
        }
        fillPage(column, rows, present);
        int packedBytes = compress();
        CRC32 crc = new CRC32();
        crc.update(packed, 0, packedBytes);
        int start = out.length();
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, page.length(), packedBytes)
                        .setCrc((int) crc.getValue())
                        .setData_page_header(new DataPageHeader(rows, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                out);
        long headerBytes = (long) out.length() - start;
        out.write(packed, 0, packedBytes);

        Statistics statistics = new Statistics().setNull_count((long) rows - present);
        if (present > 0) {
            column.describe(column.values(), statistics);
        }
        return new ColumnChunk(0)
                .setMeta_data(new ColumnMetaData(
                                column.element.getType(),
                                List.of(Encoding.PLAIN, Encoding.RLE),
                                List.of(column.element.getName()),
                                CompressionCodec.ZSTD,
                                rows,
                                headerBytes + page.length(),
                                headerBytes + packedBytes,
                                offset)
                        .setStatistics(statistics));
    }

    /** The definition levels are one run: of a repeated 1 if there is no null, and else of bits. */
    private void fillPage(ColumnBuffer column, int rows, int present) {
        levels.clear();
        if (present == rows) {
            writeVarInt(rows << 1, levels);
            levels.write(1);
        } else {
            writeVarInt(((rows + 7) / 8) << 1 | 1, levels);
            writeBits(column.levels.array(), rows, levels);
        }
        page.clear();
        writeInt(levels.length(), page);
        page.write(levels.array(), 0, levels.length());
        ByteBuffer values = column.values();
        if (column.element.getType() == Type.BOOLEAN) {
            writeBits(values.array(), present, page);
        } else {
            page.write(values.array(), 0, values.limit());
        }
    }

    private int compress() throws OutputException {
        try {
            int bound = (int) Zstd.compressBound(page.length());
            if (packed.length < bound) {
                packed = new byte[bound];
            }
            return (int) Zstd.compressByteArray(packed, 0, packed.length, page.array(), 0, page.length(), ZSTD_LEVEL);
        } catch (LinkageError e) {
            String words = "Cannot write Parquet, since the native library of zstd does not load here ({}). Write CSV.";
            throw new OutputException(Message.of(words, e.toString()), e);
        }
    }

    private static void writeBits(byte[] zeroOrOne, int count, OutputBuffer out) {
        for (int first = 0; first < count; first += Byte.SIZE) {
            int bits = 0;
            for (int bit = 0; bit < Byte.SIZE && first + bit < count; bit++) {
                bits |= zeroOrOne[first + bit] << bit;
            }
            out.write(bits);
        }
    }

    private static void writeVarInt(int value, OutputBuffer out) {
        int rest = value;
        for (; rest > 0x7F; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }

    static void writeInt(int value, OutputBuffer out) {
        out.write(ColumnBuffer.allocate(Integer.BYTES).putInt(value).array());
    }
}
