package io.millrace.connectors.internal.csv;

import io.millrace.connectors.internal.output.CellFormatter;
import io.millrace.connectors.internal.output.Heading;
import io.millrace.connectors.internal.output.TextEncoder;
import io.millrace.connectors.output.OutputBuffer;
import java.nio.charset.StandardCharsets;

/** RFC 4180 with line feeds. Null is an empty cell, and empty text is a pair of quotes. */
public final class CsvEncoder<T> extends TextEncoder<T> {
    public CsvEncoder(CellFormatter<T> cells, OutputBuffer lines) {
        super(cells, lines);
    }

    @Override
    public void begin() {
        for (int i = 0; i < headings.size(); i++) {
            byte[] name = headings.get(i).name().getBytes(StandardCharsets.UTF_8);
            separate(i);
            addText(name, name.length);
        }
        endRow();
    }

    @Override
    public void cell(int column, byte[] utf8, int length) {
        separate(column);
        if (contents[column] == Heading.Content.TEXT) {
            addText(utf8, length);
        } else {
            lines.write(utf8, 0, length);
        }
    }

    @Override
    public void nullCell(int column) {
        separate(column);
    }

    @Override
    public void endRow() {
        lines.write('\n');
    }

    private void separate(int column) {
        if (column > 0) {
            lines.write(',');
        }
    }

    private void addText(byte[] utf8, int length) {
        boolean quoted = needsQuotes(utf8, length);
        if (quoted) {
            lines.write('"');
        }
        if (FormulaGuard.wouldRun(utf8, length)) {
            lines.write('\'');
        }
        if (!quoted) {
            lines.write(utf8, 0, length);
            return;
        }
        for (int i = 0; i < length; i++) {
            if (utf8[i] == '"') {
                lines.write('"');
            }
            lines.write(utf8[i]);
        }
        lines.write('"');
    }

    /** Spreadsheets in some countries also split at semicolons and tabs, and many readers trim bare cells. */
    private static boolean needsQuotes(byte[] utf8, int length) {
        for (int i = 0; i < length; i++) {
            byte b = utf8[i];
            if (b == ',' || b == '"' || b == '\n' || b == '\r' || b == ';' || b == '\t') {
                return true;
            }
        }
        return length == 0 || utf8[0] == ' ' || utf8[length - 1] == ' ';
    }
}
