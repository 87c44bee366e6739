package io.millrace.connectors.input;

import java.util.Locale;

/** What a column means, whatever an input calls it. */
public enum Role {
    /** When the event happened: a timestamp. */
    TIME,

    /** The instrument: text. An input with no such column is one instrument, with a name of its own. */
    SYMBOL,

    /** The price of a trade: a decimal. */
    PRICE,

    /** The quantity traded: a decimal. */
    SIZE,

    /** The best price to sell at: a decimal. */
    BID,

    /** The best price to buy at: a decimal. */
    ASK,

    /** The first price of a bar, whose last is the {@link #PRICE}: a decimal. */
    OPEN,

    /** The highest price of a bar: a decimal. */
    HIGH,

    /** The lowest price of a bar: a decimal. */
    LOW,

    /** The mean price of a bar, weighted by size: a decimal. */
    VWAP,

    /** How many trades a bar stands for: a decimal. */
    TRADES;

    /** The name of this role's column in the schema, such as {@code price}. */
    public String columnName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
