package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import org.jspecify.annotations.Nullable;

/** Tells the quotes from the trades in an input that has columns for both. */
final class QuoteRows implements RowCheck {
    static final String PRICE_OPTIONS = "--price mid, --price bid or --price ask";

    private final int price;
    private final int size;
    private final int bid;
    private final int ask;
    private final DecimalParser prices;
    private final DecimalParser sizes;
    private final DecimalParser bids;
    private final boolean priceIsChosen;
    private final boolean sizeIsExplained;

    QuoteRows(Layout layout) {
        price = layout.likelyCell(Role.PRICE);
        size = layout.likelyCell(Role.SIZE);
        bid = layout.likelyCell(Role.BID);
        ask = layout.likelyCell(Role.ASK);
        prices = layout.newPlainParser(price);
        sizes = layout.newPlainParser(size);
        bids = layout.newPlainParser(bid);
        priceIsChosen = layout.settings().column(Role.PRICE).isPresent();
        sizeIsExplained = layout.settings().has(ReadOption.SIZE_IS);
    }

    /** Whether the input has a price that is neither of its sides. */
    boolean hasBoth() {
        return price != Layout.NONE && bid != Layout.NONE && ask != Layout.NONE && price != bid && price != ask;
    }

    boolean hasSide(Records record) {
        return !Cells.isNull(record, bid) || !Cells.isNull(record, ask);
    }

    boolean hasPrice(Records record) {
        return !Cells.isNull(record, price);
    }

    /** Whether a record has a bid or an ask, and neither a price nor a size. */
    boolean isOnlyQuote(Records record) {
        return bid != Layout.NONE && ask != Layout.NONE && hasSide(record) && !hasPrice(record) && hasNoSize(record);
    }

    private boolean hasNoSize(Records record) {
        return Cells.isNull(record, size) || Cells.number(record, size, sizes) == 0;
    }

    /** A spread can trade at 0, but then it has a size, and as a rule no bid above that. */
    @Override
    public @Nullable String doubt(Records record, long time) {
        boolean isZero = hasPrice(record) && hasSide(record) && Cells.number(record, price, prices) == 0;
        if (!isZero
                && !priceIsChosen
                && !sizeIsExplained
                && hasSide(record)
                && Cells.number(record, size, sizes) == 0) {
            return "the size is 0 beside a bid or an ask, so the row may be a quote that repeats the last price. For the trades give"
                    + " --where \"size <> 0\", or name the price with --price COL to take every row";
        }
        return isZero && (hasNoSize(record) || (!priceIsChosen && Cells.number(record, bid, bids) > 0))
                ? "the price is 0 beside a bid or an ask, so the row is a quote and no trade. For the quotes give "
                        + PRICE_OPTIONS + ", and for any trades among them --where \"price <> 0\""
                : null;
    }
}
