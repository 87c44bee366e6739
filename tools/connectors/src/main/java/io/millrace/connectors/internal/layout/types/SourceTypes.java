package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.AllColumnsMapping;
import io.millrace.connectors.internal.layout.ColumnFinder;
import io.millrace.connectors.internal.layout.ColumnMapping;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.ColumnUse;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.checks.RowRules;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.layout.types.ValueWidths.Seen;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The types that suit all inputs of a source.
 *
 * @param schema the wanted columns
 * @param sampled the columns whose type rests on a sample, so that a value that it cannot hold calls for starting over
 * @param inferred the columns whose kind of type came from their values, now or in the run that is being resumed
 * @param unread the inferred columns of a feed that the job does not read
 * @param skipped the columns of typed inputs that the job does not read, which are left null
 */
public record SourceTypes(
        Schema schema, Set<String> sampled, Set<String> inferred, Set<String> unread, Set<String> skipped) {
    /** Surveys the inputs, as far as the types that are not given call for. */
    public static SourceTypes find(List<RowRules> rules, ColumnMapping mapping, ColumnMapping.Inputs inputs) {
        List<Layout> layouts = rules.stream().map(RowRules::layout).toList();
        Map<String, ColumnType> given = given(layouts, mapping, inputs.settings());
        List<ColumnProfile> profiles = new ArrayList<>();
        Set<String> skipped = new HashSet<>();
        for (ColumnRequest column : layouts.get(0).wanted()) {
            layouts.forEach(layout -> requireReadable(column, layout, mapping));
            Optional<ColumnType> own =
                    isUnread(column, mapping) && rules.stream().noneMatch(input -> input.needsValues(column))
                            ? ownType(column, layouts)
                            : Optional.empty();
            own.ifPresent(type -> skipped.add(column.name()));
            Optional<ColumnType> known = Optional.ofNullable(given.get(column.name()))
                    .or(() -> inputs.typePolicy().stored(column.name()))
                    .or(() -> own)
                    .or(() -> exactType(column, layouts, mapping))
                    .map(type -> suited(column, type));
            profiles.add(new ColumnProfile(column, known.orElse(null), mapping.useOf(column, layouts)));
        }
        boolean live =
                layouts.stream().anyMatch(Layout::isLive) || inputs.settings().is(ReadOption.FOLLOW, true);
        List<ColumnProfile> measured = profiles.stream()
                .filter(found -> !skipped.contains(found.column.name()))
                .toList();
        boolean sampling = inputs.typePolicy().isSampled() && !live;
        boolean sawAll = true;
        for (RowRules input : rules) {
            boolean scan = !sampling
                    && profiles.stream()
                            .anyMatch(found -> found.isOpen() && input.layout().has(found.column));
            sawAll &= new InputProfiler(input, NumberColumns.of(input.layout(), given, measured), measured).run(scan);
        }

        Seen seen = live ? Seen.LIVE : sampling && !sawAll ? Seen.SAMPLE : Seen.ALL;
        Schema.Builder schema = Schema.builder();
        Set<String> sampled = new HashSet<>();
        Set<String> inferred = new HashSet<>();
        Set<String> unread = new HashSet<>();
        for (ColumnProfile found : profiles) {
            String name = found.column.name();
            ColumnType type = given.containsKey(name)
                    ? found.type(seen)
                    : inputs.typePolicy().widened(name, found.type(seen));
            schema.column(name, type);
            found.whyText(seen).ifPresent(inputs.notes());
            if (sampling && found.isOpen()) {
                sampled.add(name);
            }
            if (given.containsKey(name)) {
                continue;
            }
            boolean mustBeNumber = found.inference.isForArithmetic() && type.family() == Family.DECIMAL;
            if (found.column.role() == null && !mustBeNumber) {
                inferred.add(name);
            }
            if (live
                    && isUnread(found.column, mapping)
                    && rules.stream().noneMatch(input -> input.dependsOn(found.column))) {
                unread.add(name);
            }
        }
        return new SourceTypes(schema.build(), sampled, inferred, unread, skipped);
    }

    private static boolean isUnread(ColumnRequest column, ColumnMapping mapping) {
        return mapping instanceof AllColumnsMapping every
                && !every.keepsAll()
                && !every.mayRead().test(column.name());
    }

    /** The type that all inputs promise for a column, unless its role or a query calls for another kind. */
    private static Optional<ColumnType> exactType(ColumnRequest column, List<Layout> layouts, ColumnMapping mapping) {
        List<Optional<ColumnType>> types = layouts.stream()
                .map(layout -> layout.table().hasExactTypes() && layout.has(column) && !layout.isMultiplied(column)
                        ? layout.table().type(layout.cell(column))
                        : Optional.<ColumnType>empty())
                .distinct()
                .toList();
        boolean isForQuery = mapping.useOf(column, layouts) != ColumnUse.BY_PROGRAM;
        return types.get(0)
                .filter(type -> types.size() == 1 && (column.role() == null || type.family() == column.family()))
                .filter(type -> !isForQuery || (type.family() != Family.INT64 && type.family() != Family.TEXT));
    }

    /** A type that the inputs have for a column, if all that have the column are typed. */
    private static Optional<ColumnType> ownType(ColumnRequest column, List<Layout> layouts) {
        List<Optional<ColumnType>> types = layouts.stream()
                .filter(layout -> layout.has(column))
                .map(layout -> layout.table().type(layout.cell(column)))
                .toList();
        return types.isEmpty() || types.contains(Optional.empty()) ? Optional.empty() : types.get(0);
    }

    private static void requireReadable(ColumnRequest column, Layout layout, ColumnMapping mapping) {
        Optional<String> why =
                layout.has(column) ? layout.table().whyUnreadable(layout.cell(column)) : Optional.empty();
        if (why.isEmpty()) {
            return;
        }
        String name = Excerpt.of(layout.column(column));
        if (!(mapping instanceof AllColumnsMapping every) || every.mayRead().test(column.name())) {
            throw layout.refusal(
                    "has a column {} that {}, and the job reads it. Read other columns, or write a copy in which it is flat.",
                    name,
                    why.get());
        } else if (every.keepsAll()) {
            layout.note("{} {}, so it is left null.", name, why.get());
        }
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
