package io.millrace.connectors.internal.stream;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/**
 * Text in UTF-8, UTF-16 or Windows-1252, as UTF-8 without a byte order mark. The JDK decodes it, and each piece is handed on as it comes. UTF-8 passes through uncopied.
 *
 * <p>Without a mark, the first character beyond ASCII decides between UTF-8 and Windows-1252. A statistical detector will not do: that character may come after millions of rows, a pipe cannot wait for a sample, and a resumed run must decode the same bytes in the same way.
 */
public final class Utf8Stream extends BlockStream {
    private static final Map<String, String> NO_TEXT = Map.of(
            "BZh", "compressed with bzip2. Pipe it through bzip2 -dc",
            "\u00FD7zX", "compressed with xz. Pipe it through xz -dc",
            "\4\"M\30", "compressed with lz4. Pipe it through lz4 -dc",
            "7z\u00BC\u00AF", "a 7z archive. Unpack it",
            "Rar!", "a RAR archive. Unpack it",
            "PK\3\4", "a zip archive inside another. Unpack the outer one",
            "PAR1",
                    "Parquet, which is read only from a file that is not compressed again, with io.millrace:parquet on the class path",
            "\u00D0\u00CF\21\u00E0", "a spreadsheet's workbook. Save the sheet as CSV");

    /** How UTF-16 starts: with a mark, or with two Latin letters. */
    private static final Map<String, Charset> UTF_16_STARTS = Map.of(
            "(?s)(\\xFF\\xFE|\\xFE\\xFF).*", StandardCharsets.UTF_16,
            "(?s)[^\\x00]\\x00[^\\x00].?", StandardCharsets.UTF_16LE,
            "(?s)\\x00[^\\x00].[^\\x00]", StandardCharsets.UTF_16BE);

    private static final String UTF_8_MARK = "\u00EF\u00BB\u00BF";
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
    private static final int LONGEST_CHARACTER_BYTES = 4;

    private final Runnable onWindows1252;
    private boolean isDecided;

    private Utf8Stream(InputStream in, Runnable onWindows1252) {
        super(in);
        this.onWindows1252 = onWindows1252;
    }

    /**
     * The text of a stream. Waits for its first four bytes.
     *
     * @param onWindows1252 is run by the read that finds the text to be in that encoding
     */
    public static InputStream of(InputStream in, Runnable onWindows1252) throws IOException {
        Peeked start = Peeked.of(in);
        for (Map.Entry<String, String> format : NO_TEXT.entrySet()) {
            if (start.magic().startsWith(format.getKey())) {
                throw new UnusableInputException("it is " + format.getValue());
            }
        }
        if (start.magic().startsWith(UTF_8_MARK)) {
            start.stream().skipNBytes(UTF_8_MARK.length());
            return start.stream();
        }
        for (Map.Entry<String, Charset> utf16 : UTF_16_STARTS.entrySet()) {
            if (start.magic().matches(utf16.getKey())) {
                return new Decoded(start.stream(), utf16.getValue());
            }
        }
        return new Utf8Stream(start.stream(), onWindows1252);
    }

    @Override
    int readSome(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        int ascii = isDecided ? count : asciiBytes(into, offset, count);
        if (ascii >= count) {
            return count;
        }
        in = Peeked.prepend(Arrays.copyOfRange(into, offset + ascii, offset + count), count - ascii, in);
        // Deciding may have to wait for the rest of the character, and the rows before it must not.
        if (ascii > 0) {
            return ascii;
        }
        decide();
        return in.read(into, offset, length);
    }

    private static int asciiBytes(byte[] bytes, int offset, int count) {
        long bits = 0;
        int words = count / Long.BYTES;
        for (int word = 0; word < words; word++) {
            bits |= (long) WORDS.get(bytes, offset + word * Long.BYTES);
        }
        int ascii = (bits & HIGH_BITS) == 0 ? words * Long.BYTES : 0;
        while (ascii < count && bytes[offset + ascii] >= 0) {
            ascii++;
        }
        return ascii;
    }

    /** Reads no further than it takes to see whether the next character is UTF-8. */
    private void decide() throws IOException {
        CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
        CharBuffer character = CharBuffer.allocate(2);
        byte[] bytes = new byte[LONGEST_CHARACTER_BYTES];
        int size = 0;
        while (character.position() == 0 && in.read(bytes, size, 1) > 0) {
            if (utf8.decode(ByteBuffer.wrap(bytes, 0, ++size), character, false).isError()) {
                break;
            }
        }
        isDecided = true;
        in = Peeked.prepend(bytes, size, in);
        if (character.position() == 0) {
            onWindows1252.run();
            in = new Decoded(in, Charset.forName("windows-1252"));
        }
    }

    /** Text of another encoding. The ReaderInputStream of Commons IO would wait until it had filled its caller's buffer. */
    private static final class Decoded extends BlockStream {
        private final Charset charset;
        private final Reader reader;
        private final char[] chars = new char[32 * 1024];
        private InputStream utf8 = InputStream.nullInputStream();

        Decoded(InputStream in, Charset charset) {
            super(in);
            this.charset = charset;
            // A byte that Windows-1252 leaves undefined becomes a NUL, for which a row is rejected if it is in a used
            // cell.
            reader = new InputStreamReader(
                    in, charset.newDecoder().replaceWith("\0").onUnmappableCharacter(CodingErrorAction.REPLACE));
        }

        @Override
        int readSome(byte[] into, int offset, int length) throws IOException {
            try {
                int count = utf8.available() > 0 ? 0 : reader.read(chars);
                if (count > 0) {
                    utf8 = new ByteArrayInputStream(new String(chars, 0, count).getBytes(StandardCharsets.UTF_8));
                }
                return utf8.read(into, offset, length);
            } catch (CharacterCodingException e) {
                throw new IOException(
                        "it starts as " + charset + " text, but is damaged or cut short. Get a whole copy", e);
            }
        }

        /** Fewer than four bytes may be part of a character, and then a read would wait. */
        @Override
        public int available() throws IOException {
            return utf8.available() + in.available() / LONGEST_CHARACTER_BYTES;
        }
    }
}
