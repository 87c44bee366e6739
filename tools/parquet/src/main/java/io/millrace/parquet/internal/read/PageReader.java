package io.millrace.parquet.internal.read;

import static io.millrace.parquet.internal.read.FormatException.require;

import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;

/** Goes through the pages of a chunk as they are stored. A page's body is read from the file only if it is asked for. */
final class PageReader {
    /** What is read beyond a body, in which the next header nearly always fits. */
    private static final int AHEAD_BYTES = 4096;

    private static final int MOST_HEADER_BYTES = 16 << 20;
    private static final long MOST_PAGE_BYTES =
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

    private final FileVersion file;

    /** It holds the file's bytes from {@link #windowStart} up to {@link #windowEnd}. */
    private byte[] window = Bytes.NONE;

    private long windowStart;
    private long windowEnd;
    private long bodyStart;
    private long nextHeader;
    private long chunkEnd;

    PageReader(FileVersion file) {
        this.file = file;
    }

    void moveTo(Chunk chunk) {
        nextHeader = chunk.start();
        chunkEnd = chunk.end();
    }

    /** Moves to the next page. The body of the one before is then no longer good. */
    PageHeader next() throws IOException {
        require(nextHeader < chunkEnd, "the pages end before the rows do");
        // A header does not tell its length, so it is tried in ever more bytes.
        for (int wanted = 1; ; ) {
            int from = load(nextHeader, wanted);
            int length = (int) (Math.min(windowEnd, chunkEnd) - nextHeader);
            PageHeader header = new PageHeader();
            try {
                bodyStart = nextHeader + Thrift.read(header, window, from, from + length) - from;
            } catch (FormatException e) {
                if (nextHeader + length == chunkEnd || length >= MOST_HEADER_BYTES) {
                    throw e;
                }
                wanted = (int) Math.min(2L * length, chunkEnd - nextHeader);
                continue;
            }
            nextHeader = bodyStart + header.getCompressed_page_size();
            require(
                    nextHeader >= bodyStart && nextHeader <= chunkEnd && header.getUncompressed_page_size() >= 0,
                    "a page has a wrong size");
            return header;
        }
    }

    /** The stored bytes of the page in hand, checked against its checksum if it has one. */
    PageBytes body(PageHeader header) throws IOException {
        int length = header.getCompressed_page_size();
        int claimed = Math.max(length, header.getUncompressed_page_size());
        if (claimed > MOST_PAGE_BYTES) {
            throw new IOException("a Parquet page claims " + claimed + " bytes, and the limit is " + MOST_PAGE_BYTES
                    + ". If the file is sound, write it with smaller pages");
        }
        int from = load(bodyStart, length);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(window, from, length);
            require((int) checksum.getValue() == header.getCrc(), "a page does not match its checksum");
        }
        return new PageBytes(window, from, from + length);
    }

    /** Makes the window hold some bytes of the chunk, and returns where they start in it. */
    private int load(long position, int length) throws IOException {
        if (position < windowStart || position + length > windowEnd) {
            int count = (int) Math.min((long) length + AHEAD_BYTES, chunkEnd - position);
            window = Bytes.withRoom(window, count);
            file.read(position, window, 0, count);
            windowStart = position;
            windowEnd = position + count;
        }
        return (int) (position - windowStart);
    }
}
