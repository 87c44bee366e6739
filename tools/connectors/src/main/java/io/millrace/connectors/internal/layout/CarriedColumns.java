package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.InputCorrections;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The columns that a source which is read by role has for its corrections: the id, and those that its conditions name. They keep the input's names, so
 * the same options serve a later job over the journal.
 */
final class CarriedColumns {
    private final ReadSettings settings;
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<ColumnRequest> columns = new ArrayList<>();

    /** @param roles those of the source, whose names a condition takes for them */
    CarriedColumns(ColumnMapping.Inputs inputs, Stream<Role> roles) {
        settings = inputs.settings();
        roles.forEach(role -> taken.add(role.columnName()));
        // A job makes this one of quotes, if the source lacks it.
        taken.add(Role.PRICE.columnName());
        if (settings.corrections().isEmpty()) {
            return;
        } else if (inputs.isResumed()) {
            inputs.typePolicy().storedOrder().forEach(this::add);
            return;
        }
        List<InputTable> tables = inputs.tables().stream()
                .filter(table -> !table.columns().isEmpty())
                .toList();
        add(
                tables.isEmpty()
                        ? settings.corrections().get().id()
                        : tables.get(0).columns().get(idCell(tables.get(0), settings)));
        for (InputTable table : tables) {
            for (InputCondition condition : settings.correctingConditions()) {
                new ConditionNames(condition)
                        .cellsAmong(table.columns())
                        .forEach(cell -> add(table.columns().get(cell)));
            }
        }
    }

    private void add(String column) {
        String name = UsualNames.withoutMark(column);
        if (taken.add(name)) {
            // As text, an id keeps its leading zeros, and a feed's first ids need not show what later ones are like.
            ColumnUse use = isId(name)
                    ? ColumnUse.TEXT
                    : settings.correctingConditions().stream()
                            .flatMap(condition -> condition.use(name).stream())
                            .findFirst()
                            .map(ColumnUse::of)
                            .orElse(ColumnUse.ANY);
            columns.add(new ColumnRequest(name, null, Need.NOTHING, use));
        }
    }

    private boolean isId(String name) {
        return !ColumnFinder.called(
                        List.of(name), settings.corrections().orElseThrow().id())
                .isEmpty();
    }

    /** The cell of each in one input. */
    Map<ColumnRequest, Integer> cellsIn(InputTable table) {
        List<String> own = table.columns().stream().map(UsualNames::withoutMark).toList();
        Map<ColumnRequest, Integer> cells = new LinkedHashMap<>();
        for (ColumnRequest column : columns) {
            List<Integer> found = ColumnFinder.sameButForCase(own, column.name(), Set.of());
            cells.put(column, isId(column.name()) ? idCell(table, settings) : found.isEmpty() ? NO_CELL : found.get(0));
        }
        return cells;
    }

    /** The cell of an input's ids, or {@code NO_CELL} if the source has no corrections or the input is empty. */
    static int idCell(InputTable table, ReadSettings settings) {
        if (settings.corrections().isEmpty() || table.columns().isEmpty()) {
            return NO_CELL;
        }
        String id = settings.corrections().get().id();
        List<Integer> found = ColumnFinder.called(table.columns(), id);
        if (found.size() != 1) {
            throw new LayoutException(
                    "{} has no single column {}, which {} names. {}",
                    table.name(),
                    Excerpt.of(id),
                    InputCorrections.ID,
                    ColumnFinder.listing(table));
        }
        return found.get(0);
    }
}
