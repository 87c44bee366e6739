package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.records.Records;
import org.jspecify.annotations.Nullable;

/**
 * Watches for quotes that give one side at a time. An empty side may also say that nobody bids or asks, and is taken so once for each
 * symbol, and for as long as the symbol has never had that side.
 */
final class OneSidedQuotes implements RowCheck {
    private final int bid;
    private final int ask;
    private final ByValue<Sides> bySymbol;

    private static final class Sides {
        boolean hadBid;
        boolean hadAsk;
        boolean hadOnlyOne;
    }

    OneSidedQuotes(Layout layout) {
        bid = layout.cell(Role.BID);
        ask = layout.cell(Role.ASK);
        bySymbol = new ByValue<>(layout.cell(Role.SYMBOL), symbol -> new Sides());
    }

    @Override
    public @Nullable String doubt(Records record, long time) {
        boolean hasBid = !Cells.isNull(record, bid);
        boolean hasAsk = !Cells.isNull(record, ask);
        Sides sides = bySymbol.of(record);
        boolean doubted = hasBid != hasAsk && sides.hadOnlyOne && (hasBid ? sides.hadAsk : sides.hadBid);
        sides.hadBid |= hasBid;
        sides.hadAsk |= hasAsk;
        sides.hadOnlyOne |= hasBid != hasAsk;
        return doubted
                ? "the quote has no " + (hasBid ? "ask" : "bid")
                        + ", and is not the first with one side. Give --empty-side keep if an empty side"
                        + " is unchanged, or --empty-side clear if it is gone"
                : null;
    }
}
