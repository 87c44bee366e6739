package io.millrace.connectors.internal.json;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plain values in the objects around an array of rows, such as a symbol that holds for all of them. They are named by their dotted
 * keys, without indexes. Those after the array are seen if they follow within the limit of a record's size.
 */
final class JsonSurroundings {
    private final JsonKeys keys;
    private final JsonTokens tokens = new JsonTokens();
    private final JsonCells cells = new JsonCells();

    /** The document without its rows. */
    private final MutableBytes text = new MutableBytes();

    JsonSurroundings(JsonKeys keys) {
        this.keys = keys;
        cells.clear(keys.width());
    }

    List<String> paths() {
        return keys.columns();
    }

    /** Takes the values around the array whose first row comes next in the window. */
    void gather(JsonEnvelope envelope, JsonWindow window, JsonFrames.Framing framing) throws IOException {
        text.keep(0).add(envelope.text()).add(']');
        int open = envelope.depth() - 1;
        if (framing.lineBound() || !framing.live()) {
            open = addRest(envelope, window, framing.lineBound());
        }
        for (; open > 0; open--) {
            text.add(envelope.isArrayAt(open) ? ']' : '}');
        }
        cells.clear(keys.width());
        try {
            JsonParser parser = tokens.of(text.bytes(), 0, text.size());
            parser.nextToken();
            read(parser, keys.root, 1);
        } catch (JsonProcessingException cutShort) {
            // The values before the fault hold, and the frames report a document that is broken.
            tokens.abandon();
        }
    }

    /** Adds what follows the rows, without the elements of arrays, up to the end of the element or document. Returns the depth there. */
    private int addRest(JsonEnvelope envelope, JsonWindow window, boolean lineBound) throws IOException {
        int open = envelope.depth() - 1;
        int skipped = 1;
        int objects = 0;
        boolean inString = false;
        boolean escaped = false;
        for (int ahead = 0; open > 0 && !envelope.isArrayAt(open) && ahead < Records.MAX_RECORD_BYTES; ahead++) {
            int next = window.peek(ahead);
            if (next < 0 || (lineBound && isLineBreak(next))) {
                break;
            }
            if (skipped == 0) {
                text.add(next);
            }
            if (inString) {
                inString = escaped || next != '"';
                escaped = !escaped && next == '\\';
            } else if (next == '"') {
                inString = true;
            } else if (skipped > 0) {
                skipped += next == '[' ? 1 : next == ']' ? -1 : 0;
            } else if (next == '[') {
                text.add(']');
                skipped = 1;
            } else if (next == '{') {
                objects++;
            } else if (next == '}' && objects-- == 0) {
                objects = 0;
                open--;
            }
        }
        return open;
    }

    private void read(JsonParser parser, JsonKeys.@Nullable Key parent, int depth) throws IOException {
        for (JsonToken token = parser.nextToken(); token != null && !token.isStructEnd(); token = parser.nextToken()) {
            JsonKeys.Key key = parent;
            if (token == JsonToken.FIELD_NAME) {
                key = parent == null ? null : keys.child(parent, parser.currentName());
                token = parser.nextToken();
            }
            if (token.isStructStart() && depth > JsonFormat.MAX_DEPTH) {
                parser.skipChildren();
            } else if (token.isStructStart()) {
                read(parser, key, depth + 1);
            } else if (key != null && token != JsonToken.VALUE_NULL && keys.cellOfValue(key) != JsonKeys.NONE) {
                cells.put(key.cell, parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
            }
        }
    }

    /** Puts the values into a row, from a cell on. */
    void copyTo(JsonCells row, int firstCell) {
        for (int cell = 0; cell < keys.width(); cell++) {
            row.put(firstCell + cell, cells.bytes, cells.starts[cell], cells.ends[cell]);
        }
    }

    void close() throws IOException {
        tokens.abandon();
    }
}
