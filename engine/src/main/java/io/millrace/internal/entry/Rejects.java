package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.extension.Reject;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Encodes and decodes the rejects in an {@link Entry}, which follow one another.
 *
 * <pre>
 *  | line: 8 bytes | input | column | cause | text |
 * </pre>
 *
 * Each string is a 4-byte length and that much UTF-8. Numbers are little-endian.
 */
public final class Rejects {
    private static final int MAX_TEXT_CHARS = 256 << 10;
    private static final int MAX_LABEL_CHARS = 4 << 10;

    private Rejects() {}

    public static byte[] encode(Reject reject) {
        List<byte[]> strings = List.of(
                utf8(reject.input(), MAX_LABEL_CHARS),
                utf8(reject.column(), MAX_LABEL_CHARS),
                utf8(reject.cause(), MAX_LABEL_CHARS),
                utf8(reject.text(), MAX_TEXT_CHARS));
        int bytes = strings.stream().mapToInt(s -> Integer.BYTES + s.length).sum();
        ByteBuffer out = ByteBuffer.allocate(Long.BYTES + bytes).order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(reject.line());
        strings.forEach(string -> out.putInt(string.length).put(string));
        return out.array();
    }

    public static List<Reject> decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
        List<Reject> rejects = new ArrayList<>();
        while (in.hasRemaining()) {
            check(in.remaining() >= Long.BYTES);
            long line = in.getLong();
            rejects.add(new Reject(string(in), line, string(in), string(in), string(in)));
        }
        return rejects;
    }

    private static byte[] utf8(String text, int maxChars) {
        String kept = text.length() <= maxChars ? text : text.substring(0, maxChars) + "...";
        return kept.getBytes(StandardCharsets.UTF_8);
    }

    private static String string(ByteBuffer in) {
        check(in.remaining() >= Integer.BYTES);
        int length = in.getInt();
        check(length >= 0 && length <= in.remaining());
        byte[] utf8 = new byte[length];
        in.get(utf8);
        return new String(utf8, StandardCharsets.UTF_8);
    }

    private static void check(boolean sound) {
        if (!sound) {
            throw new MillraceException("The rejects of a journal entry are malformed.");
        }
    }
}
