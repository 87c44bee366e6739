package io.millrace.connectors.internal.copy;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.input.WiderRowException;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.checks.RowRules;
import io.millrace.connectors.internal.layout.checks.RowValidator;
import io.millrace.connectors.internal.layout.types.SourceTypes;
import io.millrace.connectors.internal.parse.TimeParser;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.extension.Reject;
import io.millrace.row.RowBuilder;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills a row from each record of one input. It runs for every row, so all is decided beforehand, and only a reject allocates.
 */
public final class RowCopier {
    private final Layout layout;
    private final InputTable table;
    private final UnaryOperator<Records> completer;
    private final RowValidator validator;
    private final boolean startsOver;
    private final @Nullable TimestampColumn timeColumn;
    private Need timeNeed;
    final CellCopier[] copiers;
    private final RowRules rules;
    private final SourceTypes types;
    private final byte[] instrument;
    private @Nullable TextColumn instrumentColumn;
    private long time;
    private long greatestOutside = Long.MIN_VALUE;
    private boolean passedOver;
    private boolean hasTaken;
    private long passedOverRecords;
    private @Nullable Message unreadNote;

    public RowCopier(RowRules rules, SourceTypes types) {
        this.rules = rules;
        this.types = types;
        layout = rules.layout();
        table = layout.table();
        completer = table.newCompleter();
        validator = rules.forReading(types.schema());
        startsOver = !types.sampled().isEmpty();
        timeColumn = layout.timeColumn()
                .map(column -> types.schema().timestamp(column.name()))
                .orElse(null);
        timeNeed = layout.range().isAll() ? layout.timeNeed() : Need.VALUE;
        if (!layout.range().isAll()
                && !layout.has(Role.TIME)
                && !layout.columns().isEmpty()) {
            throw layout.refusal(
                    "has no time for {} or {} to go by. Choose a column with {}.",
                    ReadOption.SINCE,
                    ReadOption.UNTIL,
                    ReadOption.TIME.to("COL"));
        }
        instrument = layout.instrument().getBytes(UTF_8);
        copiers = newCopiers();
        for (ColumnRequest column : layout.wanted()) {
            if (column.role() == Role.SYMBOL && !layout.has(column)) {
                instrumentColumn = checked(types.schema().text(column.name()), layout.instrument());
            }
        }
    }

    private CellCopier[] newCopiers() {
        return layout.wanted().stream()
                .filter(column -> layout.has(column) && !(column.isTime() && layout.has(Role.TIME)))
                .filter(column -> !types.skipped().contains(column.name()))
                .map(column -> CellCopier.of(layout, column, types))
                .toArray(CellCopier[]::new);
    }

    /** Begins another pass over the input, with a copier of its own. This one must rest until the trial is closed. */
    public Trial trial() {
        TimeParser saved = layout.newTimeParser();
        saved.learnFrom(layout.timeParser());
        RowCopier other = new RowCopier(rules, types);
        other.timeNeed = timeNeed;
        return new Trial(other, saved);
    }

    /** A pass that leaves no trace: what it learns of the times from later rows must not change how earlier ones are read. */
    public record Trial(RowCopier copier, TimeParser saved) implements AutoCloseable {
        @Override
        public void close() {
            copier.layout.timeParser().learnFrom(saved);
        }
    }

    public BlockParser newBlockParser() {
        return new BlockParser(this, layout, newCopiers());
    }

    RowBlock newBlock(int capacity) {
        RowBlock block = new RowBlock(types.schema(), layout.has(Role.TIME) ? timeColumn : null, capacity);
        if (instrumentColumn != null) {
            block.setAll(instrumentColumn, instrument);
        }
        return block;
    }

    public RowRun newRun() {
        return new RowRun(this, validator);
    }

    /** The input with any columns that are made from its own. */
    public InputTable table() {
        return table;
    }

    /** Whether a {@link RowRun} looks at records, which must then have all their cells. */
    public boolean looksAtRows() {
        return validator.looksAtRows();
    }

    boolean needsTime() {
        return timeNeed == Need.VALUE;
    }

    boolean hasTaken() {
        return hasTaken;
    }

    void countPassedOver() {
        passedOverRecords++;
    }

    /** Makes the time required, since the source goes by event time. Call it before the first row. */
    public void requireTime() {
        if (!layout.has(Role.TIME) && !layout.columns().isEmpty()) {
            throw layout.refusal(
                    "has no time, and its source goes by event time. Choose a column with {}.",
                    ReadOption.TIME.to("COL"));
        }
        timeNeed = Need.VALUE;
    }

    /** Whether it applies the job's condition itself. */
    public boolean dropsRows() {
        return validator.dropsRows();
    }

    /** Whether rows may replace or cancel earlier ones, and so lag far behind. */
    public boolean hasCorrections() {
        return layout.hasCorrections();
    }

    /** Whether the run is to stop at a reject. */
    public boolean isStrict() {
        return layout.settings().is(ReadOption.STRICT, true);
    }

    /** Adds a check of each row. Call it before the first. */
    public void add(RowCheck check) {
        validator.add(check);
    }

    private static TextColumn checked(TextColumn symbol, String name) {
        int bytes = name.getBytes(UTF_8).length;
        if (bytes == 0 || bytes > symbol.type().precision() || name.contains("\0")) {
            throw new LayoutException(
                    "The instrument's name {} does not suit the symbol's type, {}. Give another with {}, or another type with {}.",
                    Excerpt.of(name),
                    symbol.type(),
                    ReadOption.NAME,
                    ReadOption.TYPE);
        }
        return symbol;
    }

    /**
     * Fills the row and returns null, or returns why the record is unreadable.
     *
     * @throws LayoutException if a file turns out not to be what the job takes it for
     */
    @Nullable
    public Reject copy(Records read, RowBuilder row) {
        Records record = completer.apply(read);
        String fault = layout.fault(record);
        passedOver = fault == null && validator.drops(record);
        if (fault != null) {
            return reject(record, "", Message.text(fault));
        }
        time = passedOver ? UNREADABLE : layout.time(record);
        if (layout.range().excludes(time)) {
            noteOutside(time);
            passedOver = true;
            return null;
        }
        Reject reject = passedOver ? null : fill(record, row);
        if (!hasTaken && !passedOver) {
            // The first rows of a feed may be of another kind, with times in another unit.
            hasTaken = !validator.leavesOut(record);
            if (!hasTaken) {
                layout.forgetUnit();
            }
        }
        if (passedOver || (reject != null && validator.leavesOut(record))) {
            passedOver = true;
            passedOverRecords++;
            return null;
        }
        return reject == null ? check(record) : reject;
    }

    private @Nullable Reject check(Records record) {
        Message fault = validator.fault();
        if (fault != null) {
            return reject(record, "", fault);
        }
        if (!table.isLive()) {
            requireNoDoubt(record, time);
            return null;
        }
        Message doubt = validator.doubt(record, time);
        return doubt == null ? null : reject(record, "", doubt);
    }

    /** With sampled types the run starts over, and the full scan then refuses the file before any output is written. */
    void requireNoDoubt(Records record, long rowTime) {
        Message doubt = validator.doubt(record, rowTime);
        if (doubt != null) {
            throw startsOver ? new WiderRowException("{}", doubt) : layout.refusal(record, doubt);
        }
    }

    private @Nullable Reject fill(Records record, RowBuilder row) {
        if (time != UNREADABLE && timeColumn != null) {
            row.set(timeColumn, time);
        } else if (layout.needsTimeOf(record, timeNeed)) {
            return reject(record, layout.column(Role.TIME), layout.timeFault(record));
        }
        if (instrumentColumn != null) {
            row.set(instrumentColumn, instrument, 0, instrument.length);
        }
        for (CellCopier copier : copiers) {
            Message cause = copier.copy(record, row);
            if (cause != null && copier.isMeasure && validator.isCancel(record)) {
                continue;
            }
            if (cause != null && !copier.isUnread) {
                return reject(record, copier.column(), cause);
            } else if (cause != null && unreadNote == null) {
                unreadNote = Message.of(
                        "{}: no query reads {}, so a value that does not fit it is left null. On line {}, {}.",
                        layout.inputName(),
                        Excerpt.of(copier.column()),
                        record.line(),
                        cause);
            }
        }
        return null;
    }

    /** Whether the record that {@link #copy} last took without a reject gave no row, so that the row must be discarded. */
    public boolean isPassedOver() {
        return passedOver;
    }

    void noteOutside(long rowTime) {
        greatestOutside = Math.max(greatestOutside, rowTime);
    }

    /** The greatest time of the rows that it has passed over for their time. */
    public long greatestOutside() {
        return greatestOutside;
    }

    /** Whether that record lies after the end of the range that is read. */
    boolean isBeyondRange() {
        return passedOver && time > layout.range().greatest();
    }

    /** Whether a record is skipped, giving neither a row nor a reject. */
    public boolean passesOver(Records read) {
        Records record = completer.apply(read);
        return layout.fault(record) == null && (validator.leavesOut(record) || layout.isOutOfRange(record));
    }

    /** What this run has passed over, as sentences. */
    public Stream<Message> notes() {
        Message why = layout.settings().where().isPresent()
                ? Message.of("not meeting {} or being of another kind", InputCondition.WHERE)
                : Message.of("being of another kind than the job reads");
        Message passed = Message.of(
                "{}: {} {} passed over, as {}.{}",
                layout.inputName(),
                String.format(Locale.ROOT, "%,d", passedOverRecords),
                passedOverRecords == 1 ? "row was" : "rows were",
                why,
                validator.adviceForPassedOver());
        return Stream.of(unreadNote, passedOverRecords == 0 ? null : passed).filter(Objects::nonNull);
    }

    /** The time of the row just filled, or the least of all times if it has none. */
    public long time() {
        return time;
    }

    private Reject reject(Records record, String column, Message cause) {
        return new Reject(
                record.origin(layout.inputName()),
                record.line(),
                column,
                layout.settings().spell(cause),
                record.text());
    }
}
