package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.records.Head;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.Shape;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.internal.tcp.Line;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** How the lines of a port, or the values of a topic, are cut into cells. */
record LineFormat(Shape shape, Naming naming) {
    /** What says which cell is which column. */
    enum Naming {
        HEADER,
        OPTION,
        JSON
    }

    /** Judges some lines as those of a pipe are judged. */
    static LineFormat of(Input input, List<Line> sample, TableHints hints) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (Line line : sample) {
            bytes.write(line.bytes(), line.from(), line.length());
            bytes.write('\n');
        }
        LineFormat format = of(input, bytes.toByteArray(), hints);
        if (format.columns().isEmpty()) {
            throw new LayoutException(
                    "{}",
                    "The first lines sent to " + input.name() + " show no columns. Begin with a header or a row.");
        }
        return format;
    }

    /** The same for lines that each end in a line feed. */
    static LineFormat of(Input input, byte[] lines, TableHints hints) throws IOException {
        Shape shape;
        try {
            shape = Head.read(new ByteArrayInputStream(lines), true, hints).shape();
        } catch (UnusableInputException e) {
            throw new LayoutException("{}", "Cannot read " + input.name() + ": " + e.getMessage() + ".");
        }
        Naming ofCsv = hints.leading().isEmpty() ? Naming.HEADER : Naming.OPTION;
        return new LineFormat(shape, shape.isJson() ? Naming.JSON : ofCsv);
    }

    /** A comment or a line of delimiters says nothing, and one with an open quote would swallow those after it. */
    static boolean canBeJudged(String line) {
        long quotes = line.replace("\\\\", "")
                .replace("\\\"", "")
                .chars()
                .filter(c -> c == '"')
                .count();
        boolean isComment =
                (line.startsWith("#") || line.startsWith("//")) && line.chars().noneMatch(c -> ",;|\t".indexOf(c) >= 0);
        return quotes % 2 == 0 && !isComment && line.chars().anyMatch(Character::isLetterOrDigit);
    }

    List<String> columns() {
        return shape.columns();
    }

    Records read(InputStream lines) {
        return shape.lines(lines);
    }
}
