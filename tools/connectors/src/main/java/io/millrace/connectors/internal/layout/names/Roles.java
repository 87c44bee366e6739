package io.millrace.connectors.internal.layout.names;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** What the search for columns knows of each {@link Role}. */
public final class Roles {
    /** The roles of a trade or a quote, with the option that names the column of each. */
    public static final Map<Role, ReadOption<String>> OPTIONS = new EnumMap<>(Map.of(
            Role.TIME, ReadOption.TIME,
            Role.SYMBOL, ReadOption.SYMBOL,
            Role.PRICE, ReadOption.PRICE,
            Role.SIZE, ReadOption.SIZE,
            Role.BID, ReadOption.BID,
            Role.ASK, ReadOption.ASK));

    public static final Message PRICE_OPTIONS = Message.of(
            "{}, {} or {}", ReadOption.PRICE.to("mid"), ReadOption.PRICE.to("bid"), ReadOption.PRICE.to("ask"));

    private Roles() {}

    /** The role of a trade or a quote whose column has this name, in any case. */
    public static Optional<Role> named(String name) {
        return OPTIONS.keySet().stream()
                .filter(role -> role.columnName().equalsIgnoreCase(name))
                .findFirst();
    }

    /** A type of the kind that a role's column has. */
    public static ColumnType exampleType(Role role) {
        return switch (role) {
            case TIME -> ColumnType.TIMESTAMP;
            case SYMBOL -> ColumnType.text(16);
            default -> ColumnType.decimal(ColumnType.MAX_NARROW_DIGITS, 8);
        };
    }

    public static boolean isPrice(Role role) {
        return role != Role.TIME && role != Role.SYMBOL && role != Role.SIZE && role != Role.TRADES;
    }

    /** Whether only a file of bars has it. No option names such a column. */
    public static boolean isOfBars(Role role) {
        return !OPTIONS.containsKey(role);
    }

    /** The option to advise when the wrong column was taken for a role. */
    public static ReadOption<String> option(Role role) {
        return OPTIONS.getOrDefault(role, ReadOption.PRICE);
    }
}
