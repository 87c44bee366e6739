package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.names.ArrayPaths;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.diagnostic.Message;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the column of each role in one input: the one that an option names, or else the one with the most usual name. */
public final class ColumnFinder {
    private static final int LISTED_COLUMNS = 40;
    private static final int MOST_PROBED_COLUMNS = 256;

    private final InputTable table;
    private final List<String> columns;
    private final ReadSettings settings;
    private final Consumer<Message> notes;
    private final Map<Role, Integer> cells = new EnumMap<>(Role.class);
    private final Map<Role, List<Integer>> agreeing = new EnumMap<>(Role.class);
    private final ColumnProbe values;
    private int dateCell = NO_CELL;

    private ColumnFinder(InputTable table, ReadSettings settings, Consumer<Message> notes) {
        this.table = table;
        this.columns = table.columns();
        this.settings = settings;
        this.notes = notes;
        values = new ColumnProbe(table, settings);
    }

    /** Finds the roles that a job reads. A missing one is refused if it is required, and otherwise noted. */
    static RoleCells find(InputTable table, Map<Role, Need> needs, ReadSettings settings, Consumer<Message> notes) {
        ColumnFinder finder = new ColumnFinder(table, settings, notes);
        return finder.findAll(needs, role -> finder.doWithout(role, needs));
    }

    /** For a job that reads columns by name: finds the given roles, and any that an option such as the price factor needs. */
    static RoleCells findForOptions(
            InputTable table, Map<Role, Need> wanted, ReadSettings settings, Consumer<Message> notes) {
        ColumnFinder finder = new ColumnFinder(table, settings, notes);
        Map<Role, Need> needs = new TreeMap<>(wanted);
        boolean multiplies = settings.priceFactor().compareTo(BigDecimal.ONE) != 0;
        for (Role role : Role.values()) {
            if (settings.column(role).isPresent()
                    || (role == Role.SYMBOL && settings.has(ReadOption.NAME))
                    || (role == Role.SIZE && settings.has(ReadOption.SIZE_IS))
                    || (Roles.isPrice(role) && multiplies)) {
                needs.putIfAbsent(role, Need.NOTHING);
            }
        }
        RoleCells found = finder.findAll(needs, role -> {
            if (needs.get(role) != Need.NOTHING) {
                finder.doWithout(role, needs);
            } else if (role == Role.SIZE && !settings.is(ReadOption.SIZE_IS, SizeMeaning.NONE)) {
                finder.note(
                        "there is no size column under a usual name, so {} is not used. {} chooses a column.",
                        ReadOption.SIZE_IS,
                        ReadOption.SIZE);
            }
        });
        if (multiplies
                && !finder.columns.isEmpty()
                && found.cells().keySet().stream().noneMatch(Roles::isPrice)) {
            throw finder.refusal(
                    "has no price under a usual name for {} to multiply. Choose one with {}.",
                    ReadOption.PRICE_FACTOR,
                    ReadOption.PRICE.to("COL"));
        }
        return found;
    }

    /** The column that a job would take for a role. */
    public static Optional<String> nameFor(InputTable table, Role role, ReadSettings settings) {
        RoleCells found =
                new ColumnFinder(table, settings, note -> {}).findAll(Map.of(role, Need.VALUE), missing -> {});
        return found.has(role) ? Optional.of(table.columns().get(found.cell(role))) : Optional.empty();
    }

    /** The cell that an option names for a role. */
    static int named(InputTable table, ReadSettings settings, Role role, String name) {
        return new ColumnFinder(table, settings, note -> {}).only(role, name);
    }

    /** The likeliest cell of a role by names alone, or {@link Records#NO_CELL}. It refuses nothing and notes nothing. */
    public static int lookUp(List<String> columns, ReadSettings settings, Role role) {
        List<Integer> chosen =
                settings.column(role).map(name -> called(columns, name)).orElse(List.of());
        List<Integer> found = chosen.isEmpty() ? new RankedColumns(columns, settings, role).all() : chosen;
        return found.isEmpty() ? NO_CELL : found.get(0);
    }

    /** The sentence that lists an input's columns. */
    public static String listing(InputTable table) {
        List<String> named =
                table.columns().stream().filter(name -> !name.isEmpty()).toList();
        return "Its columns are "
                + named.stream().limit(LISTED_COLUMNS).map(Excerpt::of).collect(Collectors.joining(", "))
                + (named.size() > LISTED_COLUMNS ? " and " + (named.size() - LISTED_COLUMNS) + " more." : ".");
    }

    /** The cells that a user may mean by a name: those spelt so, or else those that differ in case and decoration. */
    public static List<Integer> called(List<String> columns, String name) {
        List<Integer> exact = where(columns, column -> !column.isEmpty() && column.equals(name));
        String plain = UsualNames.plain(name);
        return exact.isEmpty() && !plain.isEmpty()
                ? where(columns, column -> UsualNames.plain(column).equals(plain))
                : exact;
    }

    /** The cells with exactly this name, or else those that differ in case alone and are not exactly one of the other names. */
    public static List<Integer> sameButForCase(List<String> columns, String name, Set<String> others) {
        List<Integer> exact = where(columns, name::equals);
        return exact.isEmpty()
                ? where(columns, column -> column.equalsIgnoreCase(name) && !others.contains(column))
                : exact;
    }

    private static List<Integer> where(List<String> columns, Predicate<String> test) {
        return IntStream.range(0, columns.size())
                .filter(cell -> test.test(columns.get(cell)))
                .boxed()
                .toList();
    }

    private RoleCells findAll(Map<Role, Need> needs, Consumer<Role> missing) {
        if (columns.isEmpty()) {
            notes.accept(Message.of("{} is empty.", table.name()));
            return new RoleCells(cells, NO_CELL, agreeing);
        }
        Set<Role> roles = needs.keySet();
        // What the user names is taken first, so that it is no candidate for another role.
        roles.forEach(role -> settings.column(role).ifPresent(name -> takeNamed(role, name)));
        for (Role role : roles) {
            boolean found = cells.containsKey(role)
                    || takeUsual(role)
                    || (role == Role.TIME && needs.get(role) == Need.VALUE && takeOnlyTimestamps());
            if (!found) {
                missing.accept(role);
            }
        }
        if (dateCell == NO_CELL && !settings.has(ReadOption.DATE)) {
            List<Integer> dates = new ArrayList<>(where(columns, UsualNames::isDate));
            if (dates.size() > 1) {
                dates.removeIf(cell -> UsualNames.isBeside(columns.get(cell)));
            }
            dates.removeAll(cells.values());
            dateCell = dates.size() == 1 ? dates.get(0) : NO_CELL;
        }
        Integer time = cells.get(Role.TIME);
        if (time != null
                && UsualNames.saysUtc(columns.get(time))
                && !settings.zone().normalized().equals(ZoneOffset.UTC)) {
            note(
                    "{} is named for UTC, but a time without an offset is read in {}. {} changes that.",
                    Excerpt.of(columns.get(time)),
                    settings.zone(),
                    ReadOption.INPUT_ZONE.to("UTC"));
        }
        Integer symbol = cells.get(Role.SYMBOL);
        if (symbol != null
                && settings.has(ReadOption.NAME)
                && (symbol < table.width() || settings.has(ReadOption.SYMBOL))) {
            note("symbols come from {}, so {} is not used.", Excerpt.of(columns.get(symbol)), ReadOption.NAME);
        }
        return new RoleCells(cells, dateCell, agreeing);
    }

    private void takeNamed(Role role, String name) {
        String[] parts = name.split(",", -1);
        if (role == Role.TIME && parts.length == 2 && !columns.contains(name)) {
            if (settings.has(ReadOption.DATE)) {
                throw new LayoutException(
                        "Both {} and {} give the day. Leave one out.", ReadOption.DATE, ReadOption.TIME.to(name));
            }
            dateCell = only(role, parts[0].strip());
            cells.put(role, only(role, parts[1].strip()));
        } else if (role == Role.SYMBOL && table.width() < columns.size()) {
            cells.put(role, table.width());
        } else if (role == Role.PRICE
                && settings.priceSide().isPresent()
                && called(columns, name).isEmpty()) {
            int side = lookUp(columns, settings, settings.priceSide().get());
            cells.put(role, side == NO_CELL ? only(role, name) : side);
        } else if (role != Role.SIZE || !settings.is(ReadOption.SIZE_IS, SizeMeaning.NONE)) {
            cells.put(role, only(role, name));
        }
    }

    private int only(Role role, String name) {
        List<Integer> found = called(columns, name);
        if (found.isEmpty()
                && settings.ownSettings()
                        .filter(own -> own.containsKey(Roles.option(role)))
                        .isPresent()) {
            // The name may have come from either option.
            throw refusal(
                    "has no column {} for the {}. Choose one with {}.",
                    Excerpt.of(name),
                    role.columnName(),
                    Roles.option(role).to("COL"));
        }
        if (found.isEmpty()) {
            throw refusal("has no column {}, which {} names.", Excerpt.of(name), Roles.option(role));
        }
        if (found.size() > 1) {
            throw refusal(
                    "has several columns {}, which {} names. Give them names of their own, in the header or with {}.",
                    Excerpt.of(name),
                    Roles.option(role),
                    ReadOption.COLUMNS);
        }
        String column = columns.get(found.get(0));
        if (role != Role.BID
                && role != Role.ASK
                && columns.stream().anyMatch(other -> ArrayPaths.isRepeatedBy(column, other))) {
            throw refusal(
                    "has more elements than the one that {} lies in, and they would go unread. {} makes a row of each, in which a column goes by its own key.",
                    Excerpt.of(column),
                    ArrayPaths.rowsOption(column));
        }
        return found.get(0);
    }

    private boolean takeUsual(Role role) {
        RankedColumns ranked = new RankedColumns(columns, settings, role);
        List<Integer> candidates = ranked.all().stream()
                .filter(cell -> cell != dateCell && !cells.containsValue(cell))
                .toList();
        if (candidates.isEmpty()) {
            return false;
        }
        List<Integer> equals = ranked.bestOf(role == Role.TIME ? withoutTimesOfDay(ranked, candidates) : candidates);
        refuseInArray(role, columns.get(equals.get(0)));
        int best = equals.size() == 1 ? equals.get(0) : settleTie(role, equals);
        cells.put(role, best);
        List<Integer> others = candidates.stream()
                .filter(cell -> cell != best
                        && !UsualNames.isDate(columns.get(cell))
                        && !UsualNames.isBeside(columns.get(cell)))
                .toList();
        String name = columns.get(best);
        if (!others.isEmpty()
                || UsualNames.hasRemark(name)
                || UsualNames.isDate(name)
                || !UsualNames.leaf(name).equals(name)) {
            note(
                    "the {} is {}{}. {} chooses another column.",
                    role.columnName(),
                    Excerpt.of(name),
                    others.isEmpty() ? "" : ", not " + names(others),
                    Roles.option(role));
        }
        return true;
    }

    /**
     * Prefers full timestamps to times of day. If a date is given elsewhere, a time of day loses only to a timestamp with an
     * equally usual name.
     */
    private List<Integer> withoutTimesOfDay(RankedColumns ranked, List<Integer> candidates) {
        boolean hasDay = settings.has(ReadOption.DATE)
                || candidates.stream()
                        .anyMatch(cell -> UsualNames.isDate(columns.get(cell)) && !values.holdsTimestamps(cell));
        List<Integer> rivals = hasDay ? ranked.bestOf(candidates) : candidates;
        if (rivals.size() == 1
                || settings.has(ReadOption.TIME_FORMAT)
                || ranked.bestOf(rivals).stream().noneMatch(values::holdsTimesOfDay)) {
            return candidates;
        }
        List<Integer> whole = rivals.stream()
                .filter(cell -> !UsualNames.isDate(columns.get(cell)) && values.holdsTimestamps(cell))
                .toList();
        return whole.isEmpty() ? candidates : whole;
    }

    private int settleTie(Role role, List<Integer> equals) {
        List<Integer> filled = equals.stream().filter(values::hasValues).toList();
        // A live input may yet fill a column that is empty so far.
        List<Integer> rivals = filled.isEmpty() || table.isLive() ? equals : filled;
        int best = values.bestOfAgreeing(role, rivals);
        if (best == NO_CELL) {
            throw refusal(
                    "has several columns that could be the {}: {}. Choose one with {}.",
                    role.columnName(),
                    names(equals),
                    Roles.option(role).to("COL"));
        }
        agreeing.put(role, equals.stream().filter(cell -> cell != best).toList());
        return best;
    }

    private void refuseInArray(Role role, String column) {
        if (!ArrayPaths.isInElement(column)) {
            return;
        }
        boolean isAlone = columns.stream().noneMatch(other -> ArrayPaths.isRepeatedBy(column, other));
        boolean isLevel = role == Role.BID || role == Role.ASK || !ArrayPaths.mayBeInRows(column);
        throw refusal(
                "has a {} only inside an array, as {}, whose other elements would go unread. {}",
                role.columnName(),
                Excerpt.of(column),
                isLevel
                        ? Message.of(
                                "If that is meant, give {}.", Roles.option(role).to(column))
                        : Message.of(
                                "{} makes a row of each{}",
                                ArrayPaths.rowsOption(column),
                                isAlone
                                        ? Message.of(
                                                "; or, if there is never another, give {}.",
                                                Roles.option(role).to(column))
                                        : "."));
    }

    /** An input's only column of timestamps is its time, under any name. */
    private boolean takeOnlyTimestamps() {
        List<Integer> found =
                where(columns, column -> !column.isEmpty() && !VendorNames.hasColumn("time.other", column)).stream()
                        .filter(cell -> columns.size() <= MOST_PROBED_COLUMNS
                                && !cells.containsValue(cell)
                                && values.holdsTimestamps(cell))
                        .toList();
        if (found.size() != 1) {
            return false;
        }
        refuseInArray(Role.TIME, columns.get(found.get(0)));
        cells.put(Role.TIME, found.get(0));
        note("the time is " + names(found) + ", its only column of timestamps.");
        return true;
    }

    private void doWithout(Role role, Map<Role, Need> needs) {
        String missing = "no " + role.columnName() + " column";
        if (role == Role.SYMBOL) {
            if (!settings.has(ReadOption.NAME)) {
                note(
                        "there is {}, so it is one instrument, {}. {} names it, and {} chooses a column.",
                        missing,
                        Excerpt.of(settings.instrument(table.input())),
                        ReadOption.NAME,
                        ReadOption.SYMBOL);
            }
        } else if (role == Role.SIZE && settings.is(ReadOption.SIZE_IS, SizeMeaning.NONE)) {
            if (needs.get(role) != Need.NOTHING) {
                throw refusal(
                        "has no sizes, as {} says, and the job needs them. Count trades instead.",
                        ReadOption.SIZE_IS.to("none"));
            }
        } else if (needs.get(role) != Need.NOTHING || (role == Role.SIZE && settings.has(ReadOption.SIZE_IS))) {
            boolean quotes = role == Role.PRICE
                    && lookUp(columns, settings, Role.BID) != NO_CELL
                    && lookUp(columns, settings, Role.ASK) != NO_CELL;
            throw refusal(
                    "has {} under a usual name. {}Choose one with {}{}.",
                    missing,
                    quotes ? Message.of("For its quotes, give {}. ", Roles.PRICE_OPTIONS) : "",
                    Roles.option(role).to("COL"),
                    settings.columns().isEmpty() && role == Role.TIME
                            ? Message.of(
                                    "; or, if its first line is no header, name the columns, as in {}",
                                    ReadOption.COLUMNS.to(
                                            needs.containsKey(Role.BID) ? "time,bid,ask" : "time,price,size"))
                            : "");
        } else if (role != Role.TIME) {
            note(
                    "there is {}, so each {} is null. {} chooses a column.",
                    missing,
                    role.columnName(),
                    Roles.option(role));
        }
    }

    private String names(List<Integer> someCells) {
        return someCells.stream().map(columns::get).map(Excerpt::of).collect(Collectors.joining(" or "));
    }

    private void note(String template, Object... arguments) {
        notes.accept(Message.of("{}: ", table.name()).then(template, arguments));
    }

    private LayoutException refusal(String template, Object... arguments) {
        return new LayoutException("{} {} {}", table.name(), Message.of(template, arguments), listing(table));
    }
}
