package io.millrace.connectors.internal.csv;

import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.records.TextSample;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.spelling.ReadOption;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the delimiter of CSV, its header, and the title above that. */
public final class CsvFormatDetector {
    private static final int JUDGED_RECORDS = 200;
    private static final int JUDGED_NAMES = 200;
    private static final int FILLED_IN_A_SPARSE_ROW = 4;
    private static final Pattern STATED = Pattern.compile("(?i)\"?sep=([\\t -!#-~])\"?[ ,;\\t]*[\\r\\n]");

    /** Commas come last, since they are the likeliest to lie inside values. */
    private static final String DELIMITERS = "\t|;,";

    private final FormatHints hints;
    private final char delimiter;
    private final List<CsvLine> lines = new ArrayList<>();
    private final int usualWidth;
    private final int agreeing;
    private @Nullable IOException failure;

    private CsvFormatDetector(TextSample sample, char delimiter, FormatHints hints) {
        this.hints = hints;
        this.delimiter = delimiter;
        // A line that is not whole counts only once it is past the limit, so that it is refused as such.
        int size = sample.whole ? sample.size : CsvFormat.wholeLinesBytes(sample.bytes, sample.size);
        size = sample.size - size > Records.MAX_RECORD_BYTES ? sample.size : size;
        Map<Integer, Integer> tally = new TreeMap<>(Comparator.reverseOrder());
        try (Records records = new CsvRecords(new ByteArrayInputStream(sample.bytes, 0, size), delimiter)) {
            while (lines.size() < JUDGED_RECORDS && records.next()) {
                CsvLine line = CsvLine.of(records);
                lines.add(line);
                if (line.width() > 1 && records.fault() == null && !line.isComment()) {
                    tally.merge(line.width(), 1, Integer::sum);
                }
            }
        } catch (IOException cutInQuotesOrTooLong) {
            failure = cutInQuotesOrTooLong;
        }
        Map.Entry<Integer, Integer> usual =
                tally.isEmpty() ? Map.entry(1, 0) : Collections.max(tally.entrySet(), Map.Entry.comparingByValue());
        usualWidth = usual.getKey();
        agreeing = usual.getValue();
    }

    /** The format, or none if more of the text is needed. */
    public static Optional<TextFormat> find(TextSample sample, FormatHints hints) throws IOException {
        Matcher stated = STATED.matcher(sample.start(JUDGED_NAMES));
        boolean isStated = stated.lookingAt();
        // The delimiter that cuts the most lines alike, and then the one that cuts most often.
        CsvFormatDetector best =
                new CsvFormatDetector(sample, isStated ? stated.group(1).charAt(0) : ',', hints);
        for (int i = DELIMITERS.length() - 2; i >= 0 && !isStated; i--) {
            CsvFormatDetector other = new CsvFormatDetector(sample, DELIMITERS.charAt(i), hints);
            if (other.agreeing > best.agreeing
                    || (other.agreeing > 0 && other.agreeing == best.agreeing && other.usualWidth >= best.usualWidth)) {
                best = other;
            }
        }
        return best.format(isStated ? 1 : 0, sample.last);
    }

    private Optional<TextFormat> format(int top, boolean last) throws IOException {
        int firstRow = top;
        while (firstRow < lines.size() && !isRow(lines.get(firstRow))) {
            firstRow++;
        }
        if (!isEnough(top, firstRow)) {
            if (!last) {
                return Optional.empty();
            }
            if (failure != null) {
                throw failure;
            }
        }
        if (lines.stream().skip(top).allMatch(line -> line.isRule() || (line.isComment() && knownNames(line) == 0))) {
            if (lines.size() < JUDGED_RECORDS) {
                List<String> named = hints.leading();
                return Optional.of(new CsvFormat(delimiter, lines.size(), named, false, 0, false, hints));
            }
            throw new UnusableInputException(
                    "it has no header or row in its first " + JUDGED_RECORDS + " lines. Take those lines off");
        }
        return Optional.of(hints.leading().isEmpty() ? withHeader(top, firstRow) : withoutHeader(top, firstRow));
    }

    private boolean isEnough(int top, int firstRow) {
        if (lines.size() == JUDGED_RECORDS) {
            return true;
        }
        if (firstRow < lines.size()) {
            // A lone number may be a title.
            return usualWidth > 1 || firstRow > top || hints.leading().size() == 1;
        }
        boolean named = !hints.leading().isEmpty();
        for (int i = top; i < lines.size(); i++) {
            CsvLine line = lines.get(i);
            boolean full = line.width() > 1 && line.filled() == usualWidth;
            boolean row = full
                    && line.numbers() > 0
                    && (named || (i > top && lines.get(i - 1).filled() == usualWidth));
            if (!line.isComment() && (row || (!named && knownNames(line) > 0))) {
                return true;
            }
        }
        return false;
    }

    private boolean isRow(CsvLine line) {
        return !line.isComment()
                && line.numbers() >= Math.min(2, usualWidth)
                && line.filled() > Math.min(usualWidth / 2, FILLED_IN_A_SPARSE_ROW);
    }

    /** How many columns a line would name, if it names several: one alone may be a title's word, such as Date. */
    private long knownNames(CsvLine line) {
        long known = line.numbers() > 0
                ? 0
                : line.cells().stream()
                        .limit(JUDGED_NAMES)
                        .filter(hints::isKnown)
                        .count();
        return known < 2 ? 0 : known;
    }

    private TextFormat withHeader(int top, int firstRow) throws IOException {
        Comparator<CsvLine> likeness = Comparator.comparing((CsvLine line) -> !line.isRule())
                .thenComparing(line -> knownNames(line) > 0)
                .thenComparing(line -> !line.isComment())
                .thenComparingLong(this::knownNames)
                .thenComparingLong(line -> Math.min(line.filled(), usualWidth));
        int at = top;
        for (int i = top + 1; i < firstRow; i++) {
            at = likeness.compare(lines.get(i), lines.get(at)) > 0 ? i : at;
        }
        CsvLine header = lines.get(at);
        requireWithinLimit(header.width());
        noteTitle(top, at);
        List<CsvLine> rows = rows(at + 1);
        int spare = rows.isEmpty() ? CsvFormat.UNKNOWN : Math.max(0, usualWidth(rows) - header.width());
        return new CsvFormat(delimiter, at + 1, header.cells(), true, spare, startWithNumbers(rows), hints);
    }

    private TextFormat withoutHeader(int top, int firstRow) throws IOException {
        List<String> named = hints.leading();
        int at = top;
        while (at < Math.min(firstRow, lines.size() - 1) && isTitle(lines.get(at), named.size())) {
            at++;
        }
        List<CsvLine> rows = rows(at);
        int width = usualWidth(rows.isEmpty() ? lines.subList(at, lines.size()) : rows);
        requireWithinLimit(width);
        if (width < named.size()) {
            throw new UnusableInputException(
                    "{} names {} columns ({}), but its lines have {}",
                    ReadOption.COLUMNS,
                    named.size(),
                    String.join(", ", named),
                    width);
        }
        for (CsvLine title : lines.subList(top, at)) {
            requireNoOtherOrder(title, named, width);
        }
        noteTitle(top, at);
        List<String> names = new ArrayList<>(named);
        names.addAll(Collections.nCopies(width - named.size(), ""));
        return new CsvFormat(delimiter, at, names, false, 0, startWithNumbers(rows), hints);
    }

    /** One name that has moved may be a choice among columns, but two contradict the header. */
    private static void requireNoOtherOrder(CsvLine title, List<String> named, int width) throws IOException {
        List<String> cells = title.cells();
        if (cells.size() != width || title.isComment()) {
            return;
        }
        List<String> moved = IntStream.range(0, named.size())
                .filter(column -> !named.get(column).equalsIgnoreCase(cells.get(column)))
                .mapToObj(named::get)
                .filter(name -> !name.isEmpty() && cells.stream().anyMatch(name::equalsIgnoreCase))
                .toList();
        if (moved.size() > 1) {
            throw new UnusableInputException(
                    "it has a header with {} in other places than {} gives them. Leave out {}, or take the header off",
                    String.join(" and ", moved),
                    ReadOption.COLUMNS,
                    ReadOption.COLUMNS);
        }
    }

    private static boolean isTitle(CsvLine line, int named) {
        return line.isComment() || line.numbers() == 0 || (!line.startsWithNumber() && line.filled() < named);
    }

    private List<CsvLine> rows(int from) {
        return lines.stream().skip(from).filter(this::isRow).toList();
    }

    private static int usualWidth(List<CsvLine> rows) {
        Map<Integer, Integer> tally = new LinkedHashMap<>();
        rows.forEach(row -> tally.merge(row.width(), 1, Integer::sum));
        return Collections.max(tally.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    private static boolean startWithNumbers(List<CsvLine> rows) {
        return 2 * rows.stream().filter(CsvLine::startsWithNumber).count() > rows.size();
    }

    private static void requireWithinLimit(int width) throws IOException {
        if (width > TextFormat.MAX_COLUMNS) {
            throw new UnusableInputException("it has " + width + " columns, and the limit is " + TextFormat.MAX_COLUMNS
                    + ". Check that it is CSV");
        }
    }

    private void noteTitle(int from, int to) {
        if (from < to) {
            hints.note("a title is passed over, starting with", lines.get(from).text());
        }
    }
}
