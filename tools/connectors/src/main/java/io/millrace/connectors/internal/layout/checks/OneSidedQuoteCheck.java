package io.millrace.connectors.internal.layout.checks;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.PerValueCache;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/**
 * Checks for quotes that update one side at a time. An empty side could mean "unchanged" or "gone", so a symbol's second
 * one-sided quote fails the check, if the missing side has had a price before.
 */
final class OneSidedQuoteCheck implements RowCheck {
    private final int bid;
    private final int ask;
    private final PerValueCache<Sides> bySymbol;

    private static final class Sides {
        boolean hadBid;
        boolean hadAsk;
        boolean hadOnlyOne;
    }

    OneSidedQuoteCheck(Layout layout) {
        bid = layout.cell(Role.BID);
        ask = layout.cell(Role.ASK);
        bySymbol = new PerValueCache<>(layout.cell(Role.SYMBOL), symbol -> new Sides());
    }

    @Override
    public @Nullable Message doubt(Records record, long time) {
        boolean hasBid = !CellValues.isNull(record, bid);
        boolean hasAsk = !CellValues.isNull(record, ask);
        Sides sides = bySymbol.of(record);
        boolean doubted = hasBid != hasAsk && sides.hadOnlyOne && (hasBid ? sides.hadAsk : sides.hadBid);
        sides.hadBid |= hasBid;
        sides.hadAsk |= hasAsk;
        sides.hadOnlyOne |= hasBid != hasAsk;
        return doubted
                ? Message.of(
                        "the quote has no {}, and is not the first with one side. Give {} if an empty side is unchanged, or {} if it is gone",
                        hasBid ? "ask" : "bid",
                        ReadOption.EMPTY_SIDE.to("keep"),
                        ReadOption.EMPTY_SIDE.to("clear"))
                : null;
    }
}
