package io.millrace.connectors.internal.output;

import io.millrace.extension.Reject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Formats an unreadable piece of input. A line or column that it does not have is null. */
public final class RejectFormatter implements CellFormatter<Reject> {
    @Override
    public List<Heading> headings() {
        return List.of(
                new Heading("input", Heading.Content.TEXT),
                new Heading("line", Heading.Content.NUMBER),
                new Heading("column", Heading.Content.TEXT),
                new Heading("cause", Heading.Content.TEXT),
                new Heading("text", Heading.Content.TEXT));
    }

    @Override
    public void write(Reject reject, CellWriter writer) throws IOException {
        write(0, reject.input(), writer);
        write(1, reject.line() == 0 ? "" : Long.toString(reject.line()), writer);
        write(2, reject.column(), writer);
        write(3, reject.cause(), writer);
        write(4, reject.text(), writer);
        writer.endRow();
    }

    private static void write(int column, String value, CellWriter writer) {
        if (value.isEmpty()) {
            writer.nullCell(column);
        } else {
            byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
            writer.cell(column, utf8, utf8.length);
        }
    }
}
