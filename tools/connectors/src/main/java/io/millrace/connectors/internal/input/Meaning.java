package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.input.RowCondition;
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
 * What a job takes the rows of one input for: which of them count, and what must hold of those. It makes a new {@link RowJudge} for each
 * pass over the input. A job that reads columns by their own names says itself what they mean, so only its condition applies.
 */
final class Meaning {
    private final @Nullable WhereColumns where;
    private final boolean byRole;
    private final boolean resumed;
    private final TimeRange sampled = new TimeRange();
    private boolean newestFirst;
    private boolean tiesInDoubt;

    private Meaning(@Nullable WhereColumns where, boolean byRole, boolean resumed) {
        this.where = where;
        this.byRole = byRole;
        this.resumed = resumed;
    }

    /** Every row counts, and nothing is checked. */
    static Meaning none() {
        return new Meaning(null, false, false);
    }

    static Meaning of(Layout layout, boolean byRole, boolean resumed) {
        RowCondition given = layout.settings().where().orElse(null);
        return new Meaning(
                given == null || layout.table().columns().isEmpty() ? null : usable(layout, given, byRole),
                byRole,
                resumed);
    }

    /** The condition, unless only the job can judge it. */
    private static @Nullable WhereColumns usable(Layout layout, RowCondition given, boolean byRole) {
        WhereColumns where = new WhereColumns(layout, given);
        String size =
                byRole || layout.cell(Role.SIZE) == Layout.NONE ? Role.SIZE.columnName() : layout.column(Role.SIZE);
        boolean needsJob = (layout.settings().is(ReadOption.SIZE_IS, SizeMeaning.RUNNING) && where.mentions(size))
                || (byRole && isMid(layout) && where.mentions(Role.PRICE.columnName()));
        if (needsJob && byRole && where.mentionsOthers()) {
            throw layout.refusal(
                    "has columns that --where cannot have in one condition with a running size or a mid price, which are known only"
                            + " later. Leave those two out of it, or write the job in SQL.");
        }
        return needsJob || (!byRole && !where.isSound()) ? null : where;
    }

    private static boolean isMid(Layout layout) {
        return layout.settings().isPriceMid() && layout.cell(Role.PRICE) == Layout.NONE;
    }

    /** Whether what the first rows show may refuse the input. A live input that is resumed must go on, and sets its rows aside. */
    boolean mayRefuse(Layout layout) {
        return !resumed || !layout.table().input().isLive();
    }

    /** Whether the input may be refused for what its sample shows as a whole, which the first start has judged if there was one. */
    boolean wantsVerdict() {
        return !resumed;
    }

    /** Whether rows that fail the condition may be journaled all the same, so that the source's types must hold them. */
    boolean mayKeepAllRows() {
        return where == null || !byRole || !where.mentionsOthers();
    }

    /** The times of the rows that the survey has seen. */
    TimeRange sampled() {
        return sampled;
    }

    boolean isNewestFirst() {
        return newestFirst;
    }

    /** Whether the newest rows come first, beyond doubt, and some may have equal times. */
    boolean hasTiesInDoubt() {
        return tiesInDoubt;
    }

    /** Says that the sample's times fall more often than they rise. */
    void setNewestFirst(boolean withTiesInDoubt) {
        newestFirst = true;
        tiesInDoubt = withTiesInDoubt;
    }

    /** For a look at the input before it is read. */
    RowJudge forSurvey(Layout layout) {
        return judge(layout, true, true);
    }

    /** For the reading itself, into a source with these columns. */
    RowJudge forReading(Layout layout, Schema source) {
        return judge(
                layout,
                false,
                byRole
                        && where != null
                        && !layout.settings().where().orElseThrow().suits(source));
    }

    private RowJudge judge(Layout layout, boolean surveys, boolean dropsRows) {
        RecordFilter filter = where == null ? null : where.newFilter();
        if (!byRole || layout.table().columns().isEmpty()) {
            return new RowJudge(filter, dropsRows, null, List.of());
        }
        QuoteRows quotes = new QuoteRows(layout);
        List<EventKinds> kinds = EventKinds.of(layout);
        boolean ofQuotes = layout.cell(Role.BID) != Layout.NONE;
        boolean ofTrades = !ofQuotes && layout.settings().priceSide().isEmpty();
        boolean watchesKinds = ofTrades && kinds.stream().noneMatch(kind -> isInCondition(kind.column()));
        List<RowCheck> checks = new ArrayList<>(watchesKinds ? kinds : List.of());
        if (ofTrades
                && where == null
                && layout.cell(Role.PRICE) != Layout.NONE
                && layout.settings().column(Role.PRICE).isEmpty()
                && VendorNames.hasAnyColumn("kind.book", layout.table().columns())) {
            throw layout.refusal(
                    "has the columns of changes to a book, which are no trades. To take each row for one all the same, give --price "
                            + Excerpt.asArgument(layout.column(Role.PRICE)) + ".");
        }
        if (ofTrades && quotes.hasBoth()) {
            checks.add(quotes);
        }
        if (ofQuotes && !layout.settings().has(ReadOption.EMPTY_SIDE)) {
            checks.add(new OneSidedQuotes(layout));
        }
        if (takesSidesForPrices(layout) && !layout.settings().has(ReadOption.ZERO_SIDE)) {
            checks.add(new ZeroSides(layout));
        }
        layout.roles()
                .agreeing()
                .forEach((role, others) -> others.forEach(other -> checks.add(new Agreement(
                        role, layout.cell(role), other, layout.table().columns(), layout.settings()))));
        addForInstruments(layout, checks);
        boolean setsAside = !surveys && layout.table().input().isLive();
        if (surveys || setsAside || isNameless(layout)) {
            checks.add(new UnnamedColumns(
                    layout,
                    column -> watchesKinds && !isInCondition(column) && !EventKinds.isNamedForKinds(column),
                    mayHideInstruments(layout),
                    setsAside));
        }
        addForSizes(layout, surveys, checks);
        return new RowJudge(filter, dropsRows, new OtherEvents(layout, quotes, kinds), checks);
    }

    /** Otherwise a side is only shown as the input has it. */
    private static boolean takesSidesForPrices(Layout layout) {
        return layout.cell(Role.BID) == Layout.NONE
                ? layout.settings().priceSide().isPresent()
                : isMid(layout) || layout.settings().is(ReadOption.EMPTY_SIDE, EmptySide.KEEP);
    }

    boolean isInCondition(String column) {
        return where != null && where.mentions(column);
    }

    /** Whether neither a column nor the user has named the input's instrument. */
    static boolean isNameless(Layout layout) {
        return layout.cell(Role.SYMBOL) == Layout.NONE && !layout.settings().has(ReadOption.NAME);
    }

    private static boolean mayHideInstruments(Layout layout) {
        return isNameless(layout)
                || (layout.cell(Role.SYMBOL) != Layout.NONE
                        && layout.settings().column(Role.SYMBOL).isEmpty());
    }

    private static void addForInstruments(Layout layout, List<RowCheck> checks) {
        if (mayHideInstruments(layout)) {
            InstrumentParts.of(layout).ifPresent(checks::add);
        }
        if (isNameless(layout) && layout.table().isArchive()) {
            checks.add(new OverlappingMembers());
        }
    }

    private static void addForSizes(Layout layout, boolean surveys, List<RowCheck> checks) {
        if (layout.cell(Role.SIZE) == Layout.NONE || layout.settings().has(ReadOption.SIZE_IS)) {
            return;
        }
        checks.add(new NegativeSizes(layout));
        boolean ofBars = layout.cell(Role.OPEN) != Layout.NONE;
        if (!ofBars
                && TotalSizes.mayBeTotal(layout)
                && (surveys || layout.table().input().isLive())) {
            checks.add(new TotalSizes(layout, !surveys));
        }
    }

    /** Refuses files that are named alike, and so are taken for one instrument, if their first rows overlap in time. */
    static void requireDistinct(List<Layout> layouts) {
        Map<String, List<Layout>> byName = layouts.stream()
                .filter(layout -> layout.meaning().byRole
                        && layout.meaning().wantsVerdict()
                        && isNameless(layout)
                        && layout.table().input() instanceof Input.File)
                .collect(Collectors.groupingBy(Layout::instrument, LinkedHashMap::new, Collectors.toList()));
        for (List<Layout> alike : byName.values()) {
            List<Layout> sorted = alike.stream()
                    .sorted(Comparator.comparingLong(
                            layout -> layout.meaning().sampled.earliest()))
                    .toList();
            for (int i = 1; i < sorted.size(); i++) {
                Layout one = sorted.get(i - 1);
                Layout other = sorted.get(i);
                if (!directoryOf(one).equals(directoryOf(other))
                        && one.meaning().sampled.overlaps(other.meaning().sampled)) {
                    throw other.refusal("has no symbols, and "
                            + OverlappingMembers.overlap(one.inputName(), "--name '{dir}'") + ".");
                }
            }
        }
    }

    private static Path directoryOf(Layout layout) {
        return Path.of(layout.inputName()).toAbsolutePath().resolve("..").normalize();
    }
}
