package io.millrace.connectors.internal.layout.types;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.parse.DateReadings;
import io.millrace.connectors.internal.records.Excerpt;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether {@code 01/02/2024} has the day or the month first, from other dates in the column such as {@code 13/02/2024}.
 */
final class DateOrderDetector {
    /** One reading must have this many times the evidence of another before ambiguous values are read its way. */
    static final int MARGIN = 10;

    private static final List<DateOrder> ORDERS = List.of(DateOrder.values());

    private final Layout layout;
    private final long[] misses = new long[ORDERS.size()];
    private final String[] firstMisses = new String[ORDERS.size()];
    private boolean any;
    private @Nullable String doubtful;

    DateOrderDetector(Layout layout) {
        this.layout = layout;
    }

    void add(Records record, DateReadings readings) {
        if (!readings.exist()) {
            return;
        }
        any = true;
        if (doubtful == null && readings.differ()) {
            doubtful = quote(record);
        }
        for (int i = 0; i < misses.length; i++) {
            if (!readings.allow(ORDERS.get(i)) && misses[i]++ == 0) {
                firstMisses[i] = quote(record);
            }
        }
    }

    private String quote(Records record) {
        return Excerpt.of(layout.timeText(record)) + " on line " + record.line();
    }

    /** Whether there are dates whose order further rows would have to settle. */
    boolean isOpen() {
        if (!any) {
            return false;
        }
        List<DateOrder> ranked = ranked();
        long best = missesOf(ranked.get(0));
        long next = missesOf(ranked.get(1));
        return next == best || (doubtful != null && next < best * MARGIN);
    }

    private List<DateOrder> ranked() {
        return ORDERS.stream().sorted(Comparator.comparingLong(this::missesOf)).toList();
    }

    private long missesOf(DateOrder order) {
        return misses[ORDERS.indexOf(order)];
    }

    private String firstMissOf(DateOrder order) {
        return firstMisses[ORDERS.indexOf(order)];
    }

    /**
     * Tells the layout the order, if its dates need one.
     *
     * @throws LayoutException if they do not settle it
     */
    void settle() {
        List<DateOrder> ranked = ranked();
        DateOrder best = ranked.get(0);
        if (any && !isOpen()) {
            layout.expect(best);
            if (doubtful != null) {
                layout.note(
                        "dates are read in the order {}, as {} shows. {} chooses another.",
                        best,
                        firstMissOf(ranked.get(1)),
                        ReadOption.DATE_ORDER);
            }
        } else if (missesOf(best) > 0) {
            throw layout.refusal(
                    "has dates in more than one order: {} and {}. Give {}, and the other rows are set aside.",
                    firstMissOf(best),
                    firstMissOf(ranked.get(1)),
                    choices(Stream.of(best, ranked.get(1))));
        } else if (doubtful != null) {
            throw layout.refusal(
                    "has dates that could be read in more than one way, such as {}, and no row settles it. Give {}.",
                    doubtful,
                    choices(ORDERS.stream().filter(order -> missesOf(order) == 0)));
        }
    }

    private static Message choices(Stream<DateOrder> orders) {
        return orders.map(ReadOption.DATE_ORDER::to)
                .reduce((some, next) -> some.then(" or {}", next))
                .orElseThrow();
    }
}
