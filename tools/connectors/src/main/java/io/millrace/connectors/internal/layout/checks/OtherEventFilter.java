package io.millrace.connectors.internal.layout.checks;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Records;
import java.util.List;

/**
 * Tells the records that are plainly none of the rows that a job wants, and so are not unreadable for lacking their cells: a quote or a
 * heartbeat with no price among trades, and a trade or a heartbeat with no side among quotes.
 */
final class OtherEventFilter {
    private final QuoteRowCheck quotes;
    private final EventKindCheck[] kinds;
    private final boolean ofQuotes;
    private final int[] required;

    OtherEventFilter(Layout layout, QuoteRowCheck quotes, List<EventKindCheck> kinds) {
        this.quotes = quotes;
        this.kinds = kinds.toArray(EventKindCheck[]::new);
        ofQuotes = layout.cell(Role.BID) != Records.NO_CELL;
        required = layout.wanted().stream()
                .filter(ColumnRequest::isRequired)
                .mapToInt(layout::cell)
                .filter(cell -> cell != Records.NO_CELL)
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
                            || says(record, EventKindCheck.Word.TRADE)
                            || says(record, EventKindCheck.Word.STATUS));
        }
        return lacksCell(record)
                && !says(record, EventKindCheck.Word.TRADE)
                && (quotes.isOnlyQuote(record)
                        || says(record, EventKindCheck.Word.STATUS)
                        || says(record, EventKindCheck.Word.OTHER)
                        || says(record, EventKindCheck.Word.BOOK));
    }

    private boolean lacksCell(Records record) {
        for (int cell : required) {
            if (CellValues.isNull(record, cell)) {
                return true;
            }
        }
        return false;
    }

    private boolean says(Records record, EventKindCheck.Word word) {
        for (EventKindCheck kind : kinds) {
            if (kind.wordOf(record) == word) {
                return true;
            }
        }
        return false;
    }
}
