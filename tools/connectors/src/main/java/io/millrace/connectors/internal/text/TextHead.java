package io.millrace.connectors.internal.text;

import io.millrace.connectors.internal.csv.CsvFormatDetector;
import io.millrace.connectors.internal.json.JsonFormatDetector;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.records.TextSample;
import io.millrace.connectors.internal.stream.Peeked;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.internal.stream.Utf8Stream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The start of a text, and the format that it shows.
 *
 * @param rest what follows the first {@code size} bytes
 * @param whole whether the text ends with those
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record TextHead(InputStream rest, byte[] bytes, int size, boolean whole, TextFormat shape) {
    private static final int WANTED_BYTES = 256 * 1024;
    private static final int MOST_BYTES = 2 * Records.MAX_RECORD_BYTES;
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final int JUDGED_FOR_TEXT_BYTES = 64;

    /**
     * Reads the start of a text in any encoding. Of a live one, it waits for no more than the header or the first row.
     *
     * @throws UnusableInputException if it has no format that can be read
     */
    public static TextHead read(InputStream encoded, boolean live, FormatHints hints) throws IOException {
        InputStream in = toUtf8(encoded, hints);
        byte[] bytes = {};
        int size = 0;
        while (true) {
            int wanted = size + WANTED_BYTES;
            int count;
            do {
                if (size + CHUNK_BYTES > bytes.length) {
                    bytes = Arrays.copyOf(bytes, 2 * size + CHUNK_BYTES);
                }
                count = in.read(bytes, size, Math.min(CHUNK_BYTES, wanted - size));
                size += Math.max(count, 0);
            } while (count >= 0 && size < wanted && (!live || in.available() > 0));
            TextSample sample = new TextSample(bytes, size, live, count < 0, count < 0 || size >= MOST_BYTES);
            Optional<TextFormat> shape = judge(sample, hints);
            if (shape.isPresent()) {
                return new TextHead(in, bytes, size, sample.whole, shape.get());
            }
        }
    }

    /** Opens a text whose format has been found before. */
    public static TextHead known(InputStream encoded, TextFormat shape, FormatHints hints) throws IOException {
        return new TextHead(toUtf8(encoded, hints), new byte[0], 0, false, shape);
    }

    private static InputStream toUtf8(InputStream encoded, FormatHints hints) throws IOException {
        return Utf8Stream.of(encoded, () -> hints.note("it is not UTF-8, and is read as Windows-1252", ""));
    }

    private static Optional<TextFormat> judge(TextSample sample, FormatHints hints) throws IOException {
        if (sample.start(JUDGED_FOR_TEXT_BYTES).lines().limit(1).anyMatch(line -> line.contains("\0"))) {
            throw new UnusableInputException(
                    "it is no text in UTF-8, UTF-16 or Windows-1252. Convert it to CSV or JSON Lines");
        }
        OptionalInt json = JsonFormatDetector.start(sample);
        return json.isPresent()
                ? JsonFormatDetector.find(sample, json.getAsInt(), hints)
                : CsvFormatDetector.find(sample, hints);
    }

    /** Whether the text has ended without a row. */
    public boolean isEmpty() throws IOException {
        if (!whole) {
            return false;
        }
        try (Records rows = rowsAtHand()) {
            return !rows.next();
        }
    }

    /** The rows that were at hand. */
    public Records rowsAtHand() throws IOException {
        return whole ? shape.rows(text()) : shape.rowsAtHand(bytes, size);
    }

    /** The whole text in UTF-8, from its start, without a byte order mark. Call it once. */
    public InputStream text() {
        // A terminal that has ended would wait again if it were read.
        return whole ? new ByteArrayInputStream(bytes, 0, size) : Peeked.prepend(bytes, size, rest);
    }
}
