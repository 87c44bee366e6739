package io.millrace.connectors.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Feeds one parser row after row, since making a parser for each would allocate. */
final class JsonTokens extends InputStream {
    private static final int MOST_KEY_BYTES = 1024;

    /** A parser remembers every key, so it is replaced after this much. */
    private static final int PARSER_LIFE_BYTES = 8 << 20;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(MOST_KEY_BYTES)
                    .build())
            .build();

    private @Nullable JsonParser parser;
    private long fedBytes;
    private byte[] bytes = {};
    private int position;
    private int end;

    /** A parser that stands before a value. It must be read to the value's end, or else {@link #abandon}ed. */
    JsonParser of(byte[] text, int offset, int length) throws IOException {
        bytes = text;
        position = offset;
        end = offset + length;
        fedBytes += length;
        if (parser == null || fedBytes > PARSER_LIFE_BYTES) {
            abandon();
            parser = FACTORY.createParser(this);
        }
        return parser;
    }

    void abandon() throws IOException {
        if (parser != null) {
            parser.close();
        }
        parser = null;
        fedBytes = 0;
    }

    @Override
    public int read() {
        return position < end ? Byte.toUnsignedInt(bytes[position++]) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (position == end) {
            return -1;
        }
        int count = Math.min(length, end - position);
        System.arraycopy(bytes, position, into, offset, count);
        position += count;
        return count;
    }
}
