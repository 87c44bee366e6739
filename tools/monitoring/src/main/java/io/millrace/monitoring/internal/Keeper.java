package io.millrace.monitoring.internal;

import io.millrace.row.Row;

/** Decides which of an output's rows stay, and in which slots. It allocates nothing for a row. */
public sealed interface Keeper permits CandleKeeper, RankingKeeper, TableKeeper {
    RowSlots slots();

    void keep(Row row);

    /** The filled slots, oldest first. */
    int[] order();
}
