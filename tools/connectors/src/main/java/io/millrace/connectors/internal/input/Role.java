package io.millrace.connectors.internal.input;

import io.millrace.row.ColumnType;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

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

    /** The role of a trade or a quote whose column has this name, in any case. */
    static Optional<Role> named(String name) {
        return Stream.of(values())
                .filter(role -> !role.isOfBars() && role.columnName().equalsIgnoreCase(name))
                .findFirst();
    }

    /** A type of the kind that its column has. */
    ColumnType exampleType() {
        return switch (this) {
            case TIME -> ColumnType.TIMESTAMP;
            case SYMBOL -> ColumnType.text(16);
            case PRICE, SIZE, BID, ASK, OPEN, HIGH, LOW, VWAP, TRADES ->
                ColumnType.decimal(ColumnType.MAX_NARROW_DIGITS, 8);
        };
    }

    boolean isPrice() {
        return this == PRICE || this == BID || this == ASK || (isOfBars() && this != TRADES);
    }

    /** Whether only a file of bars has it. No option names such a column. */
    boolean isOfBars() {
        return compareTo(OPEN) >= 0;
    }

    String option() {
        return "--" + columnName();
    }
}
