package io.millrace.sql.internal.plan.over;

import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.Over;
import io.millrace.SortKey;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The calls with OVER that share an operator which sorts each partition, or which waits for the next rows in time order. */
final class SortedCalls {
    /** How far the operator looks. */
    enum Reach {
        NEXT_ROWS,
        ONE_TIME,
        WHOLE_INPUT
    }

    /**
     * What the calls of one operator have in common.
     *
     * @param partition the fields of the key
     * @param numbers whether the calls are all ROW_NUMBER, which may break ties in a way of its own
     */
    record Sorting(Reach reach, Set<Integer> partition, List<RexFieldCollation> order, boolean numbers) {
        static Sorting of(OverClause clause, Reach reach, ExtendedRows wide) {
            Set<Integer> partition =
                    clause.partition().stream().map(wide::place).collect(Collectors.toCollection(LinkedHashSet::new));
            boolean breaksTies =
                    clause.countsBack() || !clause.input().grouping().key().isEmpty();
            return new Sorting(
                    reach,
                    partition,
                    reach == Reach.NEXT_ROWS ? List.of() : clause.order(),
                    breaksTies && clause.over().getKind() == SqlKind.ROW_NUMBER);
        }
    }

    /** Adds one column, for the rows that hold its arguments. */
    private interface Addition {
        Over addTo(Over over, Relation rows, String name);
    }

    /** @param value makes the call's value, of the fields of its columns */
    private record Call(RexOver over, List<Addition> columns, Function<List<RexNode>, RexNode> value) {}

    private final Planning planning;
    private final ExtendedRows wide;
    private final Sorting sorting;
    private final List<Integer> orderFields;
    private final List<Call> calls = new ArrayList<>();
    private boolean countsBack;

    SortedCalls(Planning planning, ExtendedRows wide, Sorting sorting) {
        this.planning = planning;
        this.wide = wide;
        this.sorting = sorting;
        orderFields =
                sorting.order().stream().map(key -> wide.place(key.getKey())).toList();
    }

    /** Takes a call, and gives its arguments their places in the rows. */
    void add(OverClause clause) {
        RexOver over = clause.over();
        countsBack = clause.countsBack();
        boolean shifts = over.getKind() == SqlKind.LEAD || over.getKind() == SqlKind.LAG;
        calls.add(shifts ? shifted(clause) : new Call(over, List.of(columnOf(clause)), fields -> fields.get(0)));
    }

    private Call shifted(OverClause clause) {
        RexOver over = clause.over();
        List<RexNode> operands = over.getOperands();
        int offset = operands.size() < 2
                ? 1
                : clause.count(operands.get(1), 1 - Integer.MAX_VALUE, "The offset of " + over.getKind(), planning);
        Function<RexNode, Addition> shift = value -> {
            int field = wide.place(value);
            return (spec, rows, name) ->
                    spec.lead(rows.columns().get(field).name(), over.getKind() == SqlKind.LAG ? -offset : offset, name);
        };
        if (operands.size() < 3) {
            return new Call(over, List.of(shift.apply(operands.get(0))), fields -> fields.get(0));
        }
        // The default stands for a missing row, and not for a null in one.
        return new Call(
                over,
                List.of(shift.apply(planning.always()), shift.apply(operands.get(0))),
                fields -> planning.rexBuilder()
                        .makeCall(SqlStdOperatorTable.CASE, fields.get(0), fields.get(1), operands.get(2)));
    }

    private Addition columnOf(OverClause clause) {
        RexOver over = clause.over();
        return switch (over.getKind()) {
            case ROW_NUMBER -> (spec, rows, name) -> spec.rowNumber(name);
            case RANK -> (spec, rows, name) -> spec.rank(name);
            case DENSE_RANK -> (spec, rows, name) -> spec.denseRank(name);
            case PERCENT_RANK -> (spec, rows, name) -> spec.percentRank(name);
            case CUME_DIST -> (spec, rows, name) -> spec.cumeDist(name);
            case NTILE -> {
                int tiles = clause.count(over.getOperands().get(0), 1, "The argument of NTILE", planning);
                yield (spec, rows, name) -> spec.ntile(tiles, name);
            }
            case NTH_VALUE -> {
                int field = wide.place(over.getOperands().get(0));
                int n = clause.count(over.getOperands().get(1), 1, "The second argument of NTH_VALUE", planning);
                yield (spec, rows, name) ->
                        spec.nthValue(frameOf(over), rows.columns().get(field).name(), n, name);
            }
            default -> {
                List<Integer> arguments =
                        over.getOperands().stream().map(wide::place).toList();
                yield (spec, rows, name) -> spec.aggregate(
                        frameOf(over),
                        planning.aggregate(over.getAggOperator(), over.isDistinct(), rows.namesOf(arguments))
                                .as(name));
            }
        };
    }

    private Over.Frame frameOf(RexOver over) {
        RexWindow window = over.getWindow();
        return new Over.Frame(
                !window.isRows(), distance(over, window.getLowerBound()), distance(over, window.getUpperBound()));
    }

    private @Nullable BigDecimal distance(RexOver over, RexWindowBound bound) {
        RexNode offset = bound.getOffset();
        if (offset == null) {
            return bound.isUnbounded() ? null : BigDecimal.ZERO;
        }
        Optional<BigDecimal> size = SqlTypeUtil.isInterval(offset.getType())
                ? TimeTerm.span(offset).map(span -> BigDecimal.valueOf(span.toNanos()))
                : TimeTerm.constant(offset);
        return size.filter(each -> each.signum() >= 0)
                .map(each -> bound.isPreceding() ? each.negate() : each)
                .orElseThrow(
                        () -> planning.refuse(
                                over,
                                "A frame's bound must be a constant number, or an interval of days or less, that is not negative."));
    }

    /** Adds the operator and its fields, and notes the value of each call. */
    Relation addTo(Relation rows, Map<RexOver, RexNode> values) {
        Over over = sortingOf(rows);
        ColumnNames free = ColumnNames.beside(rows.flow().schema());
        List<String> names = new ArrayList<>();
        for (Call call : calls) {
            for (Addition column : call.columns()) {
                names.add(free.take(call.over().getOperator().getName().toLowerCase(Locale.ROOT)));
                over = column.addTo(over, rows, names.get(names.size() - 1));
            }
        }
        KeyedResults results = sorting.partition().isEmpty()
                ? rows.flow().over(over)
                : keyed(rows).named(planning.operatorName("over")).over(over);
        if (sorting.reach() != Reach.WHOLE_INPUT) {
            planning.late(rows, results.late());
        }
        Relation sorted = rows.in(results);
        for (Call call : calls) {
            List<RexNode> fields = new ArrayList<>();
            for (int i = 0; i < call.columns().size(); i++) {
                sorted = sorted.plus(names.remove(0));
                fields.add(planning.field(sorted, sorted.columns().size() - 1));
            }
            values.put(call.over(), call.value().apply(fields));
        }
        // A row that has waited for the next has the event time of that one.
        return sorting.reach() == Reach.NEXT_ROWS
                ? sorted.withTimes(Set.of(), -1, -1).groupedBy(Grouping.UNKNOWN)
                : sorted;
    }

    private Over sortingOf(Relation rows) {
        if (sorting.reach() == Reach.NEXT_ROWS) {
            return Over.nextRows();
        }
        List<SortKey> order = new ArrayList<>();
        for (String column : rows.namesOf(orderFields)) {
            order.add(OverClause.sortKey(sorting.order().get(order.size()), column));
        }
        if (sorting.numbers() && !countsBack) {
            // As a top-N of the same results does.
            rows.grouping().key().forEach(column -> order.add(SortKey.ascending(column)));
        }
        Over over = Over.orderedBy(order.toArray(SortKey[]::new));
        over = countsBack ? over.latestFirst() : over;
        return sorting.reach() == Reach.ONE_TIME ? over.atEachTime() : over;
    }

    private KeyedFlow keyed(Relation rows) {
        if (sorting.reach() != Reach.NEXT_ROWS) {
            return rows.keyBy(sorting.partition());
        }
        KeyedStateRules.requireRecurringKey(rows, sorting.partition(), SqlKind.OVER, "PARTITION BY", planning);
        return KeyedStateRules.limited(rows.keyBy(sorting.partition()), planning);
    }
}
