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
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns of one input that may hold numbers, whose values decide its decimal mark. It goes by the sample alone, so
 * that a resumed run finds the same ones.
 */
final class NumberColumns {
    private final DecimalParser parser = new DecimalParser(BigDecimal.ONE);
    private final List<ColumnRequest> doubted = new ArrayList<>();
    private @Nullable Boolean allowsCommas;

    private NumberColumns() {}

    /** @param given the types that the user gave, by name */
    static List<ColumnRequest> of(Layout layout, Map<String, ColumnType> given, List<ColumnProfile> profiles) {
        NumberColumns finder = new NumberColumns();
        List<ColumnRequest> numbers = new ArrayList<>();
        for (ColumnProfile found : profiles) {
            ColumnRequest column = found.column;
            ColumnType type = given.get(column.name());
            Family family = type == null ? column.family() : type.family();
            if (layout.has(column) && (family == null || TypeInference.NUMBERS.contains(family))) {
                // A column named as a price or size counts even if some of its cells are not numbers.
                boolean sure = family != null || found.inference.isForArithmetic() || layout.isMeasure(column);
                (sure ? numbers : finder.doubted).add(column);
            }
        }
        if (!finder.doubted.isEmpty()) {
            layout.table().sample(InputTable.SAMPLE_RECORDS, record -> finder.dropOthers(layout, record));
        }
        numbers.addAll(finder.doubted);
        return numbers;
    }

    /** Drops the doubted columns in which a record has no number, and returns whether any are left. */
    private boolean dropOthers(Layout layout, Records record) {
        if (layout.fault(record) == null) {
            if (allowsCommas == null) {
                allowsCommas = layout.isGiven(ReadOption.DECIMAL)
                        || DefaultDecimalMark.of(record) == DefaultDecimalMark.EITHER;
            }
            boolean commas = allowsCommas;
            doubted.removeIf(column -> !mayBeNumber(record, layout.cell(column), commas));
        }
        return !doubted.isEmpty();
    }

    private boolean mayBeNumber(Records record, int cell, boolean commas) {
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
        return evidence == MarkEvidence.NONE ? parser.parse(bytes, from, to) : evidence != MarkEvidence.COMMA || commas;
    }
}
