package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The types that suit all inputs of a source.
 *
 * @param schema the wanted columns
 * @param sampled the columns whose type rests on a sample, so that a value that it cannot hold calls for starting over
 * @param inferred the columns whose kind of type came from their values, now or in the run that is being resumed
 * @param unread the inferred columns of a feed that the job does not read
 */
record SourceTypes(Schema schema, Set<String> sampled, Set<String> inferred, Set<String> unread) {
    /** Surveys the inputs, as far as the types that are not given call for. */
    static SourceTypes find(List<Layout> layouts, ColumnChoice choice, ColumnChoice.Inputs inputs) {
        List<Wanted> wanted = layouts.get(0).wanted();
        Map<String, ColumnType> given = given(layouts, choice, inputs.settings());
        Map<Wanted, Findings> findings = new LinkedHashMap<>();
        for (Wanted column : wanted) {
            Optional<ColumnType> known = Optional.ofNullable(given.get(column.name()))
                    .or(() -> inputs.widths().stored(column.name()))
                    .map(type -> suited(column, type));
            findings.put(column, new Findings(column, known.orElse(null)));
        }
        if (choice instanceof EveryColumn every) {
            findings.forEach((column, found) -> found.inference().expect(every.useOf(column, layouts)));
        }
        Set<String> computedWith = names(findings.values().stream()
                .filter(found -> found.inference().isForArithmetic())
                .map(Findings::column));
        List<Wanted> open = findings.values().stream()
                .filter(Findings::isOpen)
                .map(Findings::column)
                .toList();

        boolean live =
                layouts.stream().anyMatch(layout -> layout.table().input().isLive());
        boolean sampling = inputs.widths().isSampled() && !live;
        boolean sawAll = true;
        for (Layout layout : layouts) {
            boolean scan = !sampling && open.stream().anyMatch(column -> layout.cell(column) != Layout.NONE);
            try {
                sawAll &=
                        new Survey(layout, NumberColumns.of(layout, given, computedWith), findings.values()).run(scan);
            } catch (IOException e) {
                throw InputException.reading(layout.inputName(), e);
            }
        }

        Extent.Seen seen = live ? Extent.Seen.LIVE : sampling && !sawAll ? Extent.Seen.SAMPLE : Extent.Seen.ALL;
        Schema.Builder schema = Schema.builder();
        for (Findings column : findings.values()) {
            schema.column(column.column().name(), column.type(seen));
            column.surprise(seen).map(inputs.settings()::reword).ifPresent(inputs.notes());
        }
        Schema types = schema.build();
        Predicate<Wanted> mustBeNumber = column -> computedWith.contains(column.name())
                && types.column(column.name()).type().family() == ColumnType.Family.DECIMAL;
        return new SourceTypes(
                types,
                names(open.stream().filter(column -> sampling)),
                names(wanted.stream()
                        .filter(column -> column.role() == null
                                && !given.containsKey(column.name())
                                && !mustBeNumber.test(column))),
                names(wanted.stream()
                        .filter(column -> live
                                && !given.containsKey(column.name())
                                && choice instanceof EveryColumn every
                                && every.isUnread(column, layouts))));
    }

    private static Set<String> names(Stream<Wanted> columns) {
        return columns.map(Wanted::name).collect(Collectors.toSet());
    }

    private static Map<String, ColumnType> given(List<Layout> layouts, ColumnChoice choice, ReadSettings settings) {
        Map<String, ColumnType> types = new HashMap<>(choice.types());
        settings.types()
                .forEach((name, type) ->
                        meant(name, layouts).ifPresent(column -> types.put(column.name(), suited(column, type))));
        return types;
    }

    /** The column that {@code --type} means, or none if it names one that is not read. */
    private static Optional<Wanted> meant(String name, List<Layout> layouts) {
        List<Wanted> wanted = layouts.get(0).wanted();
        List<Integer> own =
                ColumnFinder.sameButForCase(wanted.stream().map(Wanted::name).toList(), name, Set.of());
        if (own.size() == 1) {
            return Optional.of(wanted.get(own.get(0)));
        }
        List<Layout> filled = layouts.stream()
                .filter(layout -> !layout.table().columns().isEmpty())
                .toList();
        boolean exists = filled.isEmpty()
                || (Roles.named(name).isPresent() && layouts.get(0).isByRole());
        for (Layout layout : filled) {
            List<Integer> cells = ColumnFinder.called(layout.table().columns(), name);
            exists |= !cells.isEmpty();
            for (Wanted column : wanted) {
                if (cells.contains(layout.cell(column))) {
                    return Optional.of(column);
                }
            }
        }
        if (!exists) {
            throw new LayoutException(
                    "{}",
                    filled.get(0).inputName() + " has no column " + Excerpt.of(name) + ", which --type names. "
                            + ColumnFinder.listing(filled.get(0).table()));
        }
        return Optional.empty();
    }

    private static ColumnType suited(Wanted column, ColumnType type) {
        Role role = column.role();
        if (role == null || type.family() == column.family()) {
            return type;
        }
        if (type.equals(ColumnType.INT64) && column.family() == ColumnType.Family.DECIMAL) {
            return ColumnType.decimal(ColumnType.MAX_NARROW_DIGITS, 0);
        }
        throw new LayoutException(
                "{}",
                "The " + role.columnName() + " cannot be " + type + ". Give a type like --type '" + column.name() + "="
                        + Roles.exampleType(role) + "'.");
    }
}
