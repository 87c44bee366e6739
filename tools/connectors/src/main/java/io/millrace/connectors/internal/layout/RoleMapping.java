package io.millrace.connectors.internal.layout;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the time and some other roles, each under the role's own name, whatever an input calls it.
 *
 * @param ofBars the roles that an input of bars must have as well, or null if the job takes every row for a trade or a quote
 * @param checked whether the rows are watched for signs that they mean something else
 */
public record RoleMapping(Map<Role, Need> needs, @Nullable Set<Role> ofBars, boolean checked) implements ColumnMapping {
    public RoleMapping with(Need need, List<Role> roles) {
        Map<Role, Need> more = new HashMap<>(needs);
        roles.forEach(role -> more.merge(role, need, BinaryOperator.maxBy(Comparator.naturalOrder())));
        return new RoleMapping(more, ofBars, checked);
    }

    public RoleMapping orBars(List<Role> required) {
        Set<Role> more = new HashSet<>(required);
        more.addAll(Objects.requireNonNullElse(ofBars, Set.of()));
        return new RoleMapping(needs, more, checked);
    }

    public RoleMapping withChecks() {
        return new RoleMapping(needs, ofBars, true);
    }

    @Override
    public ReadSettings settingsFor(InputSource input, ReadSettings settings, TypePolicy typePolicy) {
        return settings;
    }

    @Override
    public List<Layout> layouts(Inputs inputs) {
        ReadSettings settings = inputs.settings();
        Map<Role, Need> sought = new TreeMap<>(needs);
        sought.put(Role.TIME, inputs.needsTime() ? Need.VALUE : Need.NOTHING);
        if (needs.containsKey(Role.PRICE) && isMidOfQuotes(inputs)) {
            sought.remove(Role.PRICE);
            sought.put(Role.BID, Need.COLUMN);
            sought.put(Role.ASK, Need.COLUMN);
        }

        Map<Role, Need> ofEachBar = areBars(inputs) ? barNeeds() : Map.of();
        CarriedColumns carried =
                new CarriedColumns(inputs, Stream.concat(sought.keySet().stream(), ofEachBar.keySet().stream()));
        List<Layout> layouts = new ArrayList<>();
        for (InputTable table : inputs.tables()) {
            RoleCells roles = ofEachBar.isEmpty() || table.columns().isEmpty()
                    ? ColumnFinder.find(table, sought, settings, inputs.notes())
                    : findBars(table, sought, ofEachBar, inputs);
            Map<ColumnRequest, Integer> cells = new LinkedHashMap<>();
            for (Map<Role, Need> some : List.of(sought, ofEachBar)) {
                some.forEach(
                        (role, need) -> cells.put(new ColumnRequest(role.columnName(), role, need), roles.cell(role)));
            }
            cells.putAll(carried.cellsIn(table));
            layouts.add(new Layout(table, settings, roles, cells, inputs.notes()));
        }
        return layouts;
    }

    @Override
    public ColumnUse useOf(ColumnRequest column, List<Layout> layouts) {
        return Objects.requireNonNullElse(column.carriedFor(), ColumnUse.BY_PROGRAM);
    }

    private static boolean isMidOfQuotes(Inputs inputs) {
        return inputs.settings().isPriceMid()
                && inputs.tables().stream()
                        .allMatch(table ->
                                ColumnFinder.called(table.columns(), "mid").isEmpty());
    }

    /** A run that is resumed keeps to what its first start found. */
    private boolean areBars(Inputs inputs) {
        if (ofBars == null) {
            return false;
        }
        if (inputs.isResumed()) {
            return Stream.of(Role.OPEN, Role.HIGH, Role.LOW)
                    .allMatch(role ->
                            inputs.typePolicy().stored(role.columnName()).isPresent());
        }
        return inputs.tables().stream()
                .anyMatch(table -> BarColumns.named(table, inputs.settings())
                        .filter(bars -> bars.areBorneOut(table, inputs.settings()))
                        .isPresent());
    }

    private Map<Role, Need> barNeeds() {
        Map<Role, Need> all = new EnumMap<>(Role.class);
        Stream.of(Role.VWAP, Role.TRADES).forEach(role -> all.put(role, Need.NOTHING));
        requireNonNull(ofBars).forEach(role -> all.put(role, Need.COLUMN));
        Stream.of(Role.OPEN, Role.HIGH, Role.LOW).forEach(role -> all.put(role, Need.VALUE));
        return all;
    }

    private static RoleCells findBars(
            InputTable table, Map<Role, Need> sought, Map<Role, Need> ofEachBar, Inputs inputs) {
        String name = table.name();
        BarColumns bars = BarColumns.named(table, inputs.settings())
                .orElseThrow(() -> new LayoutException(
                        "{} has no open, high and low, and the job's other rows are bars. Make bars of it first, in a run of its own. {}",
                        name,
                        ColumnFinder.listing(table)));
        Message asTrades =
                Message.of("{} takes each row for one trade", ReadOption.PRICE.to(Excerpt.asArgument(bars.close())));
        ofEachBar.forEach((role, need) -> {
            if (need != Need.NOTHING && !bars.cells().containsKey(role)) {
                throw new LayoutException(
                        "{} holds bars that do not give their {}, which the job needs. Go by volume; or {}. {}",
                        name,
                        role.columnName(),
                        asTrades,
                        ColumnFinder.listing(table));
            }
        });
        inputs.notes()
                .accept(Message.of(
                        "{}: its rows are bars, so their open, high, low and close are used. {}.", name, asTrades));
        return ColumnFinder.find(table, sought, inputs.settings().choosing(Role.PRICE, bars.close()), inputs.notes())
                .with(bars.cells());
    }
}
