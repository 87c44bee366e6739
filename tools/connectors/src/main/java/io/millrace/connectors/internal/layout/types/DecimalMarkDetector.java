package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.parse.MarkEvidence;
import io.millrace.connectors.internal.records.DefaultDecimalMark;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.ReadOption;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the decimal mark of each column of numbers. {@code 1,234} could be 1234 or 1.234, so other values of the column, such
 * as {@code 1,234.5}, decide. If it has none, the other columns do.
 */
final class DecimalMarkDetector {
    private final Layout layout;
    private final DecimalParser parser = new DecimalParser(BigDecimal.ONE);
    private final List<Tally> columns;
    private final Tally all = new Tally(Records.NO_CELL);
    private @Nullable DefaultDecimalMark defaultMark;

    DecimalMarkDetector(Layout layout, List<ColumnRequest> wanted) {
        this.layout = layout;
        columns = wanted.stream()
                .map(layout::cell)
                .filter(cell -> layout.mark(cell).isEmpty())
                .map(Tally::new)
                .toList();
    }

    void add(Records record) {
        if (defaultMark == null) {
            defaultMark = DefaultDecimalMark.of(record);
        }
        for (int i = 0; i < columns.size(); i++) {
            int cell = columns.get(i).cell;
            MarkEvidence evidence = parser.evidence(record.bytes(), record.start(cell), record.end(cell));
            columns.get(i).add(evidence, record, cell);
            all.add(evidence, record, cell);
        }
    }

    /** Whether nothing has shown a mark yet. */
    boolean isBlank() {
        return !columns.isEmpty() && all.proofs() == 0;
    }

    /** Whether there are numbers that further rows would have to settle. */
    boolean isOpen() {
        return columns.stream().anyMatch(column -> markOf(column) == null && !column.first.isEmpty());
    }

    private @Nullable DecimalMark markOf(Tally column) {
        Tally witness = column.proofs() > 0 ? column : all;
        if (witness.proofs() == 0) {
            return defaultMark != DefaultDecimalMark.EITHER && column.count(MarkEvidence.COMMA_OR_THOUSANDS) == 0
                    ? DecimalMark.POINT
                    : null;
        }
        long points = witness.count(MarkEvidence.POINT);
        long commas = witness.count(MarkEvidence.COMMA);
        DecimalMark mark = commas > points ? DecimalMark.COMMA : DecimalMark.POINT;
        long grouped = column.count(groupedUnder(mark));
        // A few stray values must not make thousands of a column's decimals.
        boolean lent = witness != column && defaultMark == DefaultDecimalMark.JSON && mark == DecimalMark.COMMA;
        boolean safe = grouped == 0
                || (Math.max(points, commas) >= DateOrderDetector.MARGIN * Math.min(points, commas)
                        && all.count(proofOf(mark)) * DateOrderDetector.MARGIN >= grouped);
        return safe && !lent && (points != commas || column.first.isEmpty()) ? mark : null;
    }

    private static MarkEvidence proofOf(DecimalMark mark) {
        return mark == DecimalMark.POINT ? MarkEvidence.POINT : MarkEvidence.COMMA;
    }

    private static MarkEvidence groupedUnder(DecimalMark mark) {
        return mark == DecimalMark.POINT ? MarkEvidence.COMMA_OR_THOUSANDS : MarkEvidence.POINT_OR_THOUSANDS;
    }

    /**
     * Tells the layout each column's mark, where it has been shown.
     *
     * @throws LayoutException if a column's numbers could be read two ways
     */
    void settle() {
        for (Tally column : columns) {
            DecimalMark mark = markOf(column);
            String name = Excerpt.of(layout.columns().get(column.cell));
            if (mark == null && !column.first.isEmpty()) {
                throw layout.refusal(
                        "has numbers in {} whose points or commas could stand for decimals or for thousands, such as {}. Give {} or {}.",
                        name,
                        String.join(" and ", column.first.values()),
                        ReadOption.DECIMAL.to("point"),
                        ReadOption.DECIMAL.to("comma"));
            }
            if (mark != null && all.proofs() > 0) {
                layout.expect(column.cell, mark);
                String grouped = column.first.get(groupedUnder(mark));
                if (grouped != null) {
                    layout.note(
                            "in {}, {} is read as thousands, since {} calls for a decimal {}. {} chooses the other.",
                            name,
                            grouped,
                            all.first.get(proofOf(mark)),
                            mark,
                            ReadOption.DECIMAL);
                }
            }
        }
    }

    /** How many values gave each kind of evidence, and the first that did. */
    private static final class Tally {
        final Map<MarkEvidence, String> first = new EnumMap<>(MarkEvidence.class);
        final int cell;
        private final long[] counts = new long[MarkEvidence.values().length];

        Tally(int cell) {
            this.cell = cell;
        }

        @SuppressWarnings("EnumOrdinal") // An index that is never stored.
        void add(MarkEvidence evidence, Records record, int shown) {
            if (evidence != MarkEvidence.NONE && counts[evidence.ordinal()]++ == 0) {
                first.put(evidence, Excerpt.of(record.cell(shown)) + " on line " + record.line());
            }
        }

        @SuppressWarnings("EnumOrdinal")
        long count(MarkEvidence evidence) {
            return counts[evidence.ordinal()];
        }

        long proofs() {
            return count(MarkEvidence.POINT) + count(MarkEvidence.COMMA);
        }
    }
}
