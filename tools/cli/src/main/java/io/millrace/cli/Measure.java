package io.millrace.cli;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.connectors.input.Role;
import java.util.Locale;

/** A way to tell how busy a symbol is. */
enum Measure {
    VOLUME,
    TURNOVER,
    TRADES;

    String column() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The roles beside the size that rows which are bars need for it. */
    Role[] ofBars() {
        return switch (this) {
            case VOLUME -> new Role[0];
            case TURNOVER -> new Role[] {Role.VWAP};
            case TRADES -> new Role[] {Role.TRADES};
        };
    }

    /** @param ofBars whether each row is a bar, and not a trade */
    Aggregate aggregate(boolean ofBars) {
        Aggregate aggregate = switch (this) {
            case VOLUME -> Aggregates.sum("size");
            case TURNOVER ->
                Aggregates.sumProduct(ofBars ? "vwap" : "price", "size").floating();
            case TRADES -> ofBars ? Aggregates.sum("trades") : Aggregates.count();
        };
        return aggregate.as(column());
    }
}
