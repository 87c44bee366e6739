package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/** Checks for a bid or an ask of 0. Many vendors write that for "none", and a job would take it for a price. */
final class ZeroSideCheck implements RowCheck {
    private final int bid;
    private final int ask;
    private final int price;
    private final DecimalParser bids;
    private final DecimalParser asks;

    ZeroSideCheck(Layout layout) {
        bid = layout.likelyCell(Role.BID);
        ask = layout.likelyCell(Role.ASK);
        price = layout.cell(Role.PRICE);
        bids = layout.newPlainParser(bid);
        asks = layout.newPlainParser(ask);
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        double bidPrice = CellValues.number(record, bid, bids);
        double askPrice = CellValues.number(record, ask, asks);
        // A job that takes one side for its price does not mind the other.
        return (bidPrice == 0 && (price == NO_CELL || price == bid))
                        || (askPrice == 0 && (price == NO_CELL || price == ask))
                ? Message.of(
                        "one side of the quote is 0. Give {} if that stands for an empty cell, or {} if it is a price",
                        ReadOption.ZERO_SIDE.to("empty"),
                        ReadOption.ZERO_SIDE.to("price"))
                : null;
    }
}
