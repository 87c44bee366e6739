package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.InputCondition;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.Layout;
import io.millrace.connectors.internal.layout.RowCheck;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.parse.DecimalParser;
import io.millrace.connectors.internal.records.CellValues;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import org.jspecify.annotations.Nullable;

/**
 * Tells quotes from trades in an input that has columns for both, and fails a row that looks like a quote where a trade is
 * wanted.
 */
public final class QuoteRowCheck implements RowCheck {

    private final int price;
    private final int size;
    private final int bid;
    private final int ask;
    private final DecimalParser prices;
    private final DecimalParser sizes;
    private final DecimalParser bids;
    private final boolean priceIsChosen;
    private final boolean sizeIsExplained;

    public QuoteRowCheck(Layout layout) {
        price = layout.likelyCell(Role.PRICE);
        size = layout.likelyCell(Role.SIZE);
        bid = layout.likelyCell(Role.BID);
        ask = layout.likelyCell(Role.ASK);
        prices = layout.newPlainParser(price);
        sizes = layout.newPlainParser(size);
        bids = layout.newPlainParser(bid);
        priceIsChosen = layout.isGiven(ReadOption.PRICE);
        sizeIsExplained = layout.isGiven(ReadOption.SIZE_IS);
    }

    /** Whether the input has a price that is neither of its sides. */
    public boolean hasBoth() {
        return price != NO_CELL && bid != NO_CELL && ask != NO_CELL && price != bid && price != ask;
    }

    boolean hasSide(Records record) {
        return !CellValues.isNull(record, bid) || !CellValues.isNull(record, ask);
    }

    boolean hasPrice(Records record) {
        return !CellValues.isNull(record, price);
    }

    /** Whether a record has a bid or an ask, and neither a price nor a size. */
    boolean isOnlyQuote(Records record) {
        return bid != NO_CELL && ask != NO_CELL && hasSide(record) && !hasPrice(record) && hasNoSize(record);
    }

    private boolean hasNoSize(Records record) {
        return CellValues.isNull(record, size) || CellValues.number(record, size, sizes) == 0;
    }

    /** A price of 0 may be a real trade in a spread, but then it has a size, and as a rule no bid above 0. */
    @Override
    public @Nullable Message doubt(Records record, long time) {
        boolean isZero = hasPrice(record) && hasSide(record) && CellValues.number(record, price, prices) == 0;
        if (!isZero
                && !priceIsChosen
                && !sizeIsExplained
                && hasSide(record)
                && CellValues.number(record, size, sizes) == 0) {
            return Message.of(
                    "the size is 0 beside a bid or an ask, so the row may be a quote that repeats the last price. For the trades give {}, or name the price "
                            + "with {} to take every row",
                    InputCondition.WHERE.to("\"size <> 0\""),
                    ReadOption.PRICE.to("COL"));
        }
        return isZero && (hasNoSize(record) || (!priceIsChosen && CellValues.number(record, bid, bids) > 0))
                ? Message.of(
                        "the price is 0 beside a bid or an ask, so the row is a quote and no trade. For the quotes give {}, and for any trades among them {}",
                        Roles.PRICE_OPTIONS,
                        InputCondition.WHERE.to("\"price <> 0\""))
                : null;
    }
}
