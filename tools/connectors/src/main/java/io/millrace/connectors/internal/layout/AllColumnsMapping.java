package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads every named column of any input, in the order in which they first appear.
 *
 * @param uses the kind of value that queries take each name for; or null if a program reads the rows
 * @param mayRead whether a query may read a column
 * @param keepsAll whether the other columns matter too, as they do to a journal
 */
public record AllColumnsMapping(
        @Nullable Function<String, Optional<Family>> uses, Predicate<String> mayRead, boolean keepsAll)
        implements ColumnMapping {
    private static final int PROBED_RECORDS = 1_000;

    public AllColumnsMapping() {
        this(null, column -> false, true);
    }

    /** How a column is used. One named as a price or a size counts as a number on weaker evidence than any other. */
    @Override
    public ColumnUse useOf(ColumnRequest column, List<Layout> layouts) {
        if (uses == null) {
            return ColumnUse.BY_PROGRAM;
        }
        Family family = uses.apply(column.name()).orElse(null);
        ColumnUse use = family == null ? ColumnUse.ANY : ColumnUse.of(family);
        if (layouts.stream().noneMatch(layout -> layout.has(column) && layout.isMeasure(column))) {
            return use;
        }
        return switch (use) {
            case ANY -> ColumnUse.LIKELY_NUMBER;
            case LIKELY_NUMBER -> ColumnUse.NUMBER;
            default -> use;
        };
    }

    @Override
    public ReadSettings settingsFor(InputSource input, ReadSettings settings, TypePolicy typePolicy) {
        // The rows at hand of a resumed feed may lack keys that those of the first run had.
        Stream<String> stored = input.isLive() ? typePolicy.storedOrder().stream() : Stream.empty();
        Stream<String> typed = settings.types().keySet().stream()
                .filter(name -> Roles.named(name).isEmpty());
        return settings.expecting(Stream.concat(stored, typed).toList());
    }

    @Override
    public List<Layout> layouts(Inputs inputs) {
        List<InputTable> tables = inputs.tables();
        List<RoleCells> roles =
                tables.stream().map(table -> rolesOf(table, inputs)).toList();
        List<ColumnRequest> wanted = wanted(inputs, roles);
        Set<String> names = wanted.stream().map(ColumnRequest::name).collect(Collectors.toSet());

        List<Layout> layouts = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            InputTable table = tables.get(i);
            RoleCells ofTable = roles.get(i);
            List<String> own = distinctNames(table);
            Map<ColumnRequest, Integer> cells = new LinkedHashMap<>();
            for (ColumnRequest column : wanted) {
                Role role = column.role();
                List<Integer> found = ColumnFinder.sameButForCase(own, column.name(), names);
                int named = found.size() == 1 ? found.get(0) : NO_CELL;
                cells.put(column, role != null && ofTable.has(role) ? ofTable.cell(role) : named);
            }
            Layout layout = new Layout(table, inputs.settings(), ofTable, cells, inputs.notes());
            noteDifferences(layout, own);
            layouts.add(layout);
        }
        return layouts;
    }

    private static RoleCells rolesOf(InputTable table, Inputs inputs) {
        ReadSettings settings = inputs.settings();
        if (!inputs.needsTime() && settings.deniesTime(table.columns())) {
            return ColumnFinder.findForOptions(table, Map.of(), settings.withoutTime(), inputs.notes());
        }
        boolean timed = inputs.needsTime() || settings.has(ReadOption.TIME);
        RoleCells roles = ColumnFinder.findForOptions(
                table, Map.of(Role.TIME, timed ? Need.VALUE : Need.NOTHING), settings, inputs.notes());
        return timed || !roles.has(Role.TIME) || holdsTimes(table, roles, inputs) ? roles : roles.withoutTime();
    }

    /**
     * Whether a column named like a time really holds times. If not, a job that needs no time reads it as an ordinary column.
     */
    private static boolean holdsTimes(InputTable table, RoleCells roles, Inputs inputs) {
        Layout probe = new Layout(table, inputs.settings(), roles, Map.of(), inputs.notes());
        String name = probe.column(Role.TIME);
        Optional<ColumnType> given = inputs.settings().types().entrySet().stream()
                .filter(type ->
                        ColumnFinder.called(table.columns(), type.getKey()).contains(roles.cell(Role.TIME)))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(() -> inputs.typePolicy().stored(name));
        if (given.isPresent()) {
            return given.get().equals(ColumnType.TIMESTAMP);
        }
        TimeParser times = probe.newTimeParser();
        Message fault = null;
        try (Records records = table.preview()) {
            for (int i = 0; i < PROBED_RECORDS && table.advance(records); i++) {
                if (probe.fault(records) == null) {
                    if (probe.time(records, times) != UNREADABLE
                            || times.dateReadings().exist()) {
                        return true;
                    }
                    fault = fault == null
                            ? Message.of("{} {}", Excerpt.of(probe.timeText(records)), times.cause())
                            : fault;
                }
            }
        } catch (IOException e) {
            throw InputException.reading(probe.inputName(), e);
        }
        if (fault != null) {
            probe.note("{} is not read as the time, since {}.", Excerpt.of(name), fault);
        }
        return fault == null;
    }

    private static List<ColumnRequest> wanted(Inputs inputs, List<RoleCells> roles) {
        Map<Role, String> roleNames = new EnumMap<>(Role.class);
        Set<String> names = new LinkedHashSet<>();
        for (int i = 0; i < roles.size(); i++) {
            List<String> own = distinctNames(inputs.tables().get(i));
            Set<Integer> taken = new HashSet<>();
            for (Role role : List.of(Role.TIME, Role.SYMBOL)) {
                int cell = roles.get(i).cell(role);
                if (cell != NO_CELL && roleNames.putIfAbsent(role, own.get(cell)) != null) {
                    taken.add(cell);
                } else if (cell != NO_CELL) {
                    names.stream()
                            .filter(own.get(cell)::equalsIgnoreCase)
                            .findFirst()
                            .ifPresent(earlier -> roleNames.put(role, earlier));
                }
            }
            names.forEach(name -> ColumnFinder.sameButForCase(own, name, names).stream()
                    .findFirst()
                    .ifPresent(taken::add));
            IntStream.range(0, own.size())
                    .filter(cell -> !taken.contains(cell) && !own.get(cell).isEmpty())
                    .forEach(cell -> names.add(own.get(cell)));
        }
        if (inputs.settings().has(ReadOption.NAME)) {
            names.add(roleNames.computeIfAbsent(Role.SYMBOL, Role::columnName));
        }
        List<String> stored = inputs.typePolicy().storedOrder();
        List<String> chosen = new ArrayList<>(stored);
        if (stored.isEmpty() || inputs.typePolicy().takesNew()) {
            names.stream()
                    .filter(name -> stored.stream().noneMatch(name::equalsIgnoreCase))
                    .forEach(chosen::add);
        }
        requireUsable(chosen, inputs.tables().get(0).input());
        return chosen.stream().map(name -> wanted(name, roleNames, inputs)).toList();
    }

    private static ColumnRequest wanted(String name, Map<Role, String> roleNames, Inputs inputs) {
        if (name.equals(roleNames.get(Role.TIME))) {
            return new ColumnRequest(name, Role.TIME, inputs.needsTime() ? Need.VALUE : Need.COLUMN);
        }
        return new ColumnRequest(name, name.equals(roleNames.get(Role.SYMBOL)) ? Role.SYMBOL : null, Need.NOTHING);
    }

    private static void requireUsable(List<String> names, InputSource first) {
        if (names.isEmpty()) {
            throw new LayoutException(
                    "{} has no named column, so nothing tells what its rows would hold. Give it a header, or name the columns with {}.",
                    first.name(),
                    ReadOption.COLUMNS);
        }
        if (names.size() > Schema.MAX_COLUMNS) {
            throw new LayoutException(
                    "{} gives {} columns, and a source can have {}. Declare the ones that are needed, in a job file.",
                    first.name(),
                    names.size(),
                    Schema.MAX_COLUMNS);
        }
    }

    /** The name of each cell, with a number after one that is repeated. */
    private static List<String> distinctNames(InputTable table) {
        Set<String> all = new HashSet<>(table.columns());
        Set<String> seen = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String name : table.columns()) {
            int number = 2;
            boolean repeated = !name.isEmpty() && !seen.add(name);
            while (repeated && !all.add(name + "_" + number)) {
                number++;
            }
            names.add(repeated ? name + "_" + number : name);
        }
        return names;
    }

    private static void noteDifferences(Layout layout, List<String> own) {
        List<String> missing = new ArrayList<>();
        for (ColumnRequest column : layout.wanted()) {
            int cell = layout.cell(column);
            if (cell != NO_CELL && !layout.column(column).equalsIgnoreCase(column.name())) {
                layout.note(
                        "{} in column {} is read as {}.",
                        Excerpt.of(layout.column(column)),
                        (cell + 1),
                        Excerpt.of(column.name()));
            } else if (cell == NO_CELL && column.role() != Role.SYMBOL && !own.isEmpty()) {
                missing.add(Excerpt.of(column.name()));
            }
        }
        if (!missing.isEmpty()) {
            layout.note("its rows are null in {}, which it has no column for.", String.join(", ", missing));
        }
    }
}
