package io.millrace.connectors.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.spelling.ReadOption;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the JSON around rows, byte by byte, and knows where an array of them opens. */
final class JsonEnvelope {
    private static final int MOST_KEY_CHARS = 256;
    private static final int MOST_KEPT_CHARS = 4096;
    static final int MOST_TEXT_BYTES = 64 * 1024;

    private final StringBuilder path = new StringBuilder();
    private final int[] pathLengths = new int[JsonFormat.MAX_DEPTH + 1];
    private final boolean[] isArray = new boolean[JsonFormat.MAX_DEPTH + 1];

    /** The path that the user has named, with a dot before it, or null if the first array of objects or arrays holds the rows. */
    private final @Nullable String chosenPath;

    private final Consumer<String> passedOver;

    /** The depth of an array of objects or arrays within which no rows have been found so far, or 0. */
    private int rowlessDepth;

    /** The document so far, in which each array has only its last element, and one that is closed has none. */
    private final MutableBytes text = new MutableBytes();

    private final int[] textSizes = new int[JsonFormat.MAX_DEPTH + 1];
    private @Nullable String rowsPath;
    private int depth;
    private boolean inString;
    private boolean escaped;
    private boolean inValue;
    private boolean arrayOpened;

    /** The first keys of the document in hand, each ended by a quote. */
    private final StringBuilder keys = new StringBuilder();

    private boolean hasRowsArray;
    private boolean hasPassedOver;

    /** @param passedOver hears the path of an array that could have held rows, where the user has named another */
    JsonEnvelope(@Nullable String chosenPath, Consumer<String> passedOver) {
        this.chosenPath =
                chosenPath == null ? null : "." + new String(chosenPath.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
        this.passedOver = passedOver;
    }

    /** How many objects and arrays are open. */
    int depth() {
        return depth;
    }

    /** Whether what is open at a depth, from 1, is an array. */
    boolean isArrayAt(int level) {
        return isArray[level];
    }

    MutableBytes text() {
        return text;
    }

    /** Whether a document has begun and not ended. */
    boolean isOpen() {
        return depth > 0;
    }

    void reset() {
        depth = 0;
        rowlessDepth = 0;
        path.setLength(0);
        inString = false;
        escaped = false;
        arrayOpened = false;
    }

    /** The dotted keys that lead to the rows: none if the document is their array, or if no row has been met. */
    String rowsPath() {
        return rowsPath == null || rowsPath.isEmpty() ? "" : rowsPath.substring(1);
    }

    /** Whether a document has just ended that lacks the array of rows, and has such a key. */
    boolean endedWithoutRows(Predicate<String> key) {
        return !isOpen()
                && !hasRowsArray
                && Stream.of(keys.toString().split("\"", -1)).anyMatch(key);
    }

    /** Whether this next byte starts the first element of an array of rows. */
    boolean opensRows(int next, long line) throws IOException {
        if (!arrayOpened || next <= ' ') {
            return false;
        }
        if (chosenPath != null) {
            return opensChosenRows(next, chosenPath);
        }
        boolean known = rowsPath != null && rowsPath.contentEquals(path);
        hasRowsArray |= known;
        if (next == ']' || (!known && next != '{' && next != '[')) {
            return false;
        }
        if (rowsPath == null) {
            rowsPath = path.toString();
        } else if (!rowsPath.contentEquals(path)) {
            throw new UnusableInputException(
                    "it has several arrays that could be the rows: {} and, on line {}, {}. Choose one with {}",
                    shown(rowsPath),
                    line,
                    shown(path),
                    ReadOption.ROWS.to("PATH"));
        }
        arrayOpened = false;
        hasRowsArray = true;
        return true;
    }

    /** The last keys of a path are enough, so that the keys above them may be data, such as symbols. */
    private boolean opensChosenRows(int next, String chosen) {
        int start = path.length() - chosen.length();
        boolean isChosen = start >= 0 && path.indexOf(chosen, start) == start;
        boolean holdsRows = next == '{' || next == '[';
        hasRowsArray |= isChosen || holdsRows;
        if (!isChosen || next == ']') {
            rowlessDepth = isChosen ? 0 : holdsRows && rowlessDepth == 0 ? depth : rowlessDepth;
            return false;
        }
        rowsPath = rowsPath == null ? path.toString() : rowsPath;
        rowlessDepth = 0;
        arrayOpened = false;
        return true;
    }

    private static String shown(CharSequence path) {
        return path.isEmpty()
                ? "the outermost"
                : "'" + path.toString().substring(1).replaceAll("[^ -~]", "?") + "'";
    }

    /** Takes a byte that is no part of a row. */
    void accept(int next, long line) throws IOException {
        keep(next);
        if (inString) {
            inString = escaped || next != '"';
            escaped = !escaped && next == '\\';
            if (inString && !inValue && path.length() - pathLengths[depth] < MOST_KEY_CHARS) {
                path.append((char) next);
            }
            if (!inValue && keys.length() < MOST_KEPT_CHARS) {
                keys.append((char) next);
            }
            return;
        }
        arrayOpened = next == '[' || (arrayOpened && next <= ' ');
        switch (next) {
            case '"' -> {
                inString = true;
                if (!inValue) {
                    path.setLength(pathLengths[depth]);
                    path.append('.');
                }
            }
            case '{', '[' -> {
                if (depth == JsonFormat.MAX_DEPTH) {
                    throw new IOException("line " + line + " " + JsonFormat.TOO_DEEP);
                }
                if (depth == 0) {
                    keys.setLength(0);
                    hasRowsArray = false;
                }
                pathLengths[++depth] = path.length();
                inValue = next == '[';
                isArray[depth] = inValue;
                textSizes[depth] = text.size();
            }
            case '}', ']' -> close();
            case ':' -> inValue = true;
            case ',' -> inValue = isArray[depth];
            default -> {}
        }
    }

    private void close() {
        path.setLength(pathLengths[depth]);
        if (depth-- == rowlessDepth) {
            rowlessDepth = 0;
            if (!hasPassedOver) {
                hasPassedOver = true;
                passedOver.accept(path.isEmpty() ? "" : path.substring(1));
            }
        }
    }

    private void keep(int next) {
        boolean endsElement = !inString && isArray[depth] && (next == ',' || next == ']');
        text.keep(depth == 0 ? 0 : endsElement ? textSizes[depth] : MOST_TEXT_BYTES);
        if (!endsElement || next == ']') {
            text.add(next);
        }
    }
}
