package io.millrace.connectors.internal.chronicle.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import java.util.Arrays;

/** The values of one document, spelled as the cells of a record. Each is added to {@link #text}, and then given its cell. */
final class CellTexts {
    /** From here on, {@code Double.toString} may give more digits than a double has on Java 17. */
    private static final double LARGE = 1e15;

    final MutableBytes text = new MutableBytes();

    private final int[] starts;
    private final int[] ends;
    private final boolean[] texts;
    private final StringBuilder digits = new StringBuilder();
    private int valueStart;
    private boolean isText;

    CellTexts(int cells) {
        starts = new int[cells];
        ends = new int[cells];
        texts = new boolean[cells];
    }

    /** Makes all cells null. */
    void clear() {
        text.keep(0);
        valueStart = 0;
        Arrays.fill(starts, 0);
        Arrays.fill(ends, 0);
        Arrays.fill(texts, false);
        isText = false;
    }

    /** Gives a cell what has been added since the last call. With {@link Records#NO_CELL}, drops it. */
    void assign(int cell) {
        if (cell == Records.NO_CELL) {
            text.keep(valueStart);
        } else {
            starts[cell] = valueStart;
            ends[cell] = text.size();
            texts[cell] = isText;
            valueStart = text.size();
        }
        isText = false;
    }

    /** Makes the value that is being added a text, which is not null even if it is empty. */
    void markText() {
        isText = true;
    }

    boolean isEmptyText(int cell) {
        return texts[cell] && starts[cell] == ends[cell];
    }

    /** What has been added since the last {@link #assign}. Allocates. */
    String value() {
        return new String(text.bytes(), valueStart, text.size() - valueStart, UTF_8);
    }

    int count() {
        return starts.length;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
    }

    void addLong(long value) {
        digits.setLength(0);
        addText(digits.append(value));
    }

    void addDouble(double value) {
        digits.setLength(0);
        addText(Math.abs(value) < LARGE ? digits.append(value) : NumberOutput.toString(value, true));
    }

    void addText(CharSequence characters) {
        for (int at = 0; at < characters.length(); ) {
            int character = Character.codePointAt(characters, at);
            addCharacter(character);
            at += Character.charCount(character);
        }
    }

    void addCharacter(int character) {
        if (character < 0x80) {
            text.add(character);
            return;
        }
        int following = character < 0x800 ? 1 : character < 0x1_0000 ? 2 : 3;
        text.add((0xFF80 >> following) | (character >> (6 * following)));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            text.add(0x80 | (character >> shift & 0x3F));
        }
    }
}
