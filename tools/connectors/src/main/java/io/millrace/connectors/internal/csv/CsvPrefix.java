package io.millrace.connectors.internal.csv;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;

import io.millrace.connectors.internal.records.Fingerprint;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.zip.CRC32C;

/** Passes over CSV that has been read before by its checksum alone, which is many times faster than cutting it. */
public final class CsvPrefix {
    private static final int CHUNK_BYTES = 256 * 1024;

    private CsvPrefix() {}

    /**
     * The records after a fingerprint. There are none if it was stopped, or if only cutting the records can tell where
     * they stand or what differs; the stream is then spent.
     *
     * @param line the line on which the last record of the fingerprint starts
     */
    public static Optional<CsvRecords> passOver(
            InputStream in, char delimiter, Fingerprint known, long line, BooleanSupplier stopped) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] chunk = new byte[CHUNK_BYTES];
        boolean lastLineHasQuote = false;
        for (long left = known.lengthBytes(); left > 0; ) {
            int count = in.read(chunk, 0, (int) Math.min(CHUNK_BYTES, left));
            if (count < 0 || stopped.getAsBoolean()) {
                return Optional.empty();
            }
            checksum.update(chunk, 0, count);
            lastLineHasQuote = lastLineHasQuote(chunk, count, lastLineHasQuote);
            left -= count;
        }
        int next = in.read();

        // A record that ends in a line with a quote may have begun on an earlier one, so the line's number is unknown.
        if ((int) checksum.getValue() != known.checksum() || lastLineHasQuote || (next >= 0 && !isLineBreak(next))) {
            return Optional.empty();
        }
        PushbackInputStream rest = new PushbackInputStream(in);
        if (next >= 0) {
            rest.unread(next);
        }
        return Optional.of(new CsvRecords(rest, delimiter, known.lengthBytes(), checksum, line));
    }

    private static boolean lastLineHasQuote(byte[] chunk, int count, boolean beforeChunk) {
        for (int at = count - 1; at >= 0; at--) {
            if (chunk[at] == '"' || isLineBreak(chunk[at])) {
                return chunk[at] == '"';
            }
        }
        return beforeChunk;
    }
}
