package io.millrace.monitoring.internal;

import io.millrace.row.Row;
import org.jspecify.annotations.Nullable;

/** Decides which of an output's rows stay. It allocates nothing for a row, and is for one thread at a time. */
public sealed interface Keeper permits CandleKeeper, RankingKeeper, RowRing {
    void keep(Row row);

    /**
     * Copies the rows to show, in order.
     *
     * @param symbol the one whose candles the page asks for, if it has chosen one
     */
    RowSlots shown(@Nullable String symbol);
}
