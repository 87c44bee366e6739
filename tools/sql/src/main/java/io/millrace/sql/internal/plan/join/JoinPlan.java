package io.millrace.sql.internal.plan.join;

import io.millrace.Join;
import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.RangedScan;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Adds the operator of one join. Its results have the left row's time and window. */
final class JoinPlan {
    private final JoinSide left;
    private final JoinSide right;
    private final Planning planning;
    private final Function<String, SqlException> refuse;
    private final JoinConditions conditions;

    private record Keyed(Relation rows, List<Integer> key) {}

    JoinPlan(JoinSide left, JoinSide right, Planning planning, Function<String, SqlException> refuse) {
        this.refuse = refuse;
        this.left = left;
        this.right = right;
        this.planning = planning;
        this.conditions = new JoinConditions(left, right);
    }

    Relation interval(List<RexNode> all, boolean outer) {
        for (RexNode condition : all) {
            if (!conditions.addBound(condition)) {
                conditions.add(condition);
            }
        }
        Duration low = conditions.low().orElseThrow(this::unbounded);
        Duration high = conditions.high().orElseThrow(this::unbounded);
        if (low.compareTo(high) > 0) {
            throw refuse.apply(
                    "No two rows can meet this join's conditions on time. Give BETWEEN its earlier bound first, and join only windows of one size.");
        }
        Join join = Join.interval(low, high);
        return add(outer ? join.leftOuter() : join);
    }

    /** Has the right input read as far as the join reaches. Rows that are made from others, as a window's are, need all that came before. */
    void widen(Set<RangedScan> scans, boolean isRowForRow) {
        scans.forEach(scan -> scan.widen(
                conditions.low().filter(low -> isRowForRow), conditions.high().orElseThrow()));
    }

    private SqlException unbounded() {
        return refuse.apply(
                "This join would keep every row, since its conditions do not bound the time between two rows on both sides."
                        + " Add a bound such as b.ts BETWEEN a.ts - INTERVAL '1' SECOND AND a.ts, or a.window_end = b.window_end for windows;"
                        + " or use ASOF JOIN for the newest row before. " + timeAdvice());
    }

    private String timeAdvice() {
        return left.timeAdvice("The left input") + " " + right.timeAdvice("The right input");
    }

    Relation asOf(RexNode match, List<RexNode> equalities, boolean outer) {
        if (!conditions.addBound(match)) {
            throw refuse.apply("MATCH_CONDITION must compare the event times of the two inputs. " + timeAdvice());
        }
        Duration high = conditions.high().orElse(null);
        if (high == null || !(high.isZero() || high.equals(Duration.ofNanos(-1)))) {
            throw refuse.apply(
                    "ASOF JOIN finds the newest right row at or before the left one. Use MATCH_CONDITION a.ts >= b.ts or a.ts > b.ts, with window_end for a window; for later rows, use a join with BETWEEN.");
        }
        equalities.forEach(conditions::add);
        if (!conditions.rest.isEmpty()) {
            throw refuse.apply(
                    "Each equality of an ASOF JOIN needs a value from each input, of types that one type holds exactly. CAST them to one type in subqueries.");
        }
        Relation joined = add(high.isZero() ? Join.asOf() : Join.asOf().strictlyBefore());
        if (outer) {
            return joined;
        }
        int rightTime = RelOptUtil.InputFinder.bits(match).nextSetBit(right.firstField());
        return planning.filter(joined, isNotNull(joined, rightTime));
    }

    private Relation add(Join join) {
        RexNode same = planning.always();
        List<JoinConditions.Key> keys =
                conditions.keys.isEmpty() ? List.of(new JoinConditions.Key(same, same, null, true)) : conditions.keys;

        Keyed keyedLeft = keyLeft(keys);
        Relation lefts = keyedLeft.rows();

        // The right's key is copied, since the engine leaves it out of results.
        // Right rows with a null key are dropped, so that nulls pair with nothing.
        Keyed keyedRight = withKeyCopied(right.rows(), keys, JoinConditions.Key::right);
        Relation copied = keyedRight.rows();
        List<RexNode> present = IntStream.range(0, keys.size())
                .filter(i -> !keys.get(i).matchesNull())
                .mapToObj(i -> isNotNull(copied, keyedRight.key().get(i)))
                .toList();
        Relation rights = planning.filter(copied, planning.allOf(present));

        JoinedColumns columns = JoinedColumns.of(lefts, left.width(), rights, right.width());
        Join tested = conditions.rest.isEmpty()
                ? join
                : join.where(planning.expressions(columns.fields()).filter(planning.allOf(conditions.rest)));
        KeyedFlow partners = KeyedStateRules.limited(rights.keyBy(keyedRight.key()), planning);
        KeyedResults results = lefts.keyBy(keyedLeft.key())
                .named(planning.operatorName("join"))
                .join(partners, tested.prefix(columns.prefix()));
        planning.late(lefts, results.late());
        planning.late(rights, results.side("late_right"));

        return lefts.combining(List.of(lefts, rights), results, columns.fields())
                .in(results);
    }

    /** Keys the left input by its own columns, or by copies if one must be widened or is in the key twice. */
    private Keyed keyLeft(List<JoinConditions.Key> keys) {
        List<Object> columns = keys.stream()
                .map(key -> key.left() instanceof RexInputRef field
                        ? left.rows().columns().get(field.getIndex())
                        : (Object) key.left())
                .toList();
        if (keys.stream().anyMatch(key -> key.common() != null)
                || Set.copyOf(columns).size() < keys.size()) {
            return withKeyCopied(left.rows(), keys, JoinConditions.Key::left);
        }
        ExtendedRows wide = new ExtendedRows(planning, left.rows());
        List<Integer> fields = keys.stream().map(key -> wide.place(key.left())).toList();
        return new Keyed(wide.shared(), fields);
    }

    private Keyed withKeyCopied(
            Relation rows, List<JoinConditions.Key> keys, Function<JoinConditions.Key, RexNode> side) {
        ExtendedRows wide = new ExtendedRows(planning, rows);
        List<Integer> fields = new ArrayList<>();
        Map<Integer, ColumnType> wider = new HashMap<>();
        for (JoinConditions.Key key : keys) {
            int field = wide.add(side.apply(key));
            fields.add(field);
            if (key.common() != null) {
                wider.put(field, key.common());
            }
        }
        return new Keyed(wide.copied(wider), fields);
    }

    private RexNode isNotNull(Relation rows, int field) {
        return planning.rexBuilder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, planning.field(rows, field));
    }
}
