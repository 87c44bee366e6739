package io.millrace.connectors.internal.json;

import io.millrace.connectors.internal.output.CellFormatter;
import io.millrace.connectors.internal.output.TextEncoder;
import io.millrace.connectors.output.OutputBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** One object on each line. Numbers keep all their digits; times, and floats that JSON lacks, are strings. */
public final class JsonLinesEncoder<T> extends TextEncoder<T> {
    private static final byte DELETE = 0x7F;
    private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] UNICODE_ESCAPE = {'\\', 'u'};

    /** What precedes each value: a brace or comma, the name and a colon. */
    private final byte[][] prefixes;

    public JsonLinesEncoder(CellFormatter<T> cells, OutputBuffer lines) {
        super(cells, lines);
        prefixes = new byte[headings.size()][];
        OutputBuffer prefix = new OutputBuffer();
        for (int i = 0; i < prefixes.length; i++) {
            byte[] name = headings.get(i).name().getBytes(StandardCharsets.UTF_8);
            prefix.clear();
            prefix.write(i == 0 ? '{' : ',');
            addString(name, name.length, prefix);
            prefix.write(':');
            prefixes[i] = Arrays.copyOf(prefix.array(), prefix.length());
        }
    }

    @Override
    public void cell(int column, byte[] utf8, int length) {
        lines.write(prefixes[column]);
        boolean bare = switch (contents[column]) {
            case TEXT, TIME -> false;
            case NUMBER -> Character.isDigit(utf8[length - 1]);
            case BOOL -> true;
        };
        if (bare) {
            lines.write(utf8, 0, length);
        } else {
            addString(utf8, length, lines);
        }
    }

    @Override
    public void nullCell(int column) {
        lines.write(prefixes[column]);
        lines.write(NULL);
    }

    @Override
    public void endRow() {
        lines.write('}');
        lines.write('\n');
    }

    private static void addString(byte[] utf8, int length, OutputBuffer into) {
        into.write('"');
        for (int i = 0; i < length; i++) {
            byte b = utf8[i];
            if (b == '"' || b == '\\') {
                into.write('\\');
                into.write(b);
            } else if ((b >= 0 && b < ' ') || b == DELETE) {
                addEscape(b, into);
            } else if (b == (byte) 0xC2 && i + 1 < length && utf8[i + 1] < (byte) 0xA0) {
                addEscape(Byte.toUnsignedInt(utf8[++i]), into);
            } else if (b == (byte) 0xE2 && i + 2 < length && isSeparator(utf8[i + 1], utf8[i + 2])) {
                i += 2;
                addEscape(0x2000 | (utf8[i] & 0x3F), into);
            } else {
                into.write(b);
            }
        }
        into.write('"');
    }

    /** The last bytes of U+2028 and U+2029. */
    private static boolean isSeparator(byte second, byte third) {
        return second == (byte) 0x80 && (third == (byte) 0xA8 || third == (byte) 0xA9);
    }

    /** JSON needs only the controls below a space escaped, but terminals act on the rest, and readers split at some. */
    private static void addEscape(int character, OutputBuffer into) {
        into.write(UNICODE_ESCAPE);
        for (int shift = 12; shift >= 0; shift -= 4) {
            into.write(Character.forDigit((character >> shift) & 0xF, 16));
        }
    }
}
