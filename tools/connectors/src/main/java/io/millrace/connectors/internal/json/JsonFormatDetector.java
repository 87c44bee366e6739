package io.millrace.connectors.internal.json;

import io.millrace.connectors.internal.json.JsonFrames.Framing;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.records.TextSample;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.spelling.ReadOption;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds how rows lie in JSON, and which keys they have. */
public final class JsonFormatDetector {
    private static final int JUDGED_BYTES = 16 * 1024;
    private static final int MOST_BESIDE = 64;

    /** A pipe may start in the middle of a line, so fewer broken lines than this do not refuse it. */
    private static final int LEAST_BROKEN = 5;

    private static final Pattern OPENING = Pattern.compile("\\{\\s*+([\"}]|\\z)|\\[\\s*+([-\\[{\"\\d\\]]|\\z)");
    private static final Pattern LINE = Pattern.compile("\\S[^\\r\\n]*+");
    private static final Pattern COMMENT = Pattern.compile("#|//|```");
    private static final Pattern IN_ARRAY = Pattern.compile("\\.\\d\\.");
    private static final Pattern ARRAY_OF_ROWS = Pattern.compile("\\[\\s*+[\\[{\\]]");

    private final TextSample sample;
    private final FormatHints hints;
    private final String text;

    private JsonFormatDetector(TextSample sample, int start, FormatHints hints) {
        this.sample = sample;
        this.hints = hints;
        text = sample.start(sample.size).substring(start);
    }

    /** Where the JSON starts, if it is JSON. Comments may come first, and one line of anything before JSON Lines. */
    public static OptionalInt start(TextSample sample) {
        String text = sample.start(JUDGED_BYTES);
        Matcher line = LINE.matcher(text);
        int others = 0;
        while (others < 2 && line.find()) {
            if (others == 0
                    ? OPENING.matcher(text).region(line.start(), text.length()).lookingAt()
                    : text.startsWith("{\"", line.start())) {
                return OptionalInt.of(line.start());
            }
            others += COMMENT.matcher(line.group()).lookingAt() ? 0 : 1;
        }
        return OptionalInt.empty();
    }

    /** The format, or none if more of the text is needed. */
    public static Optional<TextFormat> find(TextSample sample, int start, FormatHints hints) throws IOException {
        return new JsonFormatDetector(sample, start, hints).find();
    }

    private Optional<TextFormat> find() throws IOException {
        int end = endOfFirstDocument();
        boolean lineBound = isLineBound(end);
        Optional<String> path = hints.rowsPath().filter(keys -> !keys.isEmpty());
        if (path.isPresent()) {
            Framing chosen = new Framing(true, lineBound, path.get(), sample.live);
            if (firstRow(chosen) != 0) {
                return format(chosen);
            }
            if (!hints.isRowsPathOptional()) {
                return withoutRows(path.get());
            }
        }
        Framing enveloped = new Framing(true, lineBound, null, sample.live);
        if (ARRAY_OF_ROWS.matcher(text).lookingAt()) {
            return format(enveloped);
        }
        Framing bare = new Framing(false, lineBound, null, sample.live);
        return format(text.startsWith("{") && isWrapper(end, bare, enveloped) ? enveloped : bare);
    }

    /** Returns none, since the rows may yet come, or throws if no more will be read. */
    private Optional<TextFormat> withoutRows(String path) throws IOException {
        if (sample.last) {
            throw new UnusableInputException(
                    "it has no array of rows at '{}'. Give {} the keys that lead to one, as in {}",
                    path,
                    ReadOption.ROWS,
                    ReadOption.ROWS.to("data.trades"));
        }
        return Optional.empty();
    }

    /** Just after the bracket that closes the first document, or -1 if it is not at hand. */
    private int endOfFirstDocument() {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        JsonFrames frames =
                new JsonFrames(new ByteArrayInputStream(bytes), new Framing(false, false, null, sample.live), true);
        try {
            return frames.next() ? frames.window.recordLength() : -1;
        } catch (IOException longerThanAnyRow) {
            return -1;
        }
    }

    private boolean isLineBound(int end) {
        Matcher line = LINE.matcher(text);
        if (!line.find() || (end >= 0 && end <= line.end())) {
            return true;
        }
        // The first line is broken if the next one is a document too, where a printed one would be indented.
        char opening = text.charAt(0);
        boolean opensArray = line.group().stripTrailing().endsWith("[")
                || ARRAY_OF_ROWS.matcher(line.group()).find();
        return !opensArray
                && line.find()
                && text.charAt(line.start()) == opening
                && text.charAt(line.start() - 1) < ' ';
    }

    /** Whether the first object wraps an array of rows. It does not if it has a price of its own, and so is itself a row. */
    private boolean isWrapper(int end, Framing bare, Framing enveloped) throws IOException {
        String first = end < 0 ? text : text.substring(0, end);
        if (!ARRAY_OF_ROWS.matcher(first).find() || (end < 0 && bare.lineBound())) {
            // A recorded feed starts with the answer to its subscription, or in the middle of a line.
            return bare.lineBound()
                    && ARRAY_OF_ROWS.matcher(text).find()
                    && !hasKey(bare, this::isOwnMeasure)
                    && hasKey(enveloped, hints::isMeasure);
        }
        if (end < 0) {
            // On a pipe this may yet be a row, whose own price would have come by now, or else comes with its end.
            return !sample.live || sample.last || !hasMeasureBeforeArray();
        }
        boolean alone = !sample.live && text.substring(end).isBlank();
        if (hasKey(bare, this::isOwnMeasure)) {
            // By naming the columns, the user has said that the rows are arrays.
            return (!hints.leading().isEmpty() && firstRow(enveloped) == '[')
                    || (alone && hasKey(enveloped, hints::isMeasure));
        }
        return true;
    }

    private boolean hasKey(Framing framing, Predicate<String> test) throws IOException {
        return new Keys(framing, false).columns.stream().anyMatch(test);
    }

    /** A price within an element is that element's, but a level of a book that the user names is the object's. */
    private boolean isOwnMeasure(String path) {
        boolean ofElement = IN_ARRAY.matcher(path).find() && hints.isMeasure(path.substring(path.lastIndexOf('.') + 1));
        return !ofElement && hints.isMeasure(path);
    }

    private boolean hasMeasureBeforeArray() {
        Matcher array = ARRAY_OF_ROWS.matcher(text);
        String before = array.find() ? text.substring(0, array.start()) : text;
        return Arrays.stream(before.split("\"", -1)).anyMatch(hints::isMeasure);
    }

    private Optional<TextFormat> format(Framing framing) throws IOException {
        boolean ofArrays = firstRow(framing) == '[';
        if (ofArrays && hints.leading().isEmpty()) {
            throw new UnusableInputException(
                    "its rows are JSON arrays, whose values have no names. Name the leading ones, as in {}",
                    ReadOption.COLUMNS.to("time,price,size"));
        }
        Keys keys = new Keys(framing, ofArrays);
        if (keys.readable == 0 && !sample.last && keys.broken < LEAST_BROKEN) {
            return Optional.empty();
        }
        if (keys.readable == 0 && keys.broken > 0) {
            throw new UnusableInputException("it starts like JSON, but {}. Mend it, or give it as CSV", keys.fault);
        }
        if (keys.columns.size() > TextFormat.MAX_COLUMNS) {
            throw new UnusableInputException("it has more keys than the limit of " + TextFormat.MAX_COLUMNS
                    + " columns. Take out those that are not needed");
        }
        if (!keys.path.isEmpty()) {
            hints.note("all is passed over but the rows in", keys.path);
        }
        List<String> columns = new ArrayList<>(keys.columns);
        Map<String, String> beside = new LinkedHashMap<>();
        keys.beside.stream()
                .limit(MOST_BESIDE)
                .forEach(path -> hints.columnBeside(path, keys.columns).ifPresent(column -> beside.put(path, column)));
        if (!ofArrays && !sample.whole) {
            for (String chosen : hints.chosenBeyond(
                    Stream.concat(columns.stream(), beside.values().stream()).toList())) {
                hints.note("its first rows have no key '" + chosen + "', which is looked for in the later ones", "");
                columns.add(chosen);
            }
        }
        return Optional.of(new JsonFormat(framing, ofArrays, List.copyOf(columns), beside, hints));
    }

    /** The bracket that the first row starts with, or 0 if there is no row at hand. */
    private int firstRow(Framing framing) throws IOException {
        JsonFrames frames = new JsonFrames(sample.stream(), framing, !sample.whole);
        while (frames.next()) {
            if (frames.fault() == null) {
                return frames.window.bytes()[frames.window.recordStart()];
            }
        }
        return 0;
    }

    /** What the rows at hand show, if they are taken to lie in some way. */
    private final class Keys {
        final List<String> columns;
        final List<String> beside;
        final String path;
        int readable;
        int broken;
        String fault = "";

        Keys(Framing framing, boolean ofArrays) throws IOException {
            JsonKeys keys = new JsonKeys(List.of(), true);
            JsonFrames frames = new JsonFrames(sample.stream(), framing, !sample.whole);
            JsonFormat format =
                    new JsonFormat(framing, ofArrays, ofArrays ? hints.leading() : List.of(), Map.of(), hints);
            JsonSurroundings surroundings = new JsonSurroundings(new JsonKeys(List.of(), true));
            frames.gatherInto(surroundings);
            try (Records rows = new JsonRecords(frames, format, keys)) {
                while (rows.next()) {
                    if (rows.fault() == null) {
                        readable++;
                    } else if (broken++ == 0) {
                        fault = "the row on line " + rows.line() + " " + rows.fault();
                    }
                }
            }
            columns = ofArrays ? hints.leading() : keys.columns();
            beside = surroundings.paths();
            surroundings.close();
            path = frames.envelope.rowsPath();
        }
    }
}
