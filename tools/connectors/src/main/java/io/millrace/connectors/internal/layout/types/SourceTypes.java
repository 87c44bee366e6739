package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.AllColumnsMapping;
import io.millrace.connectors.internal.layout.ColumnFinder;
import io.millrace.connectors.internal.layout.ColumnMapping;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.checks.RowRules;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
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
public record SourceTypes(Schema schema, Set<String> sampled, Set<String> inferred, Set<String> unread) {
    /** Surveys the inputs, as far as the types that are not given call for. */
    public static SourceTypes find(List<RowRules> rules, ColumnMapping mapping, ColumnMapping.Inputs inputs) {
        List<Layout> layouts = rules.stream().map(RowRules::layout).toList();
        List<ColumnRequest> wanted = layouts.get(0).wanted();
        Map<String, ColumnType> given = given(layouts, mapping, inputs.settings());
        Map<ColumnRequest, ColumnProfile> profiles = new LinkedHashMap<>();
        for (ColumnRequest column : wanted) {
            Optional<ColumnType> known = Optional.ofNullable(given.get(column.name()))
                    .or(() -> inputs.typePolicy().stored(column.name()))
                    .map(type -> suited(column, type));
            profiles.put(column, new ColumnProfile(column, known.orElse(null)));
        }
        if (mapping instanceof AllColumnsMapping every) {
            profiles.forEach((column, found) -> found.inference().expect(every.useOf(column, layouts)));
        }
        Set<String> computedWith = names(profiles.values().stream()
                .filter(found -> found.inference().isForArithmetic())
                .map(ColumnProfile::column));
        List<ColumnRequest> open = profiles.values().stream()
                .filter(ColumnProfile::isOpen)
                .map(ColumnProfile::column)
                .toList();

        boolean live = layouts.stream().anyMatch(layout -> layout.isLive());
        boolean sampling = inputs.typePolicy().isSampled() && !live;
        boolean sawAll = true;
        for (RowRules input : rules) {
            Layout layout = input.layout();
            boolean scan = !sampling && open.stream().anyMatch(column -> layout.has(column));
            try {
                sawAll &= new InputProfiler(input, NumberColumns.of(layout, given, computedWith), profiles.values())
                        .run(scan);
            } catch (IOException e) {
                throw InputException.reading(layout.inputName(), e);
            }
        }

        ValueWidths.Seen seen =
                live ? ValueWidths.Seen.LIVE : sampling && !sawAll ? ValueWidths.Seen.SAMPLE : ValueWidths.Seen.ALL;
        Schema.Builder schema = Schema.builder();
        for (ColumnProfile column : profiles.values()) {
            schema.column(column.column().name(), column.type(seen));
            column.whyText(seen).ifPresent(inputs.notes());
        }
        Schema types = schema.build();
        Predicate<ColumnRequest> mustBeNumber = column -> computedWith.contains(column.name())
                && types.column(column.name()).type().family() == Family.DECIMAL;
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
                                && mapping instanceof AllColumnsMapping every
                                && !every.mayRead().test(column.name())
                                && rules.stream().noneMatch(input -> input.dependsOn(column)))));
    }

    private static Set<String> names(Stream<ColumnRequest> columns) {
        return columns.map(ColumnRequest::name).collect(Collectors.toSet());
    }

    private static Map<String, ColumnType> given(List<Layout> layouts, ColumnMapping mapping, ReadSettings settings) {
        Map<String, ColumnType> types = new HashMap<>(mapping.types());
        settings.types()
                .forEach((name, type) ->
                        meant(name, layouts).ifPresent(column -> types.put(column.name(), suited(column, type))));
        return types;
    }

    /** The column that {@link ReadOption#TYPE} means, or none if it names one that is not read. */
    private static Optional<ColumnRequest> meant(String name, List<Layout> layouts) {
        List<ColumnRequest> wanted = layouts.get(0).wanted();
        List<Integer> own = ColumnFinder.sameButForCase(
                wanted.stream().map(ColumnRequest::name).toList(), name, Set.of());
        if (own.size() == 1) {
            return Optional.of(wanted.get(own.get(0)));
        }
        List<Layout> filled =
                layouts.stream().filter(layout -> !layout.columns().isEmpty()).toList();
        boolean exists = filled.isEmpty()
                || (Roles.named(name).isPresent() && layouts.get(0).isByRole());
        for (Layout layout : filled) {
            List<Integer> cells = ColumnFinder.called(layout.columns(), name);
            exists |= !cells.isEmpty();
            for (ColumnRequest column : wanted) {
                if (cells.contains(layout.cell(column))) {
                    return Optional.of(column);
                }
            }
        }
        if (!exists) {
            throw new LayoutException(
                    "{} has no column {}, which {} names. {}",
                    filled.get(0).inputName(),
                    Excerpt.of(name),
                    ReadOption.TYPE,
                    ColumnFinder.listing(filled.get(0).table()));
        }
        return Optional.empty();
    }

    private static ColumnType suited(ColumnRequest column, ColumnType type) {
        Role role = column.role();
        if (role == null || type.family() == column.family()) {
            return type;
        }
        if (type.equals(ColumnType.INT64) && column.family() == Family.DECIMAL) {
            return ColumnType.decimal(ColumnType.MAX_NARROW_DIGITS, 0);
        }
        throw new LayoutException(
                "The {} cannot be {}. Give a type like {}.",
                role.columnName(),
                type,
                ReadOption.TYPE.to("'" + column.name() + "=" + Roles.exampleType(role) + "'"));
    }
}
