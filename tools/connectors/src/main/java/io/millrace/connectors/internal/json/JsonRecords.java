package io.millrace.connectors.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.window.WindowRecords;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of JSON. A number's cell is its text, so nothing is rounded; that of null or a missing key is empty. */
class JsonRecords extends WindowRecords {
    /** Stands for an object or array where a column has plain values. With its NUL, no type takes it. */
    private static final char[] NO_PLAIN_VALUE = {'{', 0, '}'};

    private final JsonFrames frames;
    private final JsonFormat format;
    private final JsonKeys keys;
    private final JsonSurroundings surroundings;
    private final JsonTokens tokens = new JsonTokens();
    private final JsonCells row = new JsonCells();
    private @Nullable String fault;

    JsonRecords(JsonFrames frames, JsonFormat format, JsonKeys keys) {
        super(frames.window);
        this.frames = frames;
        this.format = format;
        this.keys = keys;
        surroundings =
                new JsonSurroundings(new JsonKeys(List.copyOf(format.beside().keySet()), false));
        if (!format.beside().isEmpty()) {
            frames.gatherInto(surroundings);
        }
    }

    @Override
    public boolean next() throws IOException {
        if (!frames.next()) {
            return false;
        }
        row.clear(cells());
        surroundings.copyTo(row, ownCells());
        fault = frames.fault();
        if (fault == null) {

            try {
                read(tokens.of(window.bytes(), window.recordStart(), window.recordLength()));
            } catch (JsonProcessingException e) {
                fault = "is no valid JSON ("
                        + e.getOriginalMessage()
                                .replaceAll("(?s)(: |\\s\\((?!code|')).*", "")
                                .replaceAll("\\p{Cc}", "?")
                        + ")";
                tokens.abandon();
            }
        }
        return true;
    }

    private void read(JsonParser parser) throws IOException {
        boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
        if (isArray != format.ofArrays()) {
            fault = isArray ? "is an array among objects" : "is an object among arrays";
            parser.skipChildren();
        } else if (isArray) {
            readElements(parser);
        } else {
            readWithin(parser, keys.root, 1);
        }
    }

    private void readElements(JsonParser parser) throws IOException {
        int count = 0;
        for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
            if (count < ownCells()) {
                put(parser, count, "");
            }
            if (parser.currentToken().isStructStart()) {
                readWithin(parser, null, 2);
            }
        }
        if (count < ownCells()) {
            fault = format.hints()
                    .spell(Message.of("has {} values, and {} names {}", count, ReadOption.COLUMNS, ownCells()));
        }
    }

    /** Reads to the end of the object or array that the parser has just opened. */
    private void readWithin(JsonParser parser, JsonKeys.@Nullable Key parent, int depth) throws IOException {
        if (depth > JsonFormat.MAX_DEPTH) {
            throw new IOException("the record that starts on line " + line() + " " + JsonFormat.TOO_DEEP);
        }
        for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
            JsonKeys.Key key;
            if (parser.currentToken() == JsonToken.FIELD_NAME) {
                key = parent == null ? null : keys.child(parent, parser.currentName());
                parser.nextToken();
            } else {
                key = parent == null ? null : keys.element(parent, index);
                if (parent != null && index == JsonKeys.MOST_ELEMENTS && !parent.wasLong) {
                    parent.wasLong = true;
                    noteLongArray(parent.path);
                }
            }
            boolean nested = parser.currentToken().isStructStart();
            if (key != null) {
                int cell = nested ? key.cell : keys.cellOfValue(key);
                if (cell != JsonKeys.NONE) {
                    put(parser, cell, key.path);
                } else if (!nested && parser.currentToken() != JsonToken.VALUE_NULL) {
                    meetLate(key);
                }
            }
            if (nested) {
                readWithin(parser, key, depth + 1);
            }
        }
    }

    void noteLongArray(String path) {
        format.hints().longArray(path);
    }

    private void put(JsonParser parser, int cell, String name) throws IOException {
        boolean first;
        if (parser.currentToken().isStructStart()) {
            first = row.put(cell, NO_PLAIN_VALUE, 0, NO_PLAIN_VALUE.length);
        } else if (parser.currentToken() == JsonToken.VALUE_NULL) {
            first = row.put(cell, NO_PLAIN_VALUE, 0, 0);
        } else {
            first = row.put(cell, parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
        }
        if (!first) {
            fault = "has the key " + Excerpt.whole(name) + " twice";
        }
    }

    /** A size that the first rows lacked must not be read as null in silence. */
    void meetLate(JsonKeys.Key key) {
        if (!key.judged) {
            key.judged = true;
            key.fault = format.hints()
                    .optionForLate(key.path, format.columns())
                    .map(option -> Message.of(
                            "has the key {}, which the first rows lacked. {} would take it",
                            Excerpt.whole(key.path),
                            option))
                    .map(format.hints()::spell)
                    .orElse(null);
        }
        fault = key.fault == null ? fault : key.fault;
    }

    @Override
    public byte[] bytes() {
        return row.bytes;
    }

    @Override
    public int cells() {
        return ownCells() + format.beside().size();
    }

    private int ownCells() {
        return format.ofArrays() ? format.own().size() : keys.width();
    }

    @Override
    public int start(int cell) {
        return row.starts[cell];
    }

    @Override
    public int end(int cell) {
        return row.ends[cell];
    }

    @Override
    public @Nullable String fault() {
        return fault;
    }

    @Override
    public boolean isCutShort() {
        return frames.fault() != null && window.hasEnded();
    }

    @Override
    public void close() throws IOException {
        tokens.abandon();
        surroundings.close();
        super.close();
    }
}
