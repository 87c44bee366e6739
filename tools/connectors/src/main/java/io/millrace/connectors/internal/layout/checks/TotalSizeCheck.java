package io.millrace.connectors.internal.layout.checks;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.VendorNames;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.PerValueCache;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Checks whether a column such as {@code volume} holds each trade's size or a running total. Sizes fall as often as they rise,
 * and by much. So each rise is some evidence of a total, and a rise that is small beside the value is more.
 */
final class TotalSizeCheck implements RowCheck {
    private static final int ENOUGH_EVIDENCE = 6;

    /** A live input has no sample to be judged by, and so needs more before its rows are set aside, unless its columns hint at a total. */
    private static final int ENOUGH_LIVE_EVIDENCE = 18;

    private static final int RISES_FOR_EACH_FALL = 20;
    private static final int CHANGES_FOR_EACH_LARGE = 20;

    /** Values below this lie close together anyway, so a small change among them shows nothing. */
    private static final double LEAST_TOTAL = 100;

    /** After this many large falls the values are sizes, and the check stops working on later rows. */
    private static final int ENOUGH_FALLS = 50;

    /** A total may start again after such a pause. */
    private static final long PAUSE_NANOS = Duration.ofMinutes(30).toNanos();

    private static final long DAY_NANOS = Duration.ofDays(1).toNanos();

    private final String column;
    private final int cell;
    private final DecimalParser parser;
    private final PerValueCache<Last> lasts;
    private final boolean setsAside;
    private final boolean isInSnapshots;
    private long evidence;
    private long rises;
    private long falls;
    private long largeChanges;

    private static final class Last {
        double size = Double.NaN;
        long time;
        long risesInRow;
    }

    /** @param setsAside whether each row is judged as it comes, and not all by {@link #verdict} */
    TotalSizeCheck(Layout layout, boolean setsAside) {
        this.setsAside = setsAside;
        cell = layout.cell(Role.SIZE);
        column = layout.column(Role.SIZE);
        parser = layout.newPlainParser(cell);
        lasts = new PerValueCache<>(layout.cell(Role.SYMBOL), symbol -> new Last());
        if (VendorNames.hasColumn("size.total", column)) {
            evidence = ENOUGH_EVIDENCE;
        } else if (VendorNames.hasAnyColumn("snapshot", layout.columns())) {
            evidence = 4;
        } else if (hasLastPrice(layout)) {
            evidence = 2;
        }
        isInSnapshots = evidence > 0;
    }

    static boolean mayBeTotal(Layout layout) {
        String column = layout.column(Role.SIZE);
        return VendorNames.hasColumn("size.doubtful", column)
                || VendorNames.hasColumn("size.total", column)
                || (VendorNames.hasColumn("size.plain", column) && hasLastPrice(layout));
    }

    private static boolean hasLastPrice(Layout layout) {
        return layout.has(Role.PRICE) && VendorNames.hasColumn("snapshot.price", layout.column(Role.PRICE));
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        if (falls >= ENOUGH_FALLS && largeChanges >= ENOUGH_FALLS && falls * RISES_FOR_EACH_FALL > rises) {
            return null;
        }
        double size = CellValues.number(record, cell, parser);
        if (size > 0) {
            Last last = lasts.of(record);
            boolean restarts = Math.abs(time - last.time) >= PAUSE_NANOS
                    || Math.floorDiv(time, DAY_NANOS) != Math.floorDiv(last.time, DAY_NANOS);
            if (last.size > 0) {
                compare(last, time < last.time ? size : last.size, time < last.time ? last.size : size, restarts);
            }
            last.size = size;
            last.time = time;
        }
        return setsAside ? sign(isInSnapshots ? ENOUGH_EVIDENCE : ENOUGH_LIVE_EVIDENCE, isInSnapshots) : null;
    }

    private void compare(Last last, double earlier, double later, boolean mayRestart) {
        double change = Math.abs(later - earlier) / earlier;
        boolean large = earlier < LEAST_TOTAL || change > 0.01;
        if (later > earlier) {
            rises++;
            last.risesInRow++;
            largeChanges += large ? 1 : 0;
            evidence += earlier < LEAST_TOTAL || change > 0.25
                    ? 1
                    : change > 0.1 ? 2 : change > 0.001 ? 3 : ENOUGH_EVIDENCE;
        } else if (later < earlier) {
            // Sizes that are far apart in time fall too, so only a deep fall after several rises is taken for a new
            // start.
            boolean restarted = mayRestart && later < earlier / 2 && last.risesInRow > 1;
            last.risesInRow = 0;
            falls += restarted ? 0 : 1;
            largeChanges += large && !restarted ? 1 : 0;
        }
    }

    /** What shows the column to be a running total or, if that may be, a rolling one; or null. */
    private @Nullable Message sign(int enoughEvidence, boolean mayRoll) {
        if (rises > 0 && evidence >= enoughEvidence && falls * RISES_FOR_EACH_FALL <= rises) {
            return Message.of(
                    "{} keeps rising, as a running total does. Give {} to take its differences, or {} if each is a trade's own size",
                    Excerpt.of(column),
                    ReadOption.SIZE_IS.to("running"),
                    ReadOption.SIZE_IS.to("net"));
        }
        if (mayRoll && largeChanges * CHANGES_FOR_EACH_LARGE <= rises + falls && falls > 0 && rises + falls > 1) {
            return Message.of(
                    "{} hardly changes, as a total over the last 24 hours does. Give {} to do without sizes, or {} if each is a trade's own size",
                    Excerpt.of(column),
                    ReadOption.SIZE_IS.to("none"),
                    ReadOption.SIZE_IS.to("net"));
        }
        return null;
    }

    @Override
    public @Nullable Message verdict() {
        Message sign = sign(ENOUGH_EVIDENCE, true);
        return sign == null ? null : Message.of("may have no sizes of trades: {}", sign);
    }
}
