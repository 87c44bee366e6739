package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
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
 * The time and some other roles, each under its role's name, whatever an input calls it.
 *
 * @param ofBars the roles that an input of bars must have as well, or null if the job takes every row for a trade or a quote
 * @param checked whether the rows are watched for signs that they mean something else
 */
public record RoleChoice(
        Map<Role, Wanted.Need> needs, @Nullable Set<Role> ofBars, boolean checked) implements ColumnChoice {
    public RoleChoice with(Wanted.Need need, List<Role> roles) {
        Map<Role, Wanted.Need> more = new HashMap<>(needs);
        roles.forEach(role -> more.merge(role, need, BinaryOperator.maxBy(Comparator.naturalOrder())));
        return new RoleChoice(more, ofBars, checked);
    }

    public RoleChoice orBars(List<Role> required) {
        Set<Role> more = new HashSet<>(required);
        more.addAll(Objects.requireNonNullElse(ofBars, Set.of()));
        return new RoleChoice(needs, more, checked);
    }

    public RoleChoice withChecks() {
        return new RoleChoice(needs, ofBars, true);
    }

    @Override
    public ReadSettings settingsFor(Input input, ReadSettings settings, Widths widths) {
        return settings;
    }

    @Override
    public List<Layout> layouts(Inputs inputs) {
        ReadSettings settings = inputs.settings();
        Map<Role, Wanted.Need> sought = new TreeMap<>(needs);
        sought.put(Role.TIME, inputs.needsTime() ? Wanted.Need.VALUE : Wanted.Need.NOTHING);
        if (needs.containsKey(Role.PRICE) && isMidOfQuotes(inputs)) {
            sought.remove(Role.PRICE);
            sought.put(Role.BID, Wanted.Need.COLUMN);
            sought.put(Role.ASK, Wanted.Need.COLUMN);
        }
        List<Wanted> wanted = new ArrayList<>();
        sought.forEach((role, need) -> wanted.add(Wanted.of(role, need)));
        Map<Role, Wanted.Need> ofEachBar = areBars(inputs) ? barNeeds() : Map.of();
        List<Layout> layouts = new ArrayList<>();
        for (Table table : inputs.tables()) {
            RoleCells roles = ofEachBar.isEmpty() || table.columns().isEmpty()
                    ? ColumnFinder.find(table, wanted, settings, inputs.notes())
                    : findBars(table, wanted, ofEachBar, inputs);
            Map<Wanted, Integer> cells = new LinkedHashMap<>();
            sought.forEach((role, need) -> cells.put(Wanted.of(role, need), roles.cell(role)));
            ofEachBar.forEach((role, need) -> cells.put(Wanted.of(role, need), roles.cell(role)));
            layouts.add(new Layout(table, settings, roles, cells, inputs.notes()));
        }
        return layouts;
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
            return inputs.widths().stored(Role.OPEN.columnName()).isPresent();
        }
        return inputs.tables().stream()
                .anyMatch(table -> BarColumns.named(table, inputs.settings())
                        .filter(bars -> bars.areBorneOut(table, inputs.settings()))
                        .isPresent());
    }

    private Map<Role, Wanted.Need> barNeeds() {
        Map<Role, Wanted.Need> all = new EnumMap<>(Role.class);
        Stream.of(Role.VWAP, Role.TRADES).forEach(role -> all.put(role, Wanted.Need.NOTHING));
        Objects.requireNonNull(ofBars).forEach(role -> all.put(role, Wanted.Need.COLUMN));
        Stream.of(Role.OPEN, Role.HIGH, Role.LOW).forEach(role -> all.put(role, Wanted.Need.VALUE));
        return all;
    }

    private static RoleCells findBars(
            Table table, List<Wanted> wanted, Map<Role, Wanted.Need> ofEachBar, Inputs inputs) {
        String name = table.input().name();
        BarColumns bars = BarColumns.named(table, inputs.settings())
                .orElseThrow(() -> new LayoutException(
                        "{}",
                        name + " has no open, high and low, and the job's other rows are bars."
                                + " Make bars of it first, in a run of its own. " + ColumnFinder.listing(table)));
        String asTrades = "--price " + Excerpt.asArgument(bars.close()) + " takes each row for one trade";
        ofEachBar.forEach((role, need) -> {
            if (need != Wanted.Need.NOTHING && !bars.cells().containsKey(role)) {
                throw new LayoutException(
                        "{}",
                        name + " holds bars that do not give their " + role.columnName()
                                + ", which the job needs. Go by volume; or " + asTrades + ". "
                                + ColumnFinder.listing(table));
            }
        });
        inputs.notes()
                .accept(name + ": its rows are bars, so their open, high, low and close are used. " + asTrades + ".");
        return ColumnFinder.find(table, wanted, inputs.settings().choosing(Role.PRICE, bars.close()), inputs.notes())
                .with(bars.cells());
    }
}
