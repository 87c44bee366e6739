package io.millrace.sql.internal.plan.over;

import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.Rolling;
import io.millrace.Ttl;
import io.millrace.sql.internal.parse.EngineAggregate;
import io.millrace.sql.internal.plan.over.OverCalls.RollingCall;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT with OVER. The calls that need only earlier rows in time order share an operator of rolling columns for each different PARTITION BY.
 * The others need {@linkplain SortedCalls their partitions sorted}. Keeping each key's first row needs nothing more, since it is a filter on ROW_NUMBER.
 */
public final class OverColumns {
    private OverColumns() {}

    public static Relation translate(Project project, Planning planning) {
        Relation input = planning.of(project.getInput());
        KeyedStateRules.requireFinal(input, project, "OVER", planning);
        OverCalls calls =
                new OverCalls(planning, input, project.getInput().getRowType().getFieldNames());
        ExtendedRows wide = new ExtendedRows(planning, input);
        Map<Set<Integer>, List<RollingCall>> partitions = new LinkedHashMap<>();
        Map<SortedCalls.Sorting, SortedCalls> sortings = new LinkedHashMap<>();
        for (RexOver over : oversIn(project)) {
            requireSupported(over, planning);
            Optional<String> obstacle = calls.obstacle(over);
            if (obstacle.isPresent()) {
                OverClause clause = new OverClause(over, input);
                SortedCalls.Sorting sorting =
                        SortedCalls.Sorting.of(clause, reachOf(clause, calls, obstacle.get(), planning), wide);
                sortings.computeIfAbsent(sorting, same -> new SortedCalls(planning, wide, same))
                        .add(clause);
                continue;
            }
            List<RexNode> keys = over.getWindow().partitionKeys.isEmpty()
                    ? List.of(planning.always())
                    : over.getWindow().partitionKeys;
            Set<Integer> partition =
                    keys.stream().map(wide::place).collect(Collectors.toCollection(LinkedHashSet::new));
            partitions.computeIfAbsent(partition, same -> new ArrayList<>()).add(calls.read(over, wide));
        }

        Relation rows = wide.shared();
        Map<RexOver, RexNode> values = new HashMap<>();
        for (Map.Entry<Set<Integer>, List<RollingCall>> partition : partitions.entrySet()) {
            rows = roll(rows, List.copyOf(partition.getKey()), partition.getValue(), values, planning);
        }

        for (SortedCalls.Sorting sorting : inRunningOrder(sortings.keySet(), planning)) {
            rows = Objects.requireNonNull(sortings.get(sorting)).addTo(rows, values);
        }
        return planning.select(rows, replacing(values::get).apply(project.getProjects()), project);
    }

    private static void requireSupported(RexOver over, Planning planning) {
        if (over.getWindow().getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
            throw planning.refuse(
                    over,
                    "EXCLUDE is not supported. Subtract the current row's value, or take the frames before and after it.");
        }
        if (over.ignoreNulls()
                && EnumSet.of(SqlKind.LAG, SqlKind.LEAD, SqlKind.NTH_VALUE).contains(over.getKind())) {
            throw planning.refuse(
                    over,
                    over.getKind() + " does not take IGNORE NULLS. LAST_VALUE skips nulls, so take the "
                            + over.getKind() + " of that from a subquery.");
        }
    }

    /** Chooses the operator for a call that cannot be a rolling column, or refuses it. */
    private static SortedCalls.Reach reachOf(OverClause clause, OverCalls calls, String obstacle, Planning planning) {
        RexOver over = clause.over();
        Relation input = clause.input();
        if (over.getAggOperator().equals(EngineAggregate.EMA)) {
            throw planning.refuse(over, "EMA needs ORDER BY event time alone, ascending, and takes no frame.");
        }
        if (clause.isSortedAtEachTime()) {
            return SortedCalls.Reach.ONE_TIME;
        }
        // A time to live parts a key's rows in a file as it does in a feed.
        boolean streams =
                input.endless() || planning.settings().all().stateTtl().isPresent();
        if (streams
                && over.getKind() == SqlKind.LEAD
                && OverCalls.offsetOf(over) >= 1
                && calls.obstacleInOrder(over).isEmpty()) {
            return SortedCalls.Reach.NEXT_ROWS;
        }
        if (input.endless()) {
            String orBound = TopRanks.isRank(over)
                    ? " Or bound the rank, as in QUALIFY ... <= 5, in a SELECT with no other OVER."
                            + planning.adviceOnBounds()
                    : "";
            throw planning.refuse(over, "This input may never end. " + obstacle + orBound);
        }
        return SortedCalls.Reach.WHOLE_INPUT;
    }

    /** Waiting for the next rows costs rows their event time, so it comes last, and once. */
    private static List<SortedCalls.Sorting> inRunningOrder(Set<SortedCalls.Sorting> sortings, Planning planning) {
        Predicate<SortedCalls.Sorting> waits = sorting -> sorting.reach() == SortedCalls.Reach.NEXT_ROWS;
        if (sortings.stream().filter(waits).count() > 1) {
            throw planning.refuse(
                    SqlKind.LEAD,
                    "On an input that may never end, or with state_ttl, all calls of LEAD need the same PARTITION BY.");
        }
        return sortings.stream().sorted(Comparator.comparing(waits::test)).toList();
    }

    /** The different calls with OVER in a select list, in order. */
    public static Set<RexOver> oversIn(Project project) {
        Set<RexOver> overs = new LinkedHashSet<>();
        replacing(over -> {
                    overs.add(over);
                    return over;
                })
                .apply(project.getProjects());
        return overs;
    }

    /** Replaces each call with OVER in an expression. */
    static RexShuttle replacing(Function<RexOver, @Nullable RexNode> replacement) {
        return new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
                return Objects.requireNonNull(replacement.apply(over));
            }
        };
    }

    /** Adds the fields of one partition's calls, and notes the value of each call. */
    private static Relation roll(
            Relation rows,
            List<Integer> partition,
            List<RollingCall> calls,
            Map<RexOver, RexNode> values,
            Planning planning) {
        ColumnNames free = ColumnNames.beside(rows.flow().schema());
        Map<String, Rolling> columns = new LinkedHashMap<>();
        for (RollingCall call : calls) {
            for (Rolling column : call.columns().apply(rows)) {
                String name = free.take(call.over().getOperator().getName().toLowerCase(Locale.ROOT));
                columns.put(name, column.as(name));
            }
        }
        KeyedResults results = keyed(rows, partition, calls, planning)
                .named(planning.operatorName("over"))
                .rolling(columns.values().toArray(Rolling[]::new));
        planning.late(rows, results.late());

        Relation rolled = rows.in(results);
        Iterator<String> names = columns.keySet().iterator();
        for (RollingCall call : calls) {
            List<RexNode> fields = new ArrayList<>();
            for (int i = 0; i < call.width(); i++) {
                rolled = rolled.plus(names.next());
                fields.add(planning.field(rolled, rolled.columns().size() - 1));
            }
            values.put(call.over(), call.value().apply(fields));
        }
        return rolled;
    }

    private static KeyedFlow keyed(Relation rows, List<Integer> partition, List<RollingCall> calls, Planning planning) {
        KeyedFlow keyed = rows.keyBy(partition);
        // A key that has the event time never returns once that has passed.
        boolean isOfOneInstant = partition.stream()
                .map(field -> new TimeTerm(field, Duration.ZERO))
                .anyMatch(term -> term.afterEventTime(rows).isPresent());
        boolean freeThemselves = calls.stream()
                .map(call -> call.over().getWindow())
                .allMatch(window -> !window.isRows() && !window.getLowerBound().isUnbounded());
        if (!isOfOneInstant && !freeThemselves) {
            KeyedStateRules.requireRecurringKey(rows, partition, SqlKind.OVER, "PARTITION BY", planning);
        }
        return isOfOneInstant
                ? keyed.ttl(Ttl.ofEventTime(Duration.ofNanos(1)))
                : KeyedStateRules.limited(keyed, planning);
    }
}
