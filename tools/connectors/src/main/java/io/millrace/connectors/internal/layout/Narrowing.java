package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.parse.EpochUnit;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.table.TimeBounds;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.row.ColumnType;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Tells a typed input which values of its time column are in range, so that its reader can skip batches. */
public final class Narrowing {
    private static final int UNIT_RECORDS = 100;

    private Narrowing() {}

    /** Does nothing where the column's values do not rise with time, as with text or times of day. */
    public static void apply(Layout layout) {
        TimeBounds bounds = layout.range();
        int cell = layout.cell(Role.TIME);
        if (bounds.isAll() || cell == NO_CELL) {
            return;
        }
        unitOf(layout, cell)
                .ifPresent(
                        unit -> layout.table().narrow(cell, unit.floor(bounds.least()), unit.floor(bounds.greatest())));
    }

    private static Optional<EpochUnit> unitOf(Layout layout, int cell) {
        boolean isTimestamp = layout.isTimestamp(cell);
        if (!isTimestamp && !layout.table().type(cell).equals(Optional.of(ColumnType.INT64))) {
            return Optional.empty();
        }
        Optional<String> format =
                isTimestamp ? Optional.of("ns") : layout.settings().get(ReadOption.TIME_FORMAT);
        if (format.isEmpty()) {
            return shownUnit(layout, cell);
        }
        boolean mayBeTimeOfDay = layout.roles().dateCell() != NO_CELL || layout.isGiven(ReadOption.DATE);
        return format.flatMap(EpochUnit::named)
                .filter(unit -> !mayBeTimeOfDay || shownUnit(layout, cell).equals(Optional.of(unit)));
    }

    /** The unit in which most of the first values are plausible dates. */
    private static Optional<EpochUnit> shownUnit(Layout layout, int cell) {
        Map<EpochUnit, Integer> votes = new EnumMap<>(EpochUnit.class);
        layout.table().sample(UNIT_RECORDS, record -> {
            EpochUnit unit = layout.fault(record) == null ? CellValues.epochUnit(record, cell) : null;
            if (unit != null) {
                votes.merge(unit, 1, Integer::sum);
            }
            return true;
        });
        return votes.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }
}
