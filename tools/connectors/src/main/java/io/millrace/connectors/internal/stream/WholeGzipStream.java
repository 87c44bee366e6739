package io.millrace.connectors.internal.stream;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Inflates every member of a gzip stream, or fails. Only zeros may follow the last. The JDK's class alone ends in silence where the next member has not yet arrived on a pipe, or where its header is cut short or damaged. That of Commons Compress refuses the zeros, and holds back the rows of a pipe until it has filled its caller's buffer.
 */
final class WholeGzipStream extends GZIPInputStream {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int TRAILER_BYTES = 8;

    private final CompressedBytes source;
    private long takenAtFillBytes;

    WholeGzipStream(CompressedBytes source) throws IOException {
        super(source, BUFFER_BYTES);
        this.source = source;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        takenAtFillBytes = source.takenBytes;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        if (count < 0) {
            source.transferTo(OutputStream.nullOutputStream());
            if (source.paddingFrom > takenAtFillBytes - inf.getRemaining() + TRAILER_BYTES) {
                throw new ZipException("what follows a member is no gzip");
            }
        }
        return count;
    }

    /** The compressed bytes. It notes where the last one that is not zero ends. */
    static final class CompressedBytes extends BlockStream {
        private long takenBytes;
        private long paddingFrom;

        CompressedBytes(InputStream in) {
            super(in);
        }

        @Override
        int readSome(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            int end = count;
            while (end > 0 && into[offset + end - 1] == 0) {
                end--;
            }
            paddingFrom = end > 0 ? takenBytes + end : paddingFrom;
            takenBytes += Math.max(count, 0);
            return count;
        }

        /** Makes the inflater look for a next member by reading, where it would ask whether one is at hand. */
        @Override
        public int available() {
            return 1;
        }
    }
}
