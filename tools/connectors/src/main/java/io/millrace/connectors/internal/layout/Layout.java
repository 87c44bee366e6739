package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;
import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static io.millrace.connectors.internal.records.Records.NO_CELL;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.names.UsualNames;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.parse.EpochUnit;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TypedCell;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.internal.table.TimeBounds;
import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.connectors.spelling.ZeroSide;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.ColumnType.Family;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Which cell of one input holds each column of the source, and how its times and numbers are spelled. After opening, only its
 * lane's thread uses it.
 */
public final class Layout {
    private final InputTable table;
    private final Consumer<Message> notes;
    private final Map<Integer, DecimalMark> marksByCell = new HashMap<>();
    private final ReadSettings settings;
    private final RoleCells roles;
    private final Map<ColumnRequest, Integer> cells;
    private final int width;
    private final int timeCell;
    private final int dateCell;
    private final int idCell;
    private final TimeParser times;
    private final TimeBounds range;
    private @Nullable DateOrder dateOrder;
    private boolean hasUnit;

    /** @param cells the cell of each column of the source, in order */
    Layout(
            InputTable table,
            ReadSettings settings,
            RoleCells roles,
            Map<ColumnRequest, Integer> cells,
            Consumer<Message> notes) {
        this.notes = notes;
        this.table = table;
        this.settings = settings;
        this.cells = cells;
        this.roles = roles;
        dateCell = roles.dateCell();
        dateOrder = settings.get(ReadOption.DATE_ORDER).orElse(null);
        width = table.width();
        idCell = CarriedColumns.idCell(table, settings);
        timeCell = cell(Role.TIME);
        times = newTimeParser();
        range = TimeBounds.of(settings.options());
        // A typed input's numbers have a point, whatever is said of the files beside it.
        if (width > 0 && table.type(0).isPresent()) {
            cells.values().forEach(cell -> marksByCell.put(cell, DecimalMark.POINT));
        }
    }

    /** The parser of {@link #time(Records)}. */
    public TimeParser timeParser() {
        return times;
    }

    public TimeParser newTimeParser() {
        return newTimeParser(timeCell);
    }

    /** A parser for a cell, in the format of the settings unless the input has its own. */
    public TimeParser newTimeParser(int cell) {
        return isTimestamp(cell)
                ? new TimeParser("ns", null, settings.zone())
                : newTimeParser(settings.get(ReadOption.TIME_FORMAT).orElse(null));
    }

    public TimeParser newTimeParser(@Nullable String format) {
        try {
            TimeParser parser =
                    new TimeParser(format, settings.get(ReadOption.DATE).orElse(null), settings.zone());
            Optional.ofNullable(dateOrder).ifPresent(parser::expect);
            return parser;
        } catch (IllegalArgumentException e) {
            throw new LayoutException(
                    "{} is neither s, ms, us or ns nor a pattern such as 'yyyy-MM-dd HH:mm:ss.SSS'. {}.",
                    ReadOption.TIME_FORMAT.to(String.valueOf(format)),
                    e.getMessage());
        }
    }

    public ReadSettings settings() {
        return settings;
    }

    /** Shows the user a sentence about this input. */
    public void note(String template, @Nullable Object... arguments) {
        notes.accept(Message.of("{}: ", inputName()).then(template, arguments));
    }

    /** A failure whose message starts with this input's name. */
    public LayoutException refusal(String template, @Nullable Object... arguments) {
        return new LayoutException("{} {}", inputName(), settings.reword(Message.of(template, arguments)));
    }

    /** A failure for what one record shows, which names its line. */
    public LayoutException refusal(Records record, Message doubt) {
        return new LayoutException(
                "{}, line {}: {}.", record.origin(inputName()), record.line(), settings.reword(doubt));
    }

    public RoleCells roles() {
        return roles;
    }

    /** The cell of a role, even of one that the job does not read; or {@link Records#NO_CELL}. */
    public int likelyCell(Role role) {
        return roles.has(role) ? cell(role) : ColumnFinder.lookUp(table.columns(), settings, role);
    }

    /** The cells that the job does not read. */
    public List<Integer> spareCells() {
        return IntStream.range(0, width)
                .filter(cell -> cell != dateCell
                        && cell != idCell
                        && !roles.cells().containsValue(cell)
                        && !table.columns().get(cell).isEmpty())
                .boxed()
                .toList();
    }

    public InputTable table() {
        return table;
    }

    public boolean isLive() {
        return table.isLive();
    }

    /** The names of the input's own columns. */
    public List<String> columns() {
        return table.columns();
    }

    public String inputName() {
        return table.name();
    }

    /** The columns of the source, in order. */
    public List<ColumnRequest> wanted() {
        return List.copyOf(cells.keySet());
    }

    /** The column that holds event time, if there is one. */
    public Optional<ColumnRequest> timeColumn() {
        return cells.keySet().stream().filter(ColumnRequest::isTime).findFirst();
    }

    /** Whether the source's columns are roles, under the names of those, and any that its corrections need. */
    public boolean isByRole() {
        return cells.keySet().stream()
                .allMatch(column -> column.carriedFor() != null
                        || (column.role() != null
                                && column.name().equals(column.role().columnName())));
    }

    /** Whether the job reads a role, and the input has a column for it. */
    public boolean has(Role role) {
        return cell(role) != NO_CELL;
    }

    public boolean has(ColumnRequest column) {
        return cell(column) != NO_CELL;
    }

    /** Whether rows may replace or cancel earlier ones. */
    public boolean hasCorrections() {
        return settings.corrections().isPresent();
    }

    /** Whether a column holds the ids by which they do so. */
    public boolean isId(ColumnRequest column) {
        return idCell != NO_CELL && cell(column) == idCell;
    }

    /** Whether the user has given an option. */
    public boolean isGiven(ReadOption<?> option) {
        return settings.has(option);
    }

    /** Shows the first records that have the right cells to an action. */
    public void probe(Consumer<Records> action) {
        new ColumnProbe(table, settings).probe(action);
    }

    public int cell(Role role) {
        return roles.cell(role);
    }

    public int cell(ColumnRequest column) {
        return cells.getOrDefault(column, NO_CELL);
    }

    /** Whether a cell is known to hold nanoseconds since the epoch. */
    public boolean isTimestamp(int cell) {
        return cell != NO_CELL && table.type(cell).equals(Optional.of(ColumnType.TIMESTAMP));
    }

    /** Whether the price factor changes a column. */
    public boolean isMultiplied(ColumnRequest column) {
        return roles.isPrice(cell(column)) && settings.priceFactor().compareTo(BigDecimal.ONE) != 0;
    }

    /** Whether a column is chosen or named as a price or a size is, so that its numbers may have any spelling. */
    public boolean isMeasure(ColumnRequest column) {
        String name = column(column);
        return Stream.of(Role.PRICE, Role.SIZE, Role.BID, Role.ASK)
                .anyMatch(role ->
                        cell(role) == cell(column) || (name.length() > 1 && UsualNames.rank(role, name) != UNUSUAL));
    }

    /** What the input calls a column that it has. */
    public String column(ColumnRequest column) {
        return table.columns().get(cell(column));
    }

    /** What the input calls the column of a role that it has. */
    public String column(Role role) {
        return table.columns().get(cell(role));
    }

    /** The symbol of an input that has no column for it. */
    public String instrument() {
        return settings.instrument(table.input());
    }

    public DecimalParser newDecimalParser(ColumnRequest column) {
        DecimalParser parser = new DecimalParser(isMultiplied(column) ? settings.priceFactor() : BigDecimal.ONE);
        mark(cell(column)).ifPresent(parser::expect);
        if (settings.is(ReadOption.SIZE_IS, SizeMeaning.SIGNED)
                && roles.has(Role.SIZE)
                && cell(column) == cell(Role.SIZE)) {
            parser.dropSigns();
        }
        return parser;
    }

    /** A parser for the numbers of a cell as they are written, with the decimal mark that is known of it so far. */
    public DecimalParser newPlainParser(int cell) {
        DecimalParser parser = new DecimalParser(BigDecimal.ONE);
        mark(cell).ifPresent(parser::expect);
        return parser;
    }

    /** The decimal mark of a cell, if it is given or has been found. */
    public Optional<DecimalMark> mark(int cell) {
        return Optional.ofNullable(marksByCell.get(cell)).or(() -> settings.get(ReadOption.DECIMAL));
    }

    /** Why a record cannot be a row, such as too few cells; or null if it can. */
    @Nullable
    public String fault(Records record) {
        if (record.cells() == width && record.fault() == null) {
            return null;
        }
        long lines = record.text().lines().count();
        return "the row "
                + Objects.requireNonNullElse(
                        record.fault(),
                        "has " + record.cells() + (record.cells() == 1 ? " field" : " fields") + " instead of " + width)
                + (lines > 1 ? ", and takes up " + lines + " lines" : "");
    }

    /** The time of a record that has no fault, or {@link TimeParser#UNREADABLE}. */
    public long time(Records record) {
        return time(record, times);
    }

    public long time(Records record, TimeParser parser) {
        if (timeCell == NO_CELL) {
            return UNREADABLE;
        }
        TypedCell typed = CellValues.typed(record, timeCell);
        // Beside a column of dates, an early timestamp stands for a time of day.
        if (typed != null
                && typed.holds(Family.TIMESTAMP)
                && typed.value() != UNREADABLE
                && (dateCell == NO_CELL || EpochUnit.NANOSECONDS.isPlausible(typed.value()))) {
            return typed.value();
        }
        int dateFrom = dateCell == NO_CELL ? -1 : record.start(dateCell);
        int dateTo = dateCell == NO_CELL ? -1 : record.end(dateCell);
        return parser.parse(record.bytes(), record.start(timeCell), record.end(timeCell), dateFrom, dateTo);
    }

    /** The event times that are read. */
    public TimeBounds range() {
        return range;
    }

    /** Whether a record that has no fault is passed over for its time. */
    public boolean isOutOfRange(Records record) {
        return !range.isAll() && range.excludes(time(record));
    }

    /** What the job needs of the time. */
    public Need timeNeed() {
        return timeColumn().map(ColumnRequest::need).orElse(Need.NOTHING);
    }

    /** Whether a record whose time is unreadable is therefore no row. */
    public boolean needsTimeOf(Records record, Need need) {
        return need == Need.VALUE
                || (need == Need.COLUMN && timeCell != NO_CELL && record.start(timeCell) < record.end(timeCell));
    }

    /** Why the time of a record has just been found unreadable. */
    public Message timeFault(Records record) {
        String text = record.cell(timeCell);
        return Message.of("{} {}", text.isEmpty() ? "the time" : Excerpt.of(text), times.cause());
    }

    /** The time of a record as it is written, after its date if that has a cell of its own. */
    public String timeText(Records record) {
        return (dateCell == NO_CELL ? "" : record.cell(dateCell) + " ") + record.cell(timeCell);
    }

    public void expect(DateOrder order) {
        dateOrder = order;
        times.expect(order);
    }

    public void expect(int cell, DecimalMark mark) {
        marksByCell.put(cell, mark);
    }

    public void expect(EpochUnit unit) {
        times.expect(unit);
        hasUnit = true;
    }

    /** Forgets the epoch unit that the last time showed, unless the sample had settled one. */
    public void forgetUnit() {
        if (!hasUnit) {
            times.forgetUnit();
        }
    }

    /** Tells the user if times have taken their day from a column of dates that no option named. */
    public void noteDateColumn() {
        if (times.usedDateCell() && !settings.column(Role.TIME).orElse("").contains(",")) {
            note(
                    "the time is {} with {}. {} chooses other columns.",
                    Excerpt.of(columns().get(dateCell)),
                    Excerpt.of(column(Role.TIME)),
                    ReadOption.TIME);
        }
    }

    /** A checksum of all that decides which rows the input's bytes give. It is journaled, so its recipe must not change. */
    public int checksum(boolean appliesCondition, TypePolicy types) {
        StringBuilder text = new StringBuilder();
        cells.forEach((column, cell) -> {
            if (!types.isGained(column.name())) {
                text.append(column.name())
                        .append('=')
                        .append(column.role() == Role.SYMBOL && cell == NO_CELL ? instrument() : Integer.toString(cell))
                        .append('\n');
            }
        });
        if (!isByRole()) {
            text.append(new TreeMap<>(roles.cells())).append('\n');
        }
        text.append(String.join(
                "\n",
                Integer.toString(dateCell),
                settings.get(ReadOption.TIME_FORMAT).orElse(""),
                settings.get(ReadOption.DATE).map(Object::toString).orElse(""),
                settings.zone().normalized().getId(),
                settings.priceFactor().stripTrailingZeros().toString()));
        settings.get(ReadOption.DATE_ORDER)
                .ifPresent(order -> text.append("\ndate-order=").append(order));
        settings.get(ReadOption.DECIMAL)
                .ifPresent(mark -> text.append("\ndecimal=").append(mark));
        settings.get(ReadOption.SIZE_IS)
                .filter(SizeMeaning.SIGNED::equals)
                .ifPresent(signed -> text.append("\nsize-is=").append(signed));
        settings.get(ReadOption.ZERO_SIDE)
                .filter(ZeroSide.EMPTY::equals)
                .ifPresent(empty -> text.append("\nzero-side=").append(empty));
        settings.where()
                .filter(where -> appliesCondition)
                .ifPresent(where -> text.append("\nwhere=").append(where.text()));
        if (!range.isAll()) {
            text.append("\nrange=").append(range.least()).append(',').append(range.greatest());
        }
        CRC32C checksum = new CRC32C();
        checksum.update(text.toString().getBytes(UTF_8));
        return (int) checksum.getValue();
    }
}
