package io.millrace.connectors;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.AllColumnsMapping;
import io.millrace.connectors.internal.layout.ColumnFinder;
import io.millrace.connectors.internal.layout.ColumnMapping;
import io.millrace.connectors.internal.layout.ColumnRequest.Need;
import io.millrace.connectors.internal.layout.DeclaredMapping;
import io.millrace.connectors.internal.layout.RoleMapping;
import io.millrace.connectors.internal.table.ReadSettings;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.row.Column;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The columns that a job wants from its inputs, for {@link RowInput.Builder#select}. Others are not parsed, so they cannot
 * make a row unreadable. Immutable.
 *
 * <pre>{@code
 * ColumnSelection trades = ColumnSelection.of(Role.SYMBOL, Role.PRICE).optional(Role.SIZE).checked();
 * }</pre>
 *
 * <p>Only a selection that began with {@link #of} takes further roles. On any other, those methods throw {@link IllegalStateException}.
 */
public final class ColumnSelection {
    private final ColumnMapping mapping;
    private final boolean needsTime;

    private ColumnSelection(ColumnMapping mapping, boolean needsTime) {
        this.mapping = mapping;
        this.needsTime = needsTime;
    }

    /** The time and these roles. An input that lacks one is refused, and a row that leaves one empty is rejected. */
    public static ColumnSelection of(Role... required) {
        return new ColumnSelection(new RoleMapping(Map.of(), null, false), true).required(required);
    }

    /**
     * Every named column of the inputs, under its own name and with the type that its values show. An empty cell is null,
     * as is a column that only other inputs have. The column of event time is found as for {@link Role#TIME}.
     */
    public static ColumnSelection all() {
        return new ColumnSelection(new AllColumnsMapping(), true);
    }

    /**
     * Like {@link #all}, with types that give a query the same answers from a file and a feed: whole numbers are decimals too.
     *
     * @param uses the kind of value that the query takes each name for, where the query shows it
     * @param mayRead whether the query may read a column
     * @param keepsAll whether the other columns matter too, as they do to a journal. If not, a {@link io.millrace.connectors.input.BatchSource}
     *     is not asked for them, and a feed's value that does not fit one is null, and costs no row.
     */
    public static ColumnSelection forQuery(
            Function<String, Optional<Family>> uses, Predicate<String> mayRead, boolean keepsAll) {
        return new ColumnSelection(new AllColumnsMapping(uses, mayRead, keepsAll), true);
    }

    /**
     * These columns with these types, matched in any case. An input that lacks one is refused, and an empty cell is null.
     * Event time is in the timestamp that the settings name, or the only one, or the one with the most usual name.
     */
    public static ColumnSelection declared(Schema columns) {
        return new ColumnSelection(new DeclaredMapping(columns), true);
    }

    /** Adds roles that are null where an input has no such column, or a row leaves it empty. */
    public ColumnSelection optional(Role... roles) {
        return with(Need.NOTHING, roles);
    }

    /** Adds roles that an input must have a column for, and that are null where a row leaves it empty. */
    public ColumnSelection nullable(Role... roles) {
        return with(Need.COLUMN, roles);
    }

    /** Adds roles that are needed, as those of {@link #of} are. */
    public ColumnSelection required(Role... roles) {
        return with(Need.VALUE, roles);
    }

    /**
     * Checks that each row is one trade, or one quote, of the instrument that its symbol names. An input that shows otherwise,
     * such as one with running totals for sizes, is refused with the option that settles it. In a live input, such a row is
     * rejected.
     */
    public ColumnSelection checked() {
        return new ColumnSelection(roles().withChecks(), needsTime);
    }

    /**
     * For a job that can also take bars as its rows. An input of bars then gives {@link Role#OPEN} and the roles after it as well, with
     * its close as the price. It is refused if it lacks one of these.
     */
    public ColumnSelection orBars(Role... required) {
        return new ColumnSelection(roles().orBars(List.of(required)), needsTime);
    }

    private ColumnSelection with(Need need, Role... roles) {
        return new ColumnSelection(roles().with(need, List.of(roles)), needsTime);
    }

    private RoleMapping roles() {
        if (mapping instanceof RoleMapping present) {
            return present;
        }
        throw new IllegalStateException("Roles can be added only to a selection that was made by ColumnSelection.of.");
    }

    /**
     * For a source that can do without event time. Among roles, the time is null where an input has none, or none that can
     * be read. With {@link #all} or {@link #declared}, there may be no {@linkplain RowInput#timeColumn time column}.
     */
    public ColumnSelection timeOptional() {
        return new ColumnSelection(mapping, false);
    }

    /**
     * Finds a role among the columns of a source that was read by {@link #all}, {@link #forQuery} or {@link #declared}. It needs no
     * input, and so serves a replay too.
     *
     * @return the column that the options name for the role, or else the one with the most usual name, if there is one
     */
    public static Optional<Column> find(Schema schema, Role role, ReadOptions options) {
        int index = ColumnFinder.lookUp(
                schema.columns().stream().map(Column::name).toList(), ReadSettings.of(options), role);
        return index < 0 ? Optional.empty() : Optional.of(schema.columns().get(index));
    }

    /** Finds a source's column by the name that a user has given, which may differ in case and decoration. */
    public static Optional<Column> find(Schema schema, String name) {
        List<Integer> found =
                ColumnFinder.called(schema.columns().stream().map(Column::name).toList(), name);
        return found.size() == 1 ? Optional.of(schema.columns().get(found.get(0))) : Optional.empty();
    }

    ColumnMapping mapping() {
        return mapping;
    }

    boolean needsTime() {
        return needsTime;
    }
}
