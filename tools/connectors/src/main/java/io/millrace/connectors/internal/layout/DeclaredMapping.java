package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the columns of a declared schema, each found in every input by its name. */
public record DeclaredMapping(Schema schema) implements ColumnMapping {
    @Override
    public ReadSettings settingsFor(InputSource input, ReadSettings settings, TypePolicy typePolicy) {
        return settings.expecting(schema.columns().stream()
                .map(Column::name)
                .filter(name -> Roles.named(name).flatMap(settings::column).isEmpty())
                .toList());
    }

    @Override
    public Map<String, ColumnType> types() {
        return schema.columns().stream().collect(Collectors.toMap(Column::name, Column::type));
    }

    @Override
    public List<Layout> layouts(Inputs inputs) {
        Optional<String> time = hasNoTime(inputs) ? Optional.empty() : timeColumn(inputs);
        Optional<String> symbol = symbolColumn(inputs.settings());
        List<ColumnRequest> wanted = new ArrayList<>();
        for (Column column : schema.columns()) {
            Optional<String> name = Optional.of(column.name());
            Role role = name.equals(time) ? Role.TIME : name.equals(symbol) ? Role.SYMBOL : null;
            boolean required = role == Role.TIME && inputs.needsTime();
            wanted.add(new ColumnRequest(column.name(), role, required ? Need.VALUE : Need.COLUMN));
        }
        return inputs.tables().stream()
                .map(table -> layout(table, wanted, time, inputs))
                .toList();
    }

    private Layout layout(InputTable table, List<ColumnRequest> wanted, Optional<String> time, Inputs inputs) {
        ReadSettings settings = hasNoTime(inputs) ? inputs.settings().withoutTime() : inputs.settings();
        ReadSettings timed = time.isEmpty()
                        || settings.has(ReadOption.TIME)
                        || table.columns().isEmpty()
                ? settings
                : settings.choosing(Role.TIME, table.columns().get(cellOf(table, time.get())));
        Map<Role, Need> sought = Stream.of(Role.values())
                .filter(role -> timed.column(role).isPresent())
                .collect(Collectors.toMap(role -> role, role -> Need.COLUMN));
        RoleCells roles = ColumnFinder.findForOptions(table, sought, timed, inputs.notes());

        Map<ColumnRequest, Integer> cells = new LinkedHashMap<>();
        for (ColumnRequest column : wanted) {
            if (inputs.typePolicy().isGained(column.name())
                    && ColumnFinder.called(table.columns(), column.name()).isEmpty()) {
                cells.put(column, NO_CELL);
                if (!table.columns().isEmpty()) {
                    inputs.notes()
                            .accept(Message.of(
                                    "{} has no column {}, so its rows are null in that.",
                                    table.name(),
                                    Excerpt.of(column.name())));
                }
                continue;
            }
            Optional<Role> role = Optional.ofNullable(column.role())
                    .or(() -> Roles.named(column.name())
                            .filter(named ->
                                    named != Role.TIME && settings.column(named).isPresent()));
            cells.put(
                    column,
                    role.isPresent() || table.columns().isEmpty()
                            ? role.map(roles::cell).orElse(NO_CELL)
                            : cellOf(table, column.name()));
        }
        return new Layout(table, settings, roles, cells, inputs.notes());
    }

    private boolean hasNoTime(Inputs inputs) {
        return !inputs.needsTime() && inputs.settings().deniesTime(namesOf(Family.TIMESTAMP));
    }

    private int cellOf(InputTable table, String name) {
        List<String> columns = table.columns();
        List<Integer> found = ColumnFinder.sameButForCase(columns, name, types().keySet());
        if (found.isEmpty()) {
            found = ColumnFinder.called(columns, name).stream()
                    .filter(cell -> !schema.has(columns.get(cell)))
                    .toList();
        }
        if (found.size() == 1) {
            return found.get(0);
        }
        Message problem = found.isEmpty()
                ? Message.of(
                        " has no column {}, which is declared. Declare it as the input names it{}",
                        Excerpt.of(name),
                        UsualNames.isSymbol(name)
                                ? Message.of(", or name the input's one instrument with {}. ", ReadOption.NAME)
                                : ". ")
                : Message.of(
                        " has several columns that could be the declared {}. Give them names of their own, in the header or with {}. ",
                        Excerpt.of(name),
                        ReadOption.COLUMNS);
        throw new LayoutException("{}{}{}", table.name(), problem, ColumnFinder.listing(table));
    }

    /** The column that {@link ReadOption#NAME} fills where an input has no symbols. */
    private Optional<String> symbolColumn(ReadSettings settings) {
        return namesOf(Family.TEXT).stream()
                .filter(name -> settings.has(ReadOption.NAME) && UsualNames.isSymbol(name))
                .findFirst();
    }

    private Optional<String> timeColumn(Inputs inputs) {
        List<String> stamps = namesOf(Family.TIMESTAMP);
        Optional<String> chosen = inputs.settings().column(Role.TIME);
        List<String> found = chosen.map(option -> named(stamps, option)).orElseGet(() -> mostUsual(stamps));
        if (found.size() == 1) {
            return Optional.of(found.get(0));
        }
        if (chosen.isEmpty() && !inputs.needsTime()) {
            return Optional.empty();
        }
        Message problem = stamps.isEmpty()
                ? Message.of("No declared column is a timestamp, so none can hold the time. Declare one.")
                : Message.of(
                        "The time could be in the declared column {}. Choose one with {}.",
                        stamps.stream().map(Excerpt::of).collect(Collectors.joining(" or ")),
                        ReadOption.TIME.to("COL"));
        throw new LayoutException("{} The declared columns are {}.", problem, schema);
    }

    /** The timestamps that {@link ReadOption#TIME} names, or the only one, which then takes whatever columns it names. */
    private static List<String> named(List<String> stamps, String option) {
        List<String> parts = List.of(option.split(",", -1));
        for (String name : List.of(option, parts.get(parts.size() - 1), parts.get(0))) {
            List<Integer> found = ColumnFinder.called(stamps, name.strip());
            if (!found.isEmpty()) {
                return found.stream().map(stamps::get).toList();
            }
        }
        return stamps;
    }

    private static List<String> mostUsual(List<String> stamps) {
        int best = stamps.stream()
                .mapToInt(name -> UsualNames.rank(Role.TIME, name))
                .min()
                .orElse(UNUSUAL);
        return stamps.stream()
                .filter(name -> UsualNames.rank(Role.TIME, name) == best)
                .toList();
    }

    private List<String> namesOf(Family family) {
        return schema.columns().stream()
                .filter(column -> column.type().family() == family)
                .map(Column::name)
                .toList();
    }
}
