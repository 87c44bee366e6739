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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether {@code 01/02/2024} has the day or the month first, from other dates in the column such as {@code 13/02/2024}.
 */
final class DateOrderDetector {
    /** One reading must have this many times the evidence of another before ambiguous values are read its way. */
    static final int MARGIN = 10;

    private final Layout layout;
    private final Misses[] orders =
            Stream.of(DateOrder.values()).map(Misses::new).toArray(Misses[]::new);
    private boolean any;
    private @Nullable String doubtful;

    /** The dates that are not valid in one order. */
    private static final class Misses {
        final DateOrder order;
        long count;
        String first = "";

        Misses(DateOrder order) {
            this.order = order;
        }
    }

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
        for (Misses misses : orders) {
            if (!readings.allow(misses.order) && misses.count++ == 0) {
                misses.first = quote(record);
            }
        }
    }

    private String quote(Records record) {
        return Excerpt.of(layout.timeText(record)) + " on line " + record.line();
    }

    /** Whether there are dates whose order further rows would have to settle. */
    boolean isOpen() {
        long best = ranked(0).count;
        long next = ranked(1).count;
        return any && (next == best || (doubtful != null && next < best * MARGIN));
    }

    /** The order at a place, from 0 for the one with the fewest misses. */
    private Misses ranked(int place) {
        return Stream.of(orders)
                .sorted(Comparator.comparingLong(misses -> misses.count))
                .toList()
                .get(place);
    }

    /**
     * Tells the layout the order, if its dates need one.
     *
     * @throws LayoutException if they do not settle it
     */
    void settle() {
        Misses best = ranked(0);
        Misses next = ranked(1);
        if (any && !isOpen()) {
            layout.expect(best.order);
            if (doubtful != null) {
                layout.note(
                        "dates are read in the order {}, as {} shows. {} chooses another.",
                        best.order,
                        next.first,
                        ReadOption.DATE_ORDER);
            }
        } else if (best.count > 0) {
            throw layout.refusal(
                    "has dates in more than one order: {} and {}. Give {}, and the other rows are set aside.",
                    best.first,
                    next.first,
                    choices(Stream.of(best, next)));
        } else if (doubtful != null) {
            throw layout.refusal(
                    "has dates that could be read in more than one way, such as {}, and no row settles it. Give {}.",
                    doubtful,
                    choices(Stream.of(orders).filter(misses -> misses.count == 0)));
        }
    }

    private static Message choices(Stream<Misses> among) {
        return among.map(misses -> ReadOption.DATE_ORDER.to(misses.order))
                .reduce((some, next) -> some.then(" or {}", next))
                .orElseThrow();
    }
}
