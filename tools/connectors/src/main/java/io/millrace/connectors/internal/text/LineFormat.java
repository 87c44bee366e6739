package io.millrace.connectors.internal.text;

import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/** How the lines of a port, or the values of a topic, are cut into cells. */
public record LineFormat(TextFormat shape, boolean isJson, FormatHints hints) {

    /** Finds the format of some lines, as it would for a pipe. Each must end in a line feed. */
    public static LineFormat of(byte[] lines, ColumnHints hints) throws IOException {
        TextFormat shape =
                TextHead.read(new ByteArrayInputStream(lines), true, hints).shape();

        return new LineFormat(shape, shape.isJson(), hints);
    }

    /** Whether a line helps to find the format. A comment does not, and one with an open quote would swallow those after it. */
    public static boolean canBeJudged(String line) {
        long quotes = line.replace("\\\\", "")
                .replace("\\\"", "")
                .chars()
                .filter(c -> c == '"')
                .count();
        boolean isComment =
                (line.startsWith("#") || line.startsWith("//")) && line.chars().noneMatch(c -> ",;|\t".indexOf(c) >= 0);
        return quotes % 2 == 0 && !isComment && line.chars().anyMatch(Character::isLetterOrDigit);
    }

    public List<String> columns() {
        return shape.columns();
    }
}
