package io.millrace.connectors.internal.json;

import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the rows lie in one JSON input, and their columns.
 *
 * @param ofArrays whether each row is an array, whose leading elements the columns name; else they are dotted keys
 * @param own the columns of a row itself
 * @param beside the columns after those, by their paths in the JSON around the rows
 */
record JsonFormat(
        JsonFrames.Framing framing, boolean ofArrays, List<String> own, Map<String, String> beside, FormatHints hints)
        implements TextFormat {
    /** How deep objects and arrays can lie, within a row or around the rows. */
    static final int MAX_DEPTH = 64;

    static final String TOO_DEEP =
            "has JSON nested deeper than the limit of " + MAX_DEPTH + " levels. Flatten it, or take it out";

    @Override
    public List<String> columns() {
        return beside.isEmpty()
                ? own
                : Stream.concat(own.stream(), beside.values().stream()).toList();
    }

    @Override
    public Records rows(InputStream text) {
        JsonFrames frames = new JsonFrames(
                text,
                framing,
                false,
                hints::isMeasure,
                path -> hints.note(
                        Message.of("arrays that {} does not name are passed over, such as", ReadOption.ROWS), path));
        return framing.lineBound() && !framing.enveloped()
                ? new JsonLines(frames, this)
                : new JsonRecords(frames, this, new JsonKeys(own, false));
    }

    @Override
    public boolean isJson() {
        return true;
    }

    @Override
    public Records lines(InputStream text) {
        return new JsonFormat(
                        new JsonFrames.Framing(framing.enveloped(), true, framing.rowsPath(), true),
                        ofArrays,
                        own,
                        beside,
                        hints)
                .rows(text);
    }

    @Override
    public Records rowsAtHand(byte[] text, int size) {
        JsonFrames frames = new JsonFrames(new ByteArrayInputStream(text, 0, size), framing, true);
        return new JsonRecords(frames, this, new JsonKeys(own, false));
    }

    @Override
    public Optional<TextFormat> following(TextFormat first) {
        return first instanceof JsonFormat json && json.ofArrays == ofArrays && !Collections.disjoint(own, json.own)
                ? Optional.of(new JsonFormat(framing, ofArrays, json.own, json.beside, hints))
                : Optional.empty();
    }
}
