package io.millrace.connectors.internal.layout.types;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnFinder;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.checks.QuoteRowCheck;
import io.millrace.connectors.internal.layout.checks.RowRules;
import io.millrace.connectors.internal.layout.checks.RowValidator;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.DefaultDecimalMark;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType.Family;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Looks through an input before it is read, to check that its layout suits its rows and to measure their values. */
final class InputProfiler {
    /** A pipe may start in the middle of a row, so fewer unreadable rows than this do not refuse its layout. */
    private static final int LEAST_LIVE_RECORDS = 5;

    private final RowRules rules;
    private final Layout layout;
    private final boolean live;
    private final Need timeNeed;
    private final List<Values> columns = new ArrayList<>();
    private final List<ColumnRequest> numberColumns;
    private final List<ColumnProfile> profiles;
    private long lastTime = UNREADABLE;
    private long rises;
    private long falls;
    private long ties;
    private long records;
    private long shaped;
    private long timed;
    private long measured;
    private long otherEvents;
    private long outOfRange;
    private @Nullable Message shapeFault;
    private @Nullable Message timeFault;

    /** @param numberColumns the input's columns that may hold numbers */
    InputProfiler(RowRules rules, List<ColumnRequest> numberColumns, List<ColumnProfile> profiles) {
        this.rules = rules;
        layout = rules.layout();
        this.numberColumns = numberColumns;
        this.profiles = profiles;
        live = layout.isLive();
        timeNeed = layout.timeNeed();
    }

    private void findColumns() {
        for (ColumnProfile found : profiles) {
            if (layout.has(found.column) && !found.column.isTime()) {
                columns.add(new Values(found));
            } else if (found.column.role() == Role.SYMBOL) {
                found.widths.addText(layout.instrument().getBytes(UTF_8).length);
            }
        }
    }

    /**
     * Checks the layout against a sample, and measures the rest too if asked. Returns whether it saw every record.
     *
     * @throws LayoutException if the layout does not suit the sample
     */
    boolean run(boolean toTheEnd) {
        try {
            settleSpellings();
            findColumns();
            return look(rules.forSample(), toTheEnd);
        } catch (UnusableInputException e) {
            throw new LayoutException("Cannot read {}: {}.", layout.inputName(), e);
        } catch (IOException e) {
            throw InputException.reading(layout.inputName(), e);
        }
    }

    private boolean look(RowValidator validator, boolean toTheEnd) throws IOException {
        try (Records cursor = layout.table().preview()) {
            boolean more = next(cursor);
            for (; more && records < InputTable.SAMPLE_RECORDS; more = next(cursor)) {
                add(cursor, validator);
            }
            requireReadableRows();
            requireRightKindOfRows(validator);
            if (falls > rises) {
                rules.setNewestFirst(
                        timeNeed == Need.VALUE && falls > rises * DateOrderDetector.MARGIN && (ties > 0 || more));
            }
            for (; more && toTheEnd; more = next(cursor)) {
                add(cursor, validator);
            }
            return !more && !live;
        }
    }

    private void requireRightKindOfRows(RowValidator validator) {
        if (!rules.wantsVerdict()) {
            return;
        }

        if (records == 0
                && outOfRange == 0
                && otherEvents > 0
                && !layout.has(Role.BID)
                && !layout.isGiven(ReadOption.PRICE)
                && new QuoteRowCheck(layout).hasBoth()) {
            throw layout.refusal(
                    "has quotes and no trade{}. Give {}{}",
                    live ? " so far" : "",
                    Roles.PRICE_OPTIONS,
                    live && layout.has(Role.PRICE)
                            ? Message.of(
                                    "; or {} to wait for trades.",
                                    ReadOption.PRICE.to(Excerpt.asArgument(layout.column(Role.PRICE))))
                            : ".");
        }
        Message verdict = validator.verdict();
        if (verdict != null) {
            throw layout.refusal("{}.", verdict);
        }
    }

    private boolean next(Records cursor) throws IOException {
        return layout.table().advance(cursor);
    }

    private void settleSpellings() throws IOException {
        SpellingDetector spellings = new SpellingDetector(layout, numberColumns);
        try (Records cursor = layout.table().preview()) {
            RowValidator validator = rules.forSample();
            boolean wanted = true;
            while (wanted && next(cursor)) {
                wanted = (layout.fault(cursor) == null && validator.leavesOut(cursor)) || spellings.add(cursor);
            }
        }
        spellings.settle();
    }

    private void addTime(long time) {
        if (lastTime != UNREADABLE) {
            rises += time > lastTime ? 1 : 0;
            falls += time < lastTime ? 1 : 0;
            ties += time == lastTime ? 1 : 0;
        }
        lastTime = time;
    }

    private void add(Records record, RowValidator validator) {
        String fault = layout.fault(record);
        // A live input may have no row in range yet, so all of its first rows show its types.
        if (fault == null && !live && layout.isOutOfRange(record)) {
            outOfRange++;
            return;
        }
        if (fault == null && validator.leavesOut(record)) {
            if (!validator.failsCondition(record)) {
                otherEvents++;
            } else if (rules.mayKeepAllRows()) {
                measure(record);
            }
            return;
        }
        records++;
        if (fault != null) {
            shapeFault = shapeFault == null ? Message.of("On line {}, {}", record.line(), fault) : shapeFault;
            return;
        }
        shaped++;
        long time = layout.time(record);
        if (time == UNREADABLE && layout.needsTimeOf(record, timeNeed)) {
            timeFault = timeFault == null
                    ? Message.of("On line {}, {}", record.line(), layout.timeFault(record))
                    : timeFault;
            return;
        }
        timed++;
        addTime(time);
        rules.sampled().add(time);
        measure(record);
        Message doubt = validator.doubt(record, time);
        if (doubt != null && rules.mayRefuse()) {
            throw layout.refusal(record, doubt);
        }
    }

    private void measure(Records record) {
        measured++;
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).add(record);
        }
    }

    private void requireReadableRows() {
        int least = live ? LEAST_LIVE_RECORDS : 1;
        if (shaped == 0 && outOfRange == 0 && records >= least) {
            throw refusal(
                    "has rows that do not match its columns. {}. Mend the header, or take it off and give {}",
                    shapeFault,
                    ReadOption.COLUMNS);
        }
        if (timed == 0 && outOfRange == 0 && shaped >= least) {
            throw refusal(
                    "has no readable time in {}. {}. {} chooses another column",
                    Excerpt.of(layout.column(Role.TIME)),
                    timeFault,
                    ReadOption.TIME);
        }
        for (Values column : columns) {
            if (timed > 0 && column.readable == 0 && column.unreadable >= least) {
                Role role = column.wanted.role();
                throw refusal(
                        "has no readable {} in {}. {}. {}",
                        role == null ? "number" : role.columnName(),
                        Excerpt.of(layout.column(column.wanted)),
                        column.fault,
                        role == null
                                ? "Give it another type"
                                : Message.of("{} chooses another column", Roles.option(role)));
            }
        }
    }

    private LayoutException refusal(String template, @Nullable Object... arguments) {
        return layout.refusal("{}. {}", Message.of(template, arguments), ColumnFinder.listing(layout.table()));
    }

    /** What has been seen in one column. */
    private final class Values {
        final ColumnRequest wanted;
        final ValueWidths widths;
        final int cell;
        final DecimalParser numbers;
        final boolean isText;
        final boolean isExact;
        final @Nullable Consumer<Records> observer;
        long readable;
        long unreadable;
        Message fault = Message.EMPTY;

        Values(ColumnProfile found) {
            wanted = found.column;
            widths = found.widths;
            cell = layout.cell(wanted);
            numbers = layout.newDecimalParser(wanted);
            layout.table().type(cell).filter(type -> live).ifPresent(widths::addAllOf);
            Family family = found.family();
            isText = family == Family.TEXT;
            isExact = family == Family.DECIMAL || family == Family.INT64;
            observer = family == null
                    ? found.inference.observer(layout, wanted, numbers, numberColumns.contains(wanted))
                    : null;
        }

        void add(Records record) {
            if (measured == 1) {
                DefaultDecimalMark.of(record).applyTo(numbers);
            }
            if (observer != null) {
                observer.accept(record);
            } else if (isText) {
                widths.addText(record.end(cell) - record.start(cell));
            } else if (isExact) {
                addNumber(record);
            }
        }

        private void addNumber(Records record) {
            if (CellValues.parse(record, cell, numbers)) {
                readable++;
                widths.addNumber(numbers.integerDigits(), numbers.decimals());
            } else if (!CellValues.isNull(record, cell) && unreadable++ == 0) {
                fault = Message.of(
                        "On line {}, {} {}",
                        record.line(),
                        Excerpt.of(record.cell(cell)),
                        numbers.cause(record.bytes(), record.start(cell), record.end(cell)));
            }
        }
    }
}
