package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.parse.MarkEvidence;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.DefaultDecimalMark;
import io.millrace.connectors.internal.records.NullMarkers;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the columns of one input that may hold numbers, whose values decide its decimal mark. It goes by the sample alone, so
 * that a resumed run finds the same ones.
 */
final class NumberColumns {
    private NumberColumns() {}

    /**
     * @param given the types that the user gave, by name
     * @param computedWith the columns that a query takes for numbers
     */
    static List<ColumnRequest> of(Layout layout, Map<String, ColumnType> given, Set<String> computedWith)
            throws IOException {
        List<ColumnRequest> numbers = new ArrayList<>();
        List<ColumnRequest> open = new ArrayList<>();
        for (ColumnRequest column : layout.wanted()) {
            ColumnType type = given.get(column.name());
            Family family = type == null ? column.family() : type.family();
            if (layout.has(column) && (family == null || isNumber(family))) {
                (family == null && !computedWith.contains(column.name()) ? open : numbers).add(column);
            }
        }
        if (!open.isEmpty()) {
            dropOthers(layout, open);
        }
        numbers.addAll(open);
        return numbers;
    }

    static boolean isNumber(Family family) {
        return family == Family.DECIMAL || family == Family.INT64 || family == Family.FLOAT64;
    }

    private static void dropOthers(Layout layout, List<ColumnRequest> open) throws IOException {
        // A column named as a price or size counts even if some of its cells are not numbers.
        List<ColumnRequest> doubted = new ArrayList<>(open);
        doubted.removeIf(layout::isMeasure);
        open.removeAll(doubted);
        DecimalParser parser = new DecimalParser(BigDecimal.ONE);
        Boolean allowsCommas = null;
        try (Records records = layout.table().preview()) {
            for (int i = 0;
                    i < InputTable.SAMPLE_RECORDS
                            && !doubted.isEmpty()
                            && layout.table().advance(records);
                    i++) {
                if (layout.fault(records) == null) {
                    if (allowsCommas == null) {
                        allowsCommas = layout.isGiven(ReadOption.DECIMAL)
                                || DefaultDecimalMark.of(records) == DefaultDecimalMark.EITHER;
                    }
                    boolean commas = allowsCommas;
                    doubted.removeIf(column -> !mayBeNumber(records, layout.cell(column), parser, commas));
                }
            }
        }
        open.addAll(doubted);
    }

    private static boolean mayBeNumber(Records record, int cell, DecimalParser parser, boolean allowsCommas) {
        byte[] bytes = record.bytes();
        int from = record.start(cell);
        int to = record.end(cell);
        if (from == to || CellSpellings.notFinite(bytes, from, to) != 0 || NullMarkers.isOne(bytes, from, to)) {
            return true;
        }
        if (!CellSpellings.isBareNumber(bytes, from, to)) {
            return false;
        }
        MarkEvidence evidence = parser.evidence(bytes, from, to);
        // Between commas, a quoted "12,37" is more likely a list of codes.
        return evidence == MarkEvidence.NONE
                ? parser.parse(bytes, from, to)
                : evidence != MarkEvidence.COMMA || allowsCommas;
    }
}
