package io.millrace.connectors.internal.follow;

import io.millrace.connectors.internal.stream.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The first bytes of a file, after any decompression. They stay the same when it grows, is renamed, is copied or is compressed, and so tell which file it is.
 *
 */
final class LeadingBytes {
    static final int MOST_BYTES = 4096;

    private static final Pattern NUMBER_CELL = Pattern.compile("(?:^|[,;|\\t])\"?\\d[-+\\d.:/TZ ]*\"?[,;|\\t\\r\\n]");
    private static final Pattern HEADER = Pattern.compile("[^{\\[\\x00][^\\x00]*[,;|\\t][^\\x00]*");

    private static final Pattern NAME = Pattern.compile("[^,;|\\t\\r\\n\"]+");

    private final byte[] bytes;
    private final boolean isPacked;

    private LeadingBytes(byte[] bytes, boolean isPacked) {
        this.bytes = bytes;
        this.isPacked = isPacked;
    }

    static LeadingBytes of(Path file) throws IOException {
        try (InputStream raw = Files.newInputStream(file);
                InputStream again = Files.newInputStream(file);
                InputStream text = Compression.undo(again)) {
            byte[] magic = raw.readNBytes(4);
            byte[] bytes = text.readNBytes(MOST_BYTES);
            boolean isCompressed = !Arrays.equals(magic, Arrays.copyOf(bytes, magic.length));
            return new LeadingBytes(bytes, isCompressed || Arrays.equals(magic, new byte[] {'P', 'K', 3, 4}));
        }
    }

    /** Whether the file is compressed or an archive, so that a part of it is of no use. */
    boolean isPacked() {
        return isPacked;
    }

    int length() {
        return bytes.length;
    }

    /** Of so many of its bytes, which it must have. */
    int checksum(int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }

    /** The first line with its break, a character for each byte; or nothing if it is longer than these bytes. */
    private String firstLine() {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return text.substring(0, text.indexOf('\n') + 1);
    }

    /** Whether it is CSV that begins with a row, going by a cell that is a number or a time. */
    boolean startsWithRow() {
        return NUMBER_CELL.matcher(firstLine()).find()
                && !firstLine().startsWith("{")
                && !firstLine().startsWith("[");
    }

    /** Whether its first line has one of a header's names, and so is a header too. */
    boolean sharesNameWith(String header) {
        return !Collections.disjoint(namesOf(firstLine()), namesOf(header));
    }

    private static List<String> namesOf(String line) {
        return NAME.matcher(line).results().map(MatchResult::group).toList();
    }

    /** Its first line, if that may be a header of CSV. */
    Optional<String> header() {
        return Optional.of(firstLine()).filter(line -> HEADER.matcher(line).matches() && !startsWithRow());
    }

    /** How many zero bytes follow the byte of a line feed, which is one in little-endian UTF-16. */
    int bytesAfterLineFeed() {
        return bytes.length > 1 && (bytes[0] == (byte) 0xFF || (bytes[0] != 0 && bytes[1] == 0)) ? 1 : 0;
    }
}
