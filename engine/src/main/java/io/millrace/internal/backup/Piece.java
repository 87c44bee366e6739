package io.millrace.internal.backup;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stretch of a file, stored as one object whose name has all of these. So a name never stands for other bytes, and a piece that
 * the store has need not go up again.
 *
 * @param label the file's path, in characters that every store takes
 * @param hash the first 64 bits of the SHA-256. A CRC would not do: files that hold CRCs of their own can all have the same.
 */
record Piece(String label, long offset, int length, long hash) {
    static final String FOLDER = "pieces";
    static final int MAX_BYTES = 8 << 20;

    private static final int MAX_LABEL_LENGTH = 100;
    private static final Pattern NAME =
            Pattern.compile(FOLDER + "/([\\w.-]+)\\.(0|[1-9]\\d{0,17})\\.([1-9]\\d{0,8})\\.([0-9a-f]{16})");

    static Piece of(String label, long offset, byte[] content) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(content);
            return new Piece(
                    label, offset, content.length, ByteBuffer.wrap(digest).getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256.", e);
        }
    }

    static String labelOf(String path) {
        return path.substring(0, Math.min(path.length(), MAX_LABEL_LENGTH)).replaceAll("[^\\w.-]", "_");
    }

    /** Empty if the object is no piece. */
    static Optional<Piece> named(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new Piece(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        Integer.parseInt(parts.group(3)),
                        HexFormat.fromHexDigitsToLong(parts.group(4))))
                : Optional.empty();
    }

    String name() {
        return FOLDER + "/" + label + "." + offset + "." + length + "."
                + HexFormat.of().toHexDigits(hash);
    }

    long end() {
        return offset + length;
    }
}
