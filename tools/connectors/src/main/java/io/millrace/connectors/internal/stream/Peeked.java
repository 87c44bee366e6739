package io.millrace.connectors.internal.stream;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.BiPredicate;

/**
 * A stream whose first bytes have been looked at, to tell its format.
 *
 * @param magic its first four bytes, as one char each, or fewer if it is shorter
 * @param stream all of it, from its first byte
 */
public record Peeked(String magic, InputStream stream) {
    private static final int MAGIC_BYTES = 4;

    /** Waits for the first four bytes. */
    public static Peeked of(InputStream in) throws IOException {
        // The readNBytes that makes its own array seeks in a FileInputStream, which a named pipe refuses.
        byte[] magic = new byte[MAGIC_BYTES];
        int size = in.readNBytes(magic, 0, MAGIC_BYTES);
        return new Peeked(new String(magic, 0, size, StandardCharsets.ISO_8859_1), prepend(magic, size, in));
    }

    /** The first bytes of an array, and then a stream. Unlike pushback, it never waits to add to those bytes, and never reads a stream that has ended. */
    public static InputStream prepend(byte[] bytes, int size, InputStream rest) {
        return new SequenceInputStream(new ByteArrayInputStream(bytes, 0, size), rest);
    }

    boolean matches(BiPredicate<byte[], Integer> signature) {
        return signature.test(magic.getBytes(StandardCharsets.ISO_8859_1), magic.length());
    }
}
