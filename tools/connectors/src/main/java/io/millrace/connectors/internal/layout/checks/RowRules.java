package io.millrace.connectors.internal.layout.checks;

import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.InputCorrections;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.AgreementCheck;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.spelling.EmptySide;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.SizeMeaning;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of one input count, and what is checked of them. It makes a new {@link RowValidator} for each pass over the
 * input. The checks are for jobs that read by role; a job that reads columns by name has only its condition.
 */
public final class RowRules {
    private final Layout layout;
    private final @Nullable ConditionColumns where;
    private final @Nullable ConditionColumns cancel;
    private final boolean byRole;
    private final boolean resumed;
    private final TimeRange sampled = new TimeRange();

    /** Whether the sample's times fall more often than they rise. */
    boolean isNewestFirst;

    /** Whether the newest rows clearly come first and some may share a time, so that their order is in doubt. */
    boolean hasTiesInDoubt;

    public RowRules(Layout layout, boolean byRole, boolean resumed) {
        this.layout = layout;
        this.byRole = byRole;
        this.resumed = resumed;
        where = layout.settings()
                .where()
                .filter(given -> !layout.columns().isEmpty())
                .map(this::usable)
                .orElse(null);
        cancel = layout.settings()
                .cancel()
                .filter(given -> byRole && !layout.columns().isEmpty())
                .map(given -> new ConditionColumns(layout, given))
                .orElse(null);
    }

    public Layout layout() {
        return layout;
    }

    /** The condition, or null if only the pipeline can apply it, as when it needs a mid price or a difference of sizes. */
    private @Nullable ConditionColumns usable(InputCondition given) {
        ConditionColumns where = new ConditionColumns(layout, given);
        String size = byRole || !layout.has(Role.SIZE) ? Role.SIZE.columnName() : layout.column(Role.SIZE);
        boolean needsJob = (layout.settings().is(ReadOption.SIZE_IS, SizeMeaning.RUNNING) && where.mentions(size))
                || (byRole && isMid() && where.mentions(Role.PRICE.columnName()));
        if (needsJob && byRole && where.mentionsOthers()) {
            throw layout.refusal(
                    "has columns that {} cannot have in one condition with a running size or a mid price, which are known only later. Leave those two out of "
                            + "it, or write the job in SQL.",
                    InputCondition.WHERE);
        }
        return needsJob || (!byRole && !where.isSound()) ? null : where;
    }

    private boolean isMid() {
        return layout.settings().isPriceMid() && !layout.has(Role.PRICE);
    }

    /** Whether a failed check refuses the input. A resumed live input must go on, so it rejects the row instead. */
    public boolean mayRefuse() {
        return !resumed || !layout.isLive();
    }

    /** Whether the sample as a whole is checked. A resumed run skips that, since its first start has done it. */
    public boolean wantsVerdict() {
        return !resumed;
    }

    /** Whether rows that fail the condition may be journaled all the same, so that the source's types must hold them. */
    public boolean mayKeepAllRows() {
        return where == null || !byRole || !where.mentionsOthers();
    }

    /** The times of the rows that the profiler has seen. */
    public TimeRange sampled() {
        return sampled;
    }

    /** Says that the sample's times fall more often than they rise. */
    public void setNewestFirst(boolean withTiesInDoubt) {
        isNewestFirst = true;
        hasTiesInDoubt = withTiesInDoubt;
        if (layout.hasCorrections()) {
            layout.note(
                    "the newest rows seem to come first, but with {} a later line replaces an earlier one. If they do, reverse the lines.",
                    InputCorrections.ID);
        }
    }

    /** A validator for a look at the input before it is read. */
    public RowValidator forSample() {
        return validator(true, true);
    }

    /** A validator for the reading itself, into a source with these columns. */
    public RowValidator forReading(Schema source) {
        return validator(
                false,
                byRole
                        && where != null
                        && !layout.hasCorrections()
                        && !layout.settings().where().orElseThrow().suits(source));
    }

    private RowValidator validator(boolean isSample, boolean dropsRows) {
        RecordFilter filter = where == null ? null : where.newFilter();
        if (!byRole || layout.columns().isEmpty()) {
            return new RowValidator(filter, null, dropsRows, null, List.of());
        }
        QuoteRowCheck quotes = new QuoteRowCheck(layout);
        List<EventKindCheck> kinds = EventKindCheck.of(layout);
        boolean ofQuotes = layout.has(Role.BID);
        boolean ofTrades = !ofQuotes && layout.settings().priceSide().isEmpty();
        boolean watchesKinds = ofTrades && kinds.stream().noneMatch(kind -> isInCondition(kind.column()));
        List<RowCheck> checks = new ArrayList<>(watchesKinds ? kinds : List.of());
        if (ofTrades
                && where == null
                && layout.has(Role.PRICE)
                && !layout.isGiven(ReadOption.PRICE)
                && VendorNames.hasAnyColumn("kind.book", layout.columns())) {
            throw layout.refusal(
                    "has the columns of changes to a book, which are no trades. To take each row for one all the same, give {}.",
                    ReadOption.PRICE.to(Excerpt.asArgument(layout.column(Role.PRICE))));
        }
        if (ofTrades && quotes.hasBoth()) {
            checks.add(quotes);
        }
        if (ofQuotes && !layout.isGiven(ReadOption.EMPTY_SIDE)) {
            checks.add(new OneSidedQuoteCheck(layout));
        }
        if (takesSidesForPrices() && !layout.isGiven(ReadOption.ZERO_SIDE)) {
            checks.add(new ZeroSideCheck(layout));
        }
        layout.roles()
                .agreeing()
                .forEach((role, others) -> others.forEach(other -> checks.add(
                        new AgreementCheck(role, layout.cell(role), other, layout.columns(), layout.settings()))));
        addForInstruments(checks);
        boolean setsAside = !isSample && layout.isLive();
        if (isSample || setsAside || isNameless()) {
            checks.add(new UnreadColumnCheck(
                    layout,
                    column -> watchesKinds
                            && !layout.hasCorrections()
                            && !isInCondition(column)
                            && !EventKindCheck.isNamedForKinds(column),
                    mayHideInstruments(),
                    setsAside));
        }
        addForSizes(isSample, checks);
        return new RowValidator(
                filter,
                cancel == null ? null : cancel.newFilter(),
                dropsRows,
                new OtherEventFilter(layout, quotes, kinds),
                checks);
    }

    /** Whether the job computes with a bid or an ask, and does not only pass it on. */
    private boolean takesSidesForPrices() {
        return !layout.has(Role.BID)
                ? layout.settings().priceSide().isPresent()
                : isMid() || layout.settings().is(ReadOption.EMPTY_SIDE, EmptySide.KEEP);
    }

    /** Whether reading itself depends on what a column holds, even if no query does. */
    public boolean dependsOn(ColumnRequest column) {
        return column.role() != null
                || scopesIds(column)
                || (layout.has(column) && (layout.isMeasure(column) || isInCondition(column.name())));
    }

    /** Whether an option or the condition needs a column's values, even if no query does. */
    public boolean needsValues(ColumnRequest column) {
        boolean hasSteps = layout.isGiven(ReadOption.SIZE_IS) || layout.isGiven(ReadOption.EMPTY_SIDE);
        return hasSteps
                ? dependsOn(column)
                : column.role() != null || scopesIds(column) || isInCondition(column.name());
    }

    /** Whether a column holds the symbols, within each of which corrections match ids. */
    private boolean scopesIds(ColumnRequest column) {
        return layout.hasCorrections() && layout.has(column) && layout.cell(column) == layout.likelyCell(Role.SYMBOL);
    }

    private boolean isInCondition(String column) {
        return where != null && where.mentions(column);
    }

    /** Whether neither a column nor the user has named the input's instrument. */
    private boolean isNameless() {
        return !layout.has(Role.SYMBOL) && !layout.isGiven(ReadOption.NAME);
    }

    private boolean mayHideInstruments() {
        return isNameless() || (layout.has(Role.SYMBOL) && !layout.isGiven(ReadOption.SYMBOL));
    }

    private void addForInstruments(List<RowCheck> checks) {
        if (mayHideInstruments()) {
            InstrumentPartCheck.of(layout).ifPresent(checks::add);
        }
        if (isNameless() && layout.table().isArchive()) {
            checks.add(new MemberOverlapCheck());
        }
    }

    private void addForSizes(boolean isSample, List<RowCheck> checks) {
        if (!layout.has(Role.SIZE) || layout.isGiven(ReadOption.SIZE_IS)) {
            return;
        }
        checks.add(new NegativeSizeCheck(layout));
        boolean ofBars = layout.has(Role.OPEN);
        if (!ofBars && TotalSizeCheck.mayBeTotal(layout) && (isSample || layout.isLive())) {
            checks.add(new TotalSizeCheck(layout, !isSample));
        }
    }

    /** Refuses files that are named alike, and so are taken for one instrument, if their first rows overlap in time. */
    public static void requireDistinct(List<RowRules> inputs) {
        Map<String, List<RowRules>> byName = inputs.stream()
                .filter(input -> input.byRole
                        && input.wantsVerdict()
                        && input.isNameless()
                        && input.layout.table().input() instanceof ByteSource
                        && !input.layout.isLive())
                .sorted(Comparator.comparingLong(input -> input.sampled.earliest()))
                .collect(Collectors.groupingBy(
                        input -> input.layout.instrument(), LinkedHashMap::new, Collectors.toList()));
        for (List<RowRules> alike : byName.values()) {
            for (int i = 1; i < alike.size(); i++) {
                RowRules one = alike.get(i - 1);
                RowRules other = alike.get(i);
                if (!one.directory().equals(other.directory()) && one.sampled.overlaps(other.sampled)) {
                    throw other.layout.refusal(
                            "has no symbols, and {}.",
                            MemberOverlapCheck.overlap(one.layout.inputName(), ReadOption.NAME.to("'{dir}'")));
                }
            }
        }
    }

    private Path directory() {
        return Path.of(layout.inputName()).toAbsolutePath().resolve("..").normalize();
    }
}
