package io.millrace.connectors.internal.json;

import static io.millrace.connectors.internal.records.CellSpellings.isLineBreak;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each row of JSON starts and ends, by brackets and line breaks alone. Jackson cannot go on after a fault,
 * so it is given one row at a time. A row is handed on as soon as its last byte has come.
 */
final class JsonFrames {
    final JsonWindow window;
    final JsonEnvelope envelope;

    private final Framing framing;
    private final boolean goesOn;
    private final Predicate<String> isMeasure;
    private @Nullable JsonSurroundings surroundings;
    private boolean amongRows;
    private @Nullable String fault;

    /**
     * How rows lie in the text.
     *
     * @param enveloped whether they are the elements of arrays, and not whole documents
     * @param lineBound whether each document has a line of its own, so that a broken one ends with its line
     * @param rowsPath the dotted keys that lead to the arrays, if the user has named them
     * @param live whether the rest of a document that has no line of its own may be long in coming
     */
    record Framing(
            boolean enveloped, boolean lineBound, @Nullable String rowsPath, boolean live) {}

    /** @param goesOn whether the stream is only the start of the text, so that its end is no fault */
    JsonFrames(InputStream in, Framing framing, boolean goesOn) {
        this(in, framing, goesOn, key -> false, path -> {});
    }

    /**
     * @param isMeasure the keys that tell a row which lies outside the array of rows from a heartbeat
     * @param passedOver hears of an array other than those that the user has named
     */
    JsonFrames(
            InputStream in, Framing framing, boolean goesOn, Predicate<String> isMeasure, Consumer<String> passedOver) {
        envelope = new JsonEnvelope(framing.rowsPath(), passedOver);
        this.isMeasure = isMeasure;
        window = new JsonWindow(in);
        this.framing = framing;
        this.goesOn = goesOn;
    }

    /** Collects the values around each array of rows as it opens. */
    void gatherInto(JsonSurroundings values) {
        surroundings = values;
    }

    /** Why the frame in hand is no JSON value, if its brackets show that. */
    @Nullable
    String fault() {
        return fault;
    }

    /** Moves to the next frame, which is the window's record. */
    boolean next() throws IOException {
        window.dropRecord();
        fault = null;
        for (int next = window.peek(); next >= 0; next = window.peek()) {
            boolean inDocument = envelope.isOpen();
            if (inDocument && framing.lineBound() && isLineBreak(next)) {
                return cutDocument();
            }
            if (inDocument && !amongRows) {
                amongRows = envelope.opensRows(next, window.line());
                if (amongRows && surroundings != null) {
                    surroundings.gather(envelope, window, framing);
                } else if (!amongRows) {
                    pass(next);
                    if (envelope.endedWithoutRows(isMeasure)) {
                        window.beginRecord();
                        return broken("has a price or size, but not in the array that the other rows lie in");
                    }
                }
            } else if (next <= ' ' || next == ',') {
                window.skip();
            } else if (inDocument ? next == ']' : framing.enveloped() && isOpening(next)) {
                amongRows = false;
                pass(next);
            } else if (isOpening(next)) {
                return value(inDocument);
            } else if (other(inDocument)) {
                return !goesOn || window.peek() >= 0;
            }
        }
        if (envelope.isOpen() && !goesOn) {
            if (framing.lineBound()) {
                return cutDocument();
            }
            throw cutShort();
        }
        return false;
    }

    private void pass(int next) throws IOException {
        envelope.accept(next, window.line());
        window.skip();
    }

    private IOException cutShort() {
        return new IOException("the JSON ends on line " + window.line()
                + " with an array still open, so it is cut short or a bracket is missing. Get a whole copy");
    }

    private boolean cutDocument() throws IOException {
        window.beginRecord();
        return broken("is cut short");
    }

    private boolean broken(String why) throws IOException {
        fault = why;
        if (framing.lineBound()) {
            envelope.reset();
            amongRows = false;
        }
        window.endRecord();
        return true;
    }

    private boolean value(boolean inDocument) throws IOException {
        window.beginRecord();
        boolean lineBound = framing.lineBound();
        boolean inString = false;
        boolean escaped = false;
        int depth = 0;
        do {
            int next = window.peek();
            if (next < 0 && goesOn) {
                return false;
            }
            if (next < 0 && inDocument && !lineBound) {
                throw cutShort();
            }
            if (next < 0 || (lineBound && isLineBreak(next))) {
                return broken("is cut short, or has a quote or bracket that is never closed");
            }
            window.skip();
            if (inString) {
                inString = (escaped || next != '"') && !isLineBreak(next);
                escaped = !escaped && next == '\\';
            } else if (next == '"') {
                inString = true;
            } else if (isOpening(next)) {
                depth++;
            } else if (next == '}' || next == ']') {
                depth--;
            }
        } while (depth > 0);
        window.endRecord();
        return true;
    }

    /** Takes text that is no object or array. Returns false if it is a comment. */
    private boolean other(boolean inDocument) throws IOException {
        window.beginRecord();
        int first = window.peek();
        boolean comment = first == '#' || first == '/' || first == '`';
        boolean element = inDocument && !comment;
        int next;
        do {
            window.skip();
            next = window.peek();
        } while (next >= 0 && !isLineBreak(next) && !(element && (next == ',' || next == ']')));
        if (comment) {
            window.dropRecord();
            return false;
        }
        fault = "is no JSON object or array";
        window.endRecord();
        return true;
    }

    private static boolean isOpening(int next) {
        return next == '{' || next == '[';
    }
}
