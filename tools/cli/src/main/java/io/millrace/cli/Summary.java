package io.millrace.cli;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.WindowResults;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.input.Role;
import java.util.List;
import java.util.Map;

/** What a job computes from the trades of each window. */
sealed interface Summary {
    /** The command that asks for it. */
    String command();

    /** Its own options, by name, as a command line would spell them. */
    Map<String, String> options();

    /** The columns that it needs. The others are read where they exist, for late rows and for later jobs. */
    ColumnSelection selection();

    /**
     * What each window keeps for each symbol.
     *
     * @param ofBars whether each row is a bar, whose close is its price, and not a trade
     */
    List<Aggregate> aggregates(boolean ofBars);

    /** The same, for rows that are trades. */
    default List<Aggregate> aggregates() {
        return aggregates(/* ofBars= */ false);
    }

    /** The flow to write. */
    Flow results(WindowResults windows);

    /** Open, high, low, close, volume and VWAP. */
    record Bars() implements Summary {
        @Override
        public String command() {
            return "bars";
        }

        @Override
        public Map<String, String> options() {
            return Map.of();
        }

        @Override
        public ColumnSelection selection() {
            return ColumnSelection.of(Role.SYMBOL, Role.PRICE)
                    .optional(Role.SIZE)
                    .orBars();
        }

        @Override
        public List<Aggregate> aggregates(boolean ofBars) {
            return List.of(
                    Aggregates.first(ofBars ? "open" : "price").as("open"),
                    Aggregates.max(ofBars ? "high" : "price").as("high"),
                    Aggregates.min(ofBars ? "low" : "price").as("low"),
                    Aggregates.last("price").as("close"),
                    Measure.VOLUME.aggregate(ofBars),
                    Aggregates.vwap(ofBars ? "vwap" : "price", "size").as("vwap"),
                    Measure.TRADES.aggregate(ofBars));
        }

        @Override
        public Flow results(WindowResults windows) {
            return windows.sortedByKey();
        }
    }

    /** The busiest symbols. */
    record Top(int count, Measure by) implements Summary {
        @Override
        public String command() {
            return "top";
        }

        @Override
        public Map<String, String> options() {
            return Map.of("-n", Integer.toString(count), "--by", by.column());
        }

        @Override
        public ColumnSelection selection() {
            ColumnSelection trades = switch (by) {
                case VOLUME -> ColumnSelection.of(Role.SYMBOL, Role.SIZE).optional(Role.PRICE);
                case TURNOVER -> ColumnSelection.of(Role.SYMBOL, Role.PRICE, Role.SIZE);
                case TRADES -> ColumnSelection.of(Role.SYMBOL).optional(Role.PRICE, Role.SIZE);
            };
            return trades.orBars(by.ofBars());
        }

        @Override
        public List<Aggregate> aggregates(boolean ofBars) {
            return List.of(by.aggregate(ofBars));
        }

        @Override
        public Flow results(WindowResults windows) {
            return windows.top(count, by.column());
        }
    }
}
