package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.ArrayPaths;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.DefaultDecimalMark;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOption;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The columns of an input whose rows are bars. Market snapshots also have an open, a high and a low, but those are for the day
 * so far and repeat from row to row, which tells the two apart.
 *
 * @param cells of the roles that only bars have
 * @param close the name of the column with each bar's last price
 */
record BarColumns(Map<Role, Integer> cells, String close) {
    private static final List<Role> NEEDED = List.of(Role.OPEN, Role.HIGH, Role.LOW);

    /** With this many repeats, the rows are snapshots even though a column is named as a close. */
    private static final int LEAST_REPEATS = 3;

    /** The columns that an input has if it is one of bars, by their names alone. */
    static Optional<BarColumns> named(InputTable table, ReadSettings settings) {
        List<String> columns = table.columns();
        Map<Role, Integer> cells = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            if (Roles.isOfBars(role)) {
                find(columns, "bar." + role.columnName()).ifPresent(cell -> cells.put(role, cell));
            }
        }
        if (settings.has(ReadOption.CLOSE) && !columns.isEmpty()) {
            return Optional.of(given(table, settings, cells));
        }
        if (!cells.keySet().containsAll(NEEDED) || settings.has(ReadOption.PRICE)) {
            return Optional.empty();
        }
        int price = ColumnFinder.lookUp(columns, settings, Role.PRICE);
        Optional<Integer> close = find(columns, "bar.close");
        if (price == NO_CELL) {
            return close.map(cell -> new BarColumns(cells, columns.get(cell)));
        }
        // Beside a last price, a close is usually yesterday's. The values decide later.
        return Optional.of(new BarColumns(cells, columns.get(close.orElse(price))));
    }

    private static BarColumns given(InputTable table, ReadSettings settings, Map<Role, Integer> cells) {
        String close = settings.get(ReadOption.CLOSE).orElseThrow();
        List<Integer> found = ColumnFinder.called(table.columns(), close);
        if (settings.has(ReadOption.PRICE)) {
            throw new LayoutException(
                    "{} takes each row for a bar, and {} for a trade. Leave one out.",
                    ReadOption.CLOSE,
                    ReadOption.PRICE);
        }
        if (found.size() != 1 || !cells.keySet().containsAll(NEEDED)) {
            throw new LayoutException(
                    "{} lacks the columns of bars that {} calls for: an open, a high, a low and {}. {}",
                    table.name(),
                    ReadOption.CLOSE,
                    Excerpt.of(close),
                    ColumnFinder.listing(table));
        }
        return new BarColumns(cells, table.columns().get(found.get(0)));
    }

    /** Of names that differ in case alone, the one in lower case counts. */
    private static Optional<Integer> find(List<String> columns, String key) {
        return IntStream.range(0, columns.size())
                .filter(cell -> VendorNames.hasColumn(key, columns.get(cell))
                        && !UsualNames.isBeside(columns.get(cell))
                        && !ArrayPaths.isInElement(columns.get(cell)))
                .boxed()
                .min(Comparator.comparingInt((Integer cell) ->
                                UsualNames.parents(columns.get(cell)).size())
                        .thenComparing(cell ->
                                !columns.get(cell).equals(columns.get(cell).toLowerCase(Locale.ROOT))));
    }

    /**
     * Whether the first rows look like bars. If there are too few to tell, the name of the last price decides.
     *
     * @throws LayoutException if that does not tell either
     */
    boolean areBorneOut(InputTable table, ReadSettings settings) {
        if (settings.has(ReadOption.CLOSE)) {
            return true;
        }
        int price = ColumnFinder.lookUp(table.columns(), settings, Role.PRICE);
        Repeats repeats = new Repeats(ColumnFinder.lookUp(table.columns(), settings, Role.SYMBOL));
        new ColumnProbe(table, settings).probe(repeats::add);
        boolean isLikeSnapshots = ColumnFinder.lookUp(table.columns(), settings, Role.BID) != NO_CELL
                || VendorNames.hasAnyColumn("snapshot.size", table.columns());
        // A rolling 24-hour open moves while the high and low stay, but so may the open of a few quiet bars.
        if (isLikeSnapshots || repeats.sameRange >= LEAST_REPEATS) {
            repeats.same += repeats.sameRange;
        } else {
            repeats.changed += repeats.sameRange;
        }
        boolean repeated = repeats.same > repeats.changed;
        if (price == NO_CELL) {
            return !repeated || repeats.same < LEAST_REPEATS;
        }
        if (repeats.same + repeats.changed > 0) {
            return !repeated;
        }
        // A file with one row for each symbol gives the same bars whether those rows are bars or snapshots.
        boolean isAll = !table.isLive() && table.columns().get(price).equals(close);
        if (isLikeSnapshots || isAll || VendorNames.hasColumn("bar.last", close)) {
            return !isLikeSnapshots;
        }
        if (!table.isLive()) {
            return false;
        }
        throw new LayoutException(
                "{} has an open, a high and a low, and too few rows so far to tell whether they are each row's own. Give {} if each row is a bar, or {} "
                        + "if it is a trade.",
                table.name(),
                ReadOption.CLOSE.to(Excerpt.asArgument(close)),
                ReadOption.PRICE.to(Excerpt.asArgument(table.columns().get(price))));
    }

    /**
     * Counts the rows whose open, high and low repeat or extend those of the same symbol's previous row, as a snapshot's do.
     */
    private final class Repeats {
        private final int symbolCell;
        private final DecimalParser parser = new DecimalParser(BigDecimal.ONE);
        private final Map<String, double[]> previous = new HashMap<>();
        int same;
        int sameRange;
        int changed;

        Repeats(int symbolCell) {
            this.symbolCell = symbolCell;
        }

        void add(Records record) {
            DefaultDecimalMark.of(record).applyTo(parser);
            double[] now = NEEDED.stream()
                    .mapToDouble(role -> CellValues.number(record, cells.getOrDefault(role, NO_CELL), parser))
                    .toArray();
            if (Arrays.stream(now).anyMatch(Double::isNaN)) {
                return;
            }
            double[] before = previous.put(symbolCell == NO_CELL ? "" : record.cell(symbolCell), now);
            if (before != null && !(Arrays.equals(before, now) && now[1] == now[2])) {
                boolean hasRange = now[1] > now[2];
                if (hasRange && now[0] == before[0] && now[1] >= before[1] && now[2] <= before[2]) {
                    same++;
                } else if (hasRange && now[1] == before[1] && now[2] == before[2]) {
                    sameRange++;
                } else {
                    changed++;
                }
            }
        }
    }
}
