package io.millrace.connectors.internal.layout.types;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.parse.EpochUnit;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Finds how one input writes its values: the unit of epoch numbers, the order of day and month, and the decimal mark. It reads
 * as far as that takes, even when types are sampled or stored, so that a resumed run decides as the first did.
 */
final class SpellingDetector {
    private static final int UNIT_RECORDS = 100;

    /** How many records pass between two looks at whether all is settled. */
    private static final int STRIDE_RECORDS = 1_000;

    private final Layout layout;
    private final TimeParser probe;
    private final Map<EpochUnit, Integer> units = new EnumMap<>(EpochUnit.class);
    private final DateOrderDetector dates;
    private final DecimalMarkDetector marks;
    private long records;

    SpellingDetector(Layout layout, List<ColumnRequest> numbers) {
        this.layout = layout;
        probe = layout.newTimeParser();
        dates = new DateOrderDetector(layout);
        marks = new DecimalMarkDetector(layout, numbers);
    }

    /** Takes note of the next record, and returns whether more are wanted. */
    boolean add(Records record) {
        records++;
        if (layout.fault(record) == null) {
            addTime(record);
            marks.add(record);
        }
        return records % STRIDE_RECORDS != 0
                || dates.isOpen()
                || marks.isOpen()
                || (records < InputTable.SAMPLE_RECORDS && marks.isBlank());
    }

    private void addTime(Records record) {
        int cell = layout.cell(Role.TIME);
        if (cell == NO_CELL) {
            return;
        }
        if (records <= UNIT_RECORDS) {
            EpochUnit unit = CellValues.epochUnit(record, cell);
            if (unit != null) {
                units.merge(unit, 1, Integer::sum);
            }
        }
        if (!layout.isGiven(ReadOption.DATE_ORDER)) {
            probe.forgetDate();
            layout.time(record, probe);
            dates.add(record, probe.dateReadings());
        }
    }

    /**
     * Tells the layout what has been found.
     *
     * @throws LayoutException if values that the job needs could be read two ways
     */
    void settle() {
        if (!units.isEmpty()) {
            layout.expect(Collections.max(units.entrySet(), Map.Entry.comparingByValue())
                    .getKey());
        }
        if (layout.timeNeed() != Need.NOTHING || !dates.isOpen()) {
            dates.settle();
        }
        marks.settle();
    }
}
