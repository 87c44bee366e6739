package io.millrace.parquet.internal.read;

import static io.millrace.parquet.internal.read.FormatException.require;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/** Unpacks one page at a time into an array of its own. A damaged size cannot make it take much more memory than the real one would. */
@SuppressWarnings("ByteBufferBackingArray") // Its buffers wrap whole arrays.
final class Decompressor {
    private static final int MOST_SNAPPY_RATIO = 32;
    private static final int MOST_LZ4_RATIO = 256;

    /** Zstd has no useful greatest ratio, so a page that claims more than this and {@link #SMALL_BYTES} is unpacked as a stream. */
    private static final int USUAL_ZSTD_RATIO = 16;

    private static final int SMALL_BYTES = 2 << 20;
    private static final int STEP_BYTES = 64 << 10;
    private static final String WRONG_SIZE = "a page does not have the size that it claims";

    private byte[] out = Bytes.NONE;

    /** The page's content, which is good until the next call. */
    PageBytes unpack(CompressionCodec codec, PageBytes page, int size) throws IOException {
        if (codec == CompressionCodec.LZO) {
            throw new IOException(
                    "it is compressed with LZO, which Millrace does not read. Write it with snappy or zstd");
        } else if (codec == CompressionCodec.UNCOMPRESSED) {
            require(size == page.remaining(), WRONG_SIZE);
            return page;
        }
        try {
            require(
                    size == 0 || unpack(codec, page.array, page.position(), page.remaining(), size) == size,
                    WRONG_SIZE);
            return new PageBytes(out, 0, size);
        } catch (FormatException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new FormatException("a page is not valid " + codec, e);
        }
    }

    private long unpack(CompressionCodec codec, byte[] in, int from, int length, int size) throws IOException {
        return switch (codec) {
            case SNAPPY ->
                new SnappyDecompressor()
                        .decompress(in, from, length, room(size, (long) length * MOST_SNAPPY_RATIO), 0, size);
            case LZ4, LZ4_RAW -> {
                room(size, (long) length * MOST_LZ4_RATIO);
                // Writers have used the older name both with Hadoop's frames and without.
                yield codec == CompressionCodec.LZ4 && unpackFrames(ByteBuffer.wrap(in, from, length), size)
                        ? size
                        : new Lz4Decompressor().decompress(in, from, length, out, 0, size);
            }
            case ZSTD ->
                size <= Math.max(SMALL_BYTES, (long) length * USUAL_ZSTD_RATIO)
                        ? Zstd.decompressByteArray(room(size, size), 0, size, in, from, length)
                        : drain(codec, new ByteArrayInputStream(in, from, length), size);
            default -> drain(codec, new ByteArrayInputStream(in, from, length), size);
        };
    }

    private byte[] room(int size, long most) throws FormatException {
        require(size <= most, WRONG_SIZE);
        out = Bytes.withRoom(out, size);
        return out;
    }

    /** Each of Hadoop's frames has its unpacked size, and then blocks that each start with their packed size. */
    private boolean unpackFrames(ByteBuffer in, int size) {
        int at = 0;
        try {
            while (in.hasRemaining()) {
                long frameEnd = at + Integer.toUnsignedLong(in.getInt());
                while (at < frameEnd) {
                    int length = in.getInt();
                    if (frameEnd > size || length <= 0 || length > in.remaining()) {
                        return false;
                    }
                    int count = new Lz4Decompressor().decompress(in.array(), in.position(), length, out, at, size - at);
                    if (count <= 0) {
                        return false;
                    }
                    at += count;
                    in.position(in.position() + length);
                }
            }
        } catch (RuntimeException notFramed) {
            return false;
        }
        return at == size;
    }

    /** Returns how many bytes the stream has, but stops at one more than {@code size}. */
    private int drain(CompressionCodec codec, InputStream packed, int size) throws IOException {
        try (InputStream in = Streams.open(codec, packed)) {
            int at = 0;
            while (at <= size) {
                int step = Math.min(STEP_BYTES, size + 1 - at);
                out = Bytes.withRoom(out, at + step);
                int count = in.read(out, at, step);
                if (count <= 0) {
                    break;
                }
                at += count;
            }
            return at;
        }
    }

    /** A class of its own, so that the JVM loads these libraries only for a file that needs one. */
    private static final class Streams {
        static InputStream open(CompressionCodec codec, InputStream packed) throws IOException {
            return switch (codec) {
                case GZIP -> new GZIPInputStream(packed, STEP_BYTES);
                case BROTLI -> new BrotliInputStream(packed);
                default -> new ZstdInputStreamNoFinalizer(packed);
            };
        }
    }
}
