package io.millrace.internal.journal.format;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.agrona.DirectBuffer;

/**
 * The frame that Chronicle Queue puts around a journal's documents, with the settings that fix its layout. These are
 * part of the journal's format. Numbers are little-endian.
 *
 * <pre>
 * 0     Chronicle's header; at 64, the position of the last whole document, stored just after that is published
 * 200   Chronicle's two index documents
 * 784   the {@link FileHead}
 *       {@link EntryFormat entries}, and one more index document for every 2^21 of them
 *       zeros, or the end mark of a file that takes no more entries
 *
 * document:  | length word (4) | body | zeros up to a multiple of 4 |
 * </pre>
 *
 * The length word is stored last, so a killed writer leaves a whole document or none. Bit 30 marks Chronicle's own
 * documents. The journal reads nothing from the indexes, and so does not check their content.
 */
public final class QueueFormat {
    /** Files grow, sparsely, by this much. A document may take a quarter of it. */
    public static final int BLOCK_BYTES = 32 << 20;

    /** A sparse index keeps small files small. It covers 32 * 32 * 2^16 documents, more than the largest file holds. */
    public static final int INDEX_COUNT = 32;

    public static final int INDEX_SPACING = 1 << 16;

    public static final int LENGTH_BYTES = Integer.BYTES;
    public static final int LAST_DOCUMENT_OFFSET = 64;
    public static final int HEAD_POSITION = 784;

    public static final int UNWRITTEN = 0;
    public static final int BEING_WRITTEN = 0x8000_0000;
    public static final int END_MARK = 0xC000_0000;

    private static final int METADATA_FLAG = 0x4000_0000;
    private static final int MAX_INDEX_BYTES = INDEX_COUNT * Long.BYTES + 64;
    private static final int INDEX_NAME_OFFSET = 2;
    private static final byte[] INDEX_NAME = "index".getBytes(StandardCharsets.US_ASCII);

    /** The stretches of the header, as start and end, that are the same in every file. */
    private static final int[][] FIXED_HEADER_RANGES = {{0, 64}, {80, 176}, {184, 200}};

    private static final int FIXED_HEADER_CHECKSUM = 0x981C_2C06;

    private QueueFormat() {}

    /** The room that a document takes in its file. */
    public static int framedBytes(int bodyBytes) {
        return (LENGTH_BYTES + bodyBytes + 3) & ~3;
    }

    /** Writes the end mark after a file's last document, from which a tailer goes on to the next file. */
    public static void seal(Path file, long usedBytes) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(usedBytes);
            out.writeInt(Integer.reverseBytes(END_MARK));
        }
    }

    public static boolean hasSoundHeader(DirectBuffer file) {
        CRC32C checksum = new CRC32C();
        for (int[] range : FIXED_HEADER_RANGES) {
            for (int i = range[0]; i < range[1]; i++) {
                checksum.update(file.getByte(i));
            }
        }
        return (int) checksum.getValue() == FIXED_HEADER_CHECKSUM;
    }

    /** The length of the body, if a length word could be that of an index document, and otherwise -1. */
    public static int indexBytes(int lengthWord) {
        int bodyBytes = lengthWord ^ METADATA_FLAG;
        return bodyBytes > INDEX_COUNT * Long.BYTES && bodyBytes <= MAX_INDEX_BYTES ? bodyBytes : -1;
    }

    public static boolean isIndex(DirectBuffer file, int bodyOffset) {
        for (int i = 0; i < INDEX_NAME.length; i++) {
            if (file.getByte(bodyOffset + INDEX_NAME_OFFSET + i) != INDEX_NAME[i]) {
                return false;
            }
        }
        return true;
    }
}
