package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.output.TerminalText;
import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the first line that a file has published and a recovery does not give again. */
final class PublishedLines {
    private static final int SPARE_BYTES = 4096;
    private static final Pattern RULE = Pattern.compile("[- ]*");

    private PublishedLines() {}

    /**
     * Compares the rest of a file, from the start of a line, with the lines that would take its place.
     *
     * @param padded whether it is a table, whose last rows were a draft and may since have got wider columns
     * @throws OutputMismatchException unless the file's lines are the first of those, but for padding
     */
    static void requireAmong(OpenFile file, long offset, byte[] bytes, int from, int to, boolean padded)
            throws IOException {
        List<String> had = lines(file.copyOf(offset, to - from + SPARE_BYTES));
        List<String> given = from == to ? List.of() : lines(Arrays.copyOfRange(bytes, from, to));
        for (int i = 0; i < had.size(); i++) {
            if (i == given.size() || !essence(given.get(i), padded).startsWith(essence(had.get(i), padded))) {
                String instead = i == given.size() ? "no more" : "'" + shown(given.get(i)) + "'";
                String words =
                        "The journal now gives other results than {} has, so the job or the file has changed. The first is after byte {}: the file has '{}', and the job gives {}. The file is left as it is. Resume with the job as it was; or, to replace its results from there on, keep a copy, run 'truncate -s {} {}' and start again.";
                throw new OutputMismatchException(
                        Message.of(words, file.path, offset, shown(had.get(i)), instead, offset, file.path), null);
            }
        }
    }

    /** One character for each byte, so that a line which a kill has cut within a character is still a prefix. */
    private static List<String> lines(byte[] bytes) {
        return List.of(new String(bytes, StandardCharsets.ISO_8859_1).split("(?<=\n)", 0));
    }

    /** A line without what depends on the widths of a table's columns. */
    private static String essence(String line, boolean padded) {
        if (!padded) {
            return line;
        }
        return RULE.matcher(line.stripTrailing()).matches() ? "" : line.replace(" ", "");
    }

    private static String shown(String line) {
        return TerminalText.excerpt(line.getBytes(StandardCharsets.ISO_8859_1));
    }
}
