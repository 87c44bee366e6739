package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;
import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.ConditionNames;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.parse.EpochUnit;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellSpellings;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.MutableBytes;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a condition sees of one input: the source's own, and any others that it mentions. The types of all but roles
 * come from the first values, with room to spare, since none of them is stored.
 */
final class ConditionColumns {
    private static final int LEAST_SCALE = 18;
    private static final int MOST_LISTED = 100;
    private static final ColumnType TEXT = ColumnType.text(ColumnType.MAX_TEXT_BYTES);

    private final Layout layout;
    private final InputCondition where;
    private final ConditionNames names;
    private final Map<String, ColumnRequest> own = new LinkedHashMap<>();
    private final Map<String, Integer> cells = new LinkedHashMap<>();
    private final Schema schema;
    private final boolean isSound;
    private final boolean mentionsOthers;

    ConditionColumns(Layout layout, InputCondition where) {
        this.layout = layout;
        this.where = where;
        names = new ConditionNames(where);
        for (ColumnRequest column : layout.wanted()) {
            own.put(column.name(), column);
            cells.put(column.name(), layout.cell(column));
        }
        List<String> columns = layout.columns();
        names.cellsAmong(columns).forEach(cell -> add(UsualNames.withoutMark(columns.get(cell)), cell));
        Schema likely = schema(TEXT);
        Schema tried = where.suits(likely) ? likely : schema(decimal(0));
        isSound = where.suits(tried);
        mentionsOthers = cells.size() > own.size();
        if (!isSound) {
            // The message about the mistake then lists these too.
            IntStream.range(0, Math.min(columns.size(), MOST_LISTED))
                    .filter(cell -> !columns.get(cell).isEmpty())
                    .forEach(cell -> add(UsualNames.withoutMark(columns.get(cell)), cell));
        }
        schema = isSound ? tried : schema(TEXT);
    }

    private void add(String name, int cell) {
        if (cells.keySet().stream().noneMatch(name::equalsIgnoreCase)) {
            cells.put(name, cell);
        }
    }

    /** Whether the condition has a name in it, in any case. */
    boolean mentions(String name) {
        return names.mentions(name);
    }

    /** Whether it has the name of a column that the source lacks. */
    boolean mentionsOthers() {
        return mentionsOthers;
    }

    boolean isSound() {
        return isSound;
    }

    /**
     * A filter that reads cells as far as the input's spellings are settled by now.
     *
     * @throws RuntimeException if the condition is not sound
     */
    RecordFilter newFilter() {
        List<RecordRow.Value> values = new ArrayList<>();
        cells.forEach((name, cell) -> values.add(value(own.get(name), cell)));
        return new RecordFilter(where, new RecordRow(schema, values));
    }

    private RecordRow.Value value(@Nullable ColumnRequest column, int cell) {
        boolean isTime = column != null && column.isTime();
        boolean isNamed = column != null && column.role() == Role.SYMBOL && cell == NO_CELL;
        TimeParser times = isTime || layout.isTimestamp(cell) ? layout.newTimeParser(cell) : layout.newTimeParser(null);
        return new RecordRow.Value(
                cell,
                new MutableBytes().add(isNamed ? layout.instrument() : ""),
                column == null || cell == NO_CELL ? layout.newPlainParser(cell) : layout.newDecimalParser(column),
                record -> {
                    TypedCell typed = CellValues.typed(record, cell);
                    if (typed != null && typed.holds(Family.TIMESTAMP)) {
                        return isTime ? layout.time(record, times) : typed.value();
                    }
                    // Rows of other kinds may have their times in other units.
                    EpochUnit unit = CellValues.epochUnit(record, cell);
                    if (unit != null) {
                        times.expect(unit);
                    }
                    return isTime ? layout.time(record, times) : CellValues.time(record, cell, times);
                });
    }

    /** @param ofEmpty the type of a column that has no values so far */
    private Schema schema(ColumnType ofEmpty) {
        Schema.Builder builder = Schema.builder();
        cells.forEach((name, cell) -> builder.column(name, typeOf(name, cell, ofEmpty)));
        return builder.build();
    }

    private ColumnType typeOf(String name, int cell, ColumnType ofEmpty) {
        ColumnRequest column = own.get(name);
        Family family = column == null ? null : column.family();
        if (family == Family.TIMESTAMP || layout.isTimestamp(cell)) {
            return ColumnType.TIMESTAMP;
        }
        Optional<ColumnType> given = layout.settings().types().entrySet().stream()
                .filter(type -> type.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst();
        if (family == Family.TEXT || given.isPresent() || !mentions(name)) {
            return given.orElse(family == Family.DECIMAL ? decimal(0) : TEXT);
        }
        Tally tally = new Tally(name, cell, value(column, cell));
        layout.probe(tally::add);
        return family == Family.DECIMAL
                ? decimal(tally.decimals)
                : tally.values > 0
                        ? tally.type()
                        : where.use(name).equals(Optional.of(Family.BOOL)) ? ColumnType.BOOL : ofEmpty;
    }

    private static ColumnType decimal(int decimals) {
        return ColumnType.decimal(
                ColumnType.MAX_DIGITS, Math.min(Math.max(LEAST_SCALE, decimals), ColumnType.MAX_DIGITS));
    }

    /** What the first values of a column are spelt like. */
    private static final class Tally {
        private final int cell;
        private final RecordRow.Value value;
        private final boolean clock;
        private final boolean symbols;
        int values;
        int decimals;
        private int numbers;
        private int truths;
        private int times;

        Tally(String name, int cell, RecordRow.Value value) {
            this.cell = cell;
            this.value = value;
            clock = name.length() > 1 && UsualNames.rank(Role.TIME, name) != UNUSUAL;
            symbols = UsualNames.isSymbol(name);
        }

        void add(Records record) {
            if (CellValues.isNull(record, cell)) {
                return;
            }
            byte[] bytes = record.bytes();
            int from = record.start(cell);
            int to = record.end(cell);
            values++;
            truths += CellSpellings.isTrueOrFalse(bytes, from, to) ? 1 : 0;
            boolean isNumber = !symbols
                    && CellSpellings.isBareNumber(bytes, from, to)
                    && value.numbers().parse(bytes, from, to);
            if (isNumber) {
                numbers++;
                decimals = Math.max(decimals, value.numbers().decimals());
            }
            boolean mayBeTime = isNumber
                    ? clock && TimeParser.plausibleUnit(bytes, from, to) != null
                    : CellSpellings.isLikeTimestamp(bytes, from, to);
            times += mayBeTime && value.times().applyAsLong(record) != UNREADABLE ? 1 : 0;
        }

        ColumnType type() {
            return truths == values
                    ? ColumnType.BOOL
                    : times == values ? ColumnType.TIMESTAMP : numbers == values ? decimal(decimals) : TEXT;
        }
    }
}
