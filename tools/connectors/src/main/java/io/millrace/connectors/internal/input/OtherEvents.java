package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.records.Records;
import java.util.List;

/**
 * Tells the records that are plainly none of the rows that a job wants, and so are not unreadable for lacking their cells: a quote or a
 * heartbeat with no price among trades, and a trade or a heartbeat with no side among quotes.
 */
final class OtherEvents {
    private final QuoteRows quotes;
    private final EventKinds[] kinds;
    private final boolean ofQuotes;
    private final int[] required;

    OtherEvents(Layout layout, QuoteRows quotes, List<EventKinds> kinds) {
        this.quotes = quotes;
        this.kinds = kinds.toArray(EventKinds[]::new);
        ofQuotes = layout.cell(Role.BID) != Layout.NONE;
        required = layout.wanted().stream()
                .filter(Wanted::isRequired)
                .mapToInt(layout::cell)
                .filter(cell -> cell != Layout.NONE)
                .toArray();
    }

    /** Whether a record of this input could be such an event although it can be read as a row. */
    boolean mayBeReadable() {
        return ofQuotes;
    }

    boolean test(Records record) {
        if (ofQuotes) {
            return !quotes.hasSide(record)
                    && (quotes.hasPrice(record)
                            || says(record, EventKinds.Word.TRADE)
                            || says(record, EventKinds.Word.STATUS));
        }
        return lacksCell(record)
                && !says(record, EventKinds.Word.TRADE)
                && (quotes.isOnlyQuote(record)
                        || says(record, EventKinds.Word.STATUS)
                        || says(record, EventKinds.Word.OTHER)
                        || says(record, EventKinds.Word.BOOK));
    }

    private boolean lacksCell(Records record) {
        for (int cell : required) {
            if (Cells.isNull(record, cell)) {
                return true;
            }
        }
        return false;
    }

    private boolean says(Records record, EventKinds.Word word) {
        for (EventKinds kind : kinds) {
            if (kind.wordOf(record) == word) {
                return true;
            }
        }
        return false;
    }
}
