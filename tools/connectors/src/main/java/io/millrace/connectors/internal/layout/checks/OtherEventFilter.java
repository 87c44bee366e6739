package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.ColumnRequest;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.checks.EventKindCheck.Word;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Records;
import io.millrace.diagnostic.Message;
import java.util.List;

/**
 * Finds records of another kind than the job reads, which are skipped and not rejected: quotes and heartbeats among trades,
 * and trades and heartbeats among quotes.
 */
final class OtherEventFilter {
    private final QuoteRowCheck quotes;
    private final EventKindCheck[] kinds;

    /** Whether the job reads quotes. A record may then be another event although it can be read as a row. */
    final boolean ofQuotes;

    private final int[] required;
    private final boolean hasCorrections;
    private Message advice = Message.EMPTY;

    OtherEventFilter(Layout layout, QuoteRowCheck quotes, List<EventKindCheck> kinds) {
        this.quotes = quotes;
        this.kinds = kinds.toArray(EventKindCheck[]::new);
        ofQuotes = layout.has(Role.BID);
        hasCorrections = layout.hasCorrections();
        required = layout.wanted().stream()
                .filter(ColumnRequest::isRequired)
                .mapToInt(layout::cell)
                .filter(cell -> cell != NO_CELL)
                .toArray();
    }

    boolean test(Records record) {
        if (ofQuotes) {
            return !quotes.hasSide(record)
                    && (quotes.hasPrice(record) || says(record, Word.TRADE) || says(record, Word.STATUS));
        }
        return lacksCell(record)
                && !says(record, Word.TRADE)
                && (quotes.isOnlyQuote(record)
                        || says(record, Word.STATUS)
                        || says(record, Word.OTHER)
                        || says(record, Word.BOOK))
                && !isKeptAsCorrection(record);
    }

    /** A correction that lacks a value must not vanish. A job with corrections rejects it, and any other is advised of them. */
    private boolean isKeptAsCorrection(Records record) {
        for (EventKindCheck kind : kinds) {
            if (kind.corrects(record)) {
                if (!hasCorrections && advice.equals(Message.EMPTY)) {
                    advice = Message.of(" {}.", kind.adviceForCorrection(record));
                }
                return hasCorrections;
            }
        }
        return false;
    }

    Message advice() {
        return advice;
    }

    private boolean lacksCell(Records record) {
        for (int cell : required) {
            if (CellValues.isNull(record, cell)) {
                return true;
            }
        }
        return false;
    }

    private boolean says(Records record, Word word) {
        for (EventKindCheck kind : kinds) {
            if (kind.wordOf(record) == word) {
                return true;
            }
        }
        return false;
    }
}
