package io.millrace.internal.aggregate.fold;

/** What an operator promises about the order in which it adds rows and merges states. It can spare an aggregate its rows. */
public enum RowOrder {
    ANY,

    /** Rows come in any order, but a state is merged only with a later one, and then takes no more rows. */
    ORDERED_MERGES,

    /** Each row, and each state that is merged in, is no earlier than the rows so far. */
    ORDERED
}
