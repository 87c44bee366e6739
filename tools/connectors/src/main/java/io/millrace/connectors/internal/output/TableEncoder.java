package io.millrace.connectors.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.output.OutputBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Aligned columns, with numbers lined up at the point. Rows are held until a flush or until there are a thousand, so
 * that the widths suit them; a column may widen later, and never narrows.
 */
public final class TableEncoder<T> extends TextEncoder<T> {
    private static final int MAX_HELD_ROWS = 1000;
    private static final String GAP = "  ";

    private final List<String[]> held = new ArrayList<>();

    /** Of text, the whole width; of a number, the width before the point. */
    private final int[] wholeWidths;

    private final int[] fractionWidths;
    private String[] row;
    private boolean headed;

    public TableEncoder(CellFormatter<T> cells, OutputBuffer lines) {
        super(cells, lines);
        wholeWidths = new int[headings.size()];
        fractionWidths = new int[headings.size()];
        row = new String[headings.size()];
    }

    @Override
    public void cell(int column, byte[] utf8, int length) {
        String text = TerminalText.harmless(new String(utf8, 0, length, UTF_8));
        int fraction = fractionWidth(column, text);
        wholeWidths[column] = Math.max(wholeWidths[column], TerminalText.width(text) - fraction);
        fractionWidths[column] = Math.max(fractionWidths[column], fraction);
        row[column] = text;
    }

    @Override
    public void nullCell(int column) {
        row[column] = "";
    }

    @Override
    public void endRow() {
        held.add(row);
        row = new String[row.length];
        if (held.size() == MAX_HELD_ROWS) {
            flush();
        }
    }

    @Override
    public void flush() {
        draft();
        headed = true;
        held.clear();
    }

    @Override
    public void draft() {
        if (!headed) {
            addLine(column -> align(column, name(column)));
            addLine(column -> "-".repeat(width(column)));
        }
        for (String[] cells : held) {
            addLine(column -> {
                int padding = fractionWidths[column] - fractionWidth(column, cells[column]);
                return align(column, cells[column] + " ".repeat(padding));
            });
        }
    }

    /**
     * Lines of UTF-8 with tabs between their cells, which hold no control characters: whether the header is out, the
     * two lists of widths, and the rows that are held.
     */
    @Override
    public ByteBuffer state() {
        StringJoiner state = new StringJoiner("\n");
        state.add(Boolean.toString(headed)).add(spell(wholeWidths)).add(spell(fractionWidths));
        held.forEach(cells -> state.add(String.join("\t", cells)));
        return UTF_8.encode(state.toString());
    }

    private static String spell(int[] widths) {
        return Arrays.stream(widths).mapToObj(Integer::toString).collect(Collectors.joining("\t"));
    }

    @Override
    public void resume(ByteBuffer state) {
        String[] saved = UTF_8.decode(state).toString().split("\n", -1);
        Iterator<String[]> fields =
                Arrays.stream(saved).map(line -> line.split("\t", -1)).iterator();
        headed = Boolean.parseBoolean(fields.next()[0]);
        for (int[] widths : List.of(wholeWidths, fractionWidths)) {
            String[] spelled = fields.next();
            Arrays.setAll(widths, column -> Integer.parseInt(spelled[column]));
        }
        fields.forEachRemaining(held::add);
    }

    private void addLine(IntFunction<String> cells) {
        String line = IntStream.range(0, headings.size()).mapToObj(cells).collect(Collectors.joining(GAP));
        lines.write(line.stripTrailing().getBytes(UTF_8));
        lines.write('\n');
    }

    private String align(int column, String text) {
        String padding = " ".repeat(width(column) - TerminalText.width(text));
        return isNumber(column) ? padding + text : text + padding;
    }

    private String name(int column) {
        return TerminalText.harmless(headings.get(column).name());
    }

    private int width(int column) {
        return Math.max(TerminalText.width(name(column)), wholeWidths[column] + fractionWidths[column]);
    }

    private int fractionWidth(int column, String text) {
        int point = isNumber(column) ? text.indexOf('.') : -1;
        return point < 0 ? 0 : text.length() - point;
    }

    private boolean isNumber(int column) {
        return contents[column] == Heading.Content.NUMBER;
    }
}
