package io.millrace.connectors.internal.input;

import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.Records;
import org.jspecify.annotations.Nullable;

/** Watches quotes that are to give a mid price for a side of 0, which many vendors write for none, and which would halve the mean. */
final class ZeroSides implements RowCheck {
    private final int bid;
    private final int ask;
    private final DecimalParser bids;
    private final DecimalParser asks;

    ZeroSides(Layout layout) {
        bid = layout.cell(Role.BID);
        ask = layout.cell(Role.ASK);
        bids = layout.newPlainParser(bid);
        asks = layout.newPlainParser(ask);
    }

    @Override
    public @Nullable String doubt(Records record, long time) {
        double bidPrice = Cells.number(record, bid, bids);
        double askPrice = Cells.number(record, ask, asks);
        return Math.min(bidPrice, askPrice) == 0 && Math.max(bidPrice, askPrice) > 0
                ? "one side of the quote is 0, which may stand for none. Give --where \"bid <> 0 AND ask <> 0\" to leave such quotes out,"
                        + " or --where \"bid <= ask\" if 0 is a price"
                : null;
    }
}
