package io.millrace.connectors.internal.records;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The first bytes of a text, from which its format is found. */
public final class TextSample {
    public final byte[] bytes;
    public final int size;
    public final boolean live;

    /** Whether the text ends here. */
    public final boolean whole;

    /** Whether no more will be read, so that the format must be found from this. */
    public final boolean last;

    public TextSample(byte[] bytes, int size, boolean live, boolean whole, boolean last) {
        this.bytes = bytes;
        this.size = size;
        this.live = live;
        this.whole = whole;
        this.last = last;
    }

    /** The first bytes, as one char each. */
    public String start(int mostBytes) {
        return new String(bytes, 0, Math.min(size, mostBytes), StandardCharsets.ISO_8859_1);
    }

    public InputStream stream() {
        return new ByteArrayInputStream(bytes, 0, size);
    }
}
