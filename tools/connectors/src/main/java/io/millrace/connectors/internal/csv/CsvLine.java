package io.millrace.connectors.internal.csv;

import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A CSV record as strings, to tell whether it is a title, a header, a comment or a trailer. It is never made for an ordinary
 * row.
 */
record CsvLine(List<String> cells, int width, String text) {
    private static final Pattern NUMBER = Pattern.compile("[-+(]?\\p{Sc}?\\.?\\d");
    private static final Pattern RULE = Pattern.compile("[-=_*+|,;:\\s]*[-=_*]{3}[-=_*+|,;:\\s]*+|\\x1A|```\\w*");
    private static final Pattern TIME = Pattern.compile("\\d:\\d\\d|\\d{6}(?![.,\\d])|\\d{9}|\\d[-/.]\\w{1,3}[-/.]\\d");
    private static final Pattern CLOSING =
            Pattern.compile("(?i)((grand |sub-?)?totals?|sum|summe|gesamt|count|end|eof|trailer|trl):?");
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub-?)?totals?:?");
    private static final Pattern COUNT = Pattern.compile("(?i)\\(?\\d+ (row|record|trade|line)(s|\\(s\\))?\\b.*");
    private static final Pattern STATEMENT = Pattern.compile("(?i)[\\p{L} ]++: .*|(end of|generated|exported|downloaded"
            + "|created|copyright|disclaimer|data (provided|source))\\b.*|\u00A9.*|eof");
    private static final int MOST_REMARK_CHARS = 4096;
    private static final int MOST_RULE_CHARS = 1024;

    static CsvLine of(Records record) {
        List<String> cells = new ArrayList<>();
        for (int cell = 0; cell < Math.min(record.cells(), TextFormat.MAX_COLUMNS); cell++) {
            cells.add(record.start(cell) == record.end(cell) ? "" : record.cell(cell));
        }
        // Files that were joined keep their byte order marks, which hide a quote from the cutting.
        if (cells.get(0).startsWith("\uFEFF")) {
            cells.set(0, cells.get(0).substring(1).replace("\"", "").strip());
        }
        return new CsvLine(cells, record.cells(), record.text());
    }

    private static boolean isNumber(String cell) {
        return NUMBER.matcher(cell).lookingAt();
    }

    /** How many cells start as numbers and times do. */
    long numbers() {
        return cells.stream().filter(CsvLine::isNumber).count();
    }

    boolean startsWithNumber() {
        return isNumber(cells.get(0));
    }

    long filled() {
        return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** The cells up to the last that is not empty. */
    List<String> trimmed() {
        int end = cells.size();
        while (end > 0 && cells.get(end - 1).isEmpty()) {
            end--;
        }
        return cells.subList(0, end);
    }

    /** A symbol such as #AAPL and a spreadsheet's #N/A are followed by numbers, and start no comment. */
    boolean isComment() {
        String first = cells.get(0);
        return first.startsWith("//") || first.startsWith("# ") || (first.startsWith("#") && numbers() == 0);
    }

    /** Whether it is only a ruled line, such as the dashes under a header. */
    boolean isRule() {
        return filled() == 0
                || (text.length() <= MOST_RULE_CHARS && RULE.matcher(text).matches());
    }

    /**
     * Whether it is words about the rows, such as a total. The start of a row that was cut short never is.
     *
     * @param numberFirst whether rows start with a number or time, so that a line which starts with a word is none
     */
    boolean isRemark(int columns, boolean numberFirst) {
        if (text.length() > MOST_REMARK_CHARS) {
            return false;
        }
        String first = cells.get(0);
        if (filled() == 1 && COUNT.matcher(first).matches()) {
            return true;
        }
        if (startsWithNumber()) {
            return false;
        }
        boolean prose = numbers() == 0 && filled() < Math.max(2, columns);
        if (numberFirst) {
            return CLOSING.matcher(first).matches() || (prose && (first.contains(" ") || first.endsWith(":")));
        }
        return (prose && STATEMENT.matcher(first).matches())
                || (TOTAL.matcher(first).matches()
                        && width >= columns
                        && filled() < columns
                        && cells.stream().noneMatch(cell -> TIME.matcher(cell).find()));
    }
}
