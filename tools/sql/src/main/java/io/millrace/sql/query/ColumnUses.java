package io.millrace.sql.query;

import java.util.Optional;

/**
 * How some queries use their columns, judged from their text alone. A reader of untyped input, such as CSV, can use it to choose the type of
 * a column whose values do not settle it. Get one from {@code Sql.columnUses}.
 *
 * <p>Columns are known by name, in any letter case, so those of different tables are not told apart. It is immutable. Only Millrace
 * implements it, and it may gain methods.
 */
public interface ColumnUses {
    /** The kind of value that a query takes a column for. */
    enum Use {
        /** It is computed with, as in {@code SUM(size)}, or compared with a number. */
        NUMBER,
        /** It is only put in order, as in {@code MAX(price)}. It is probably a number, since as text 9 would come after 10. */
        ORDERED,
        /** It is used as a time, as in {@code HOUR(ts)}. */
        TIME,
        /** It is used as a condition, as in {@code WHERE is_buy}. */
        TRUTH,
        /** It is matched with LIKE, or compared with text that has no digits. */
        TEXT
    }

    /**
     * Tells what the queries take a column for.
     *
     * @return the first use that shows a kind of value; empty if none does, or if any of the queries has a syntax error
     */
    Optional<Use> of(String column);

    /**
     * Tells whether any query may read a column, by its name or through {@code SELECT *}.
     *
     * @return false only if it is certain that none does
     */
    boolean mayRead(String column);

    /** How the queries read a table, from the way that has least use for its event time to the one that has most. */
    enum TableUse {
        /** Only for the partners of other rows: on the right of a plain join, or in a subquery. */
        LOOKED_UP,
        /** Only in plain joins, but as the input whose time the results would have. */
        JOINED,
        /** Also {@code FOR SYSTEM_TIME AS OF} a time, which goes by the table's own time if it has one. */
        VERSIONED,
        /** In any other way, or not at all. */
        OTHER
    }

    /** Tells how the queries read a table. */
    TableUse ofTable(String table);

    /**
     * Tells whether a column, were it a table's event time, might bound a join in time on both sides.
     *
     * @return false only if no such comparison with another column was found
     */
    boolean mayBoundJoin(String column);
}
