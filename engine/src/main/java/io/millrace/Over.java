package io.millrace;

import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.over.LeadOperation;
import io.millrace.internal.operator.over.OverColumn;
import io.millrace.internal.operator.over.OverFrame;
import io.millrace.internal.operator.over.OverOperation;
import io.millrace.internal.operator.rank.Numbering;
import io.millrace.internal.operator.rank.Ordering;
import io.millrace.internal.plan.KeyedInput;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How {@link KeyedFlow#over} sorts each key's rows, and the columns that it computes from them, as SQL's {@code OVER} does. Rows that are equal
 * in the order go by arrival. Immutable.
 *
 * <p>A key's rows are all kept until the input ends, or with {@link #atEachTime} until the watermark passes them. They then leave in order,
 * with their own event times. For columns that need only earlier rows, {@link Rolling} keeps far less.
 *
 * <pre>{@code
 * bars.over(Over.orderedBy(SortKey.descending("volume")).atEachTime().rank("place").aggregate(Over.Frame.ALL, sum("volume").as("total")));
 * }</pre>
 */
public final class Over {
    private final Ordering ordering;
    private final Scope scope;
    private final Map<String, OverColumn> columns;

    /**
     * The rows that a function covers. Each bound is a distance from the current row, negative before it, or null for the first or last row.
     *
     * @param byValue whether a distance is between values of the order's only column, in nanoseconds for a time, and not a count of rows.
     *     A distance of 0 then takes in all rows that are equal in the order, which may have any columns.
     */
    public record Frame(
            boolean byValue,
            @Nullable BigDecimal from,
            @Nullable BigDecimal to) {
        /** All of the key's rows. */
        public static final Frame ALL = new Frame(false, null, null);

        /** By counts of rows: {@code rows(-1, 1)} is a row and its two neighbours. */
        public static Frame rows(long from, long to) {
            return new Frame(false, BigDecimal.valueOf(from), BigDecimal.valueOf(to));
        }

        private OverFrame bound() {
            return new OverFrame(byValue, from, to);
        }
    }

    private enum Scope {
        WHOLE_INPUT,
        EACH_TIME,
        NEXT_ROWS
    }

    private Over(Ordering ordering, Scope scope, Map<String, OverColumn> columns) {
        this.ordering = ordering;
        this.scope = scope;
        this.columns = columns;
    }

    /** Sorts by these columns, or by arrival if there are none. */
    public static Over orderedBy(SortKey... order) {
        return new Over(SortKey.ordering(order), Scope.WHOLE_INPUT, Map.of());
    }

    /**
     * Takes rows in time order, and gives each as soon as the rows that it looks at have come, with the event time of the last of those. That works
     * on an input that never ends, for {@link #lead} by 1 row or more, and nothing else. A key's last rows leave when its {@link KeyedFlow#ttl}
     * or the input ends.
     */
    public static Over nextRows() {
        return new Over(SortKey.ordering(), Scope.NEXT_ROWS, Map.of());
    }

    /** Takes equal rows from the latest to the earliest, by event time and then arrival. */
    public Over latestFirst() {
        return new Over(new Ordering(ordering.measures(), true), scope, columns);
    }

    /**
     * Takes the rows of each event time by themselves, such as the results of one window. That works on an input that never ends. A row behind
     * the watermark is {@linkplain KeyedResults#late late}.
     */
    public Over atEachTime() {
        return new Over(ordering, Scope.EACH_TIME, columns);
    }

    /** Adds the row's number, from 1. */
    public Over rowNumber(String name) {
        return with(name, new OverColumn.Numbered(Numbering.ROW_NUMBER));
    }

    /** Adds a rank that equal rows share, as in 1, 2, 2, 4. */
    public Over rank(String name) {
        return with(name, new OverColumn.Numbered(Numbering.RANK));
    }

    /** Adds a rank with no gaps: 1, 2, 2, 3. */
    public Over denseRank(String name) {
        return with(name, new OverColumn.Numbered(Numbering.DENSE_RANK));
    }

    /** Adds {@code (rank - 1) / (rows - 1)} as a float64, or 0 for an only row. */
    public Over percentRank(String name) {
        return with(name, new OverColumn.PercentRank());
    }

    /** Adds the share of the rows that are before this one or equal to it, as a float64. */
    public Over cumeDist(String name) {
        return with(name, new OverColumn.CumulativeShare());
    }

    /** Parts the rows into at least 1 tile, as evenly as it can with the larger first, and adds the number of the row's tile, from 1. */
    public Over ntile(long tiles, String name) {
        return with(name, new OverColumn.Tile(positive(tiles, "The number of tiles")));
    }

    /** Adds a column of the row that is so many rows later, or earlier if that is negative. It is null if there is no such row. */
    public Over lead(String column, long rows, String name) {
        return with(name, new OverColumn.Shifted(column, rows));
    }

    /** Adds a column of a frame's nth row, from 1. It is null if there is no such row. */
    public Over nthValue(Frame frame, String column, long n, String name) {
        return with(name, new OverColumn.Nth(column, positive(n, "The number of a frame's row"), frame.bound()));
    }

    /** Adds an aggregate of a frame, under the aggregate's name. First and last values go by the order. It takes no time-weighted average. */
    public Over aggregate(Frame frame, Aggregate aggregate) {
        return with(aggregate.spec().name(), new OverColumn.Framed(frame.bound(), aggregate.spec()));
    }

    private static long positive(long number, String what) {
        if (number < 1) {
            throw new IllegalArgumentException(what + " must be at least 1, and is " + number + ".");
        }
        return number;
    }

    private Over with(String name, OverColumn column) {
        Map<String, OverColumn> more = new LinkedHashMap<>(columns);
        if (more.put(name, column) != null) {
            throw new IllegalArgumentException(
                    "over would give two columns named '" + name + "'. Give one another name.");
        }
        return new Over(ordering, scope, more);
    }

    /** What the operator is called unless it is named. */
    String kind() {
        return columns.isEmpty() ? "sort" : "over";
    }

    KeyedOperation bind(KeyedInput input) {
        if (scope != Scope.NEXT_ROWS) {
            return new OverOperation(input, ordering, scope == Scope.EACH_TIME, columns);
        }
        Map<String, OverColumn.Shifted> leads = new LinkedHashMap<>();
        columns.forEach((name, column) -> {
            if (column instanceof OverColumn.Shifted lead && lead.rows() > 0) {
                leads.put(name, lead);
            }
        });
        if (leads.isEmpty() || leads.size() < columns.size() || ordering.latestFirst()) {
            throw new IllegalArgumentException(
                    "Over.nextRows takes only leads by 1 row or more. Use Rolling for earlier rows, or Over.orderedBy on an input that ends.");
        }
        return new LeadOperation(input, leads);
    }
}
