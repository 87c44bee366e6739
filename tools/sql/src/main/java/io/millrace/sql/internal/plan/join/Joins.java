package io.millrace.sql.internal.plan.join;

import io.millrace.sql.internal.parse.QuerySize;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.RangedScan;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds each join with all its conditions, which for an inner join may be in WHERE too, and its two inputs. */
public final class Joins {
    private Joins() {}

    /** The filter's rows, or nothing if it is not the WHERE of an inner join. */
    public static Optional<Relation> translate(Filter filter, Planning planning) {
        if (!isInnerJoin(filter.getInput())) {
            return Optional.empty();
        }
        if (filter.getInput() instanceof Project project) {
            RexNode condition = QuerySize.requireSmall(RelOptUtil.pushPastProject(filter.getCondition(), project));
            Relation rows = planning.of(filtered(project.getInput(), List.of(condition)));
            return Optional.of(planning.select(rows, project.getProjects(), project));
        }
        return Optional.of(
                translate((Join) filter.getInput(), RelOptUtil.conjunctions(filter.getCondition()), planning));
    }

    private static boolean isInnerJoin(RelNode node) {
        return node instanceof Project project
                ? !project.containsOver() && isInnerJoin(project.getInput())
                : node instanceof Join join && join.getJoinType() == JoinRelType.INNER;
    }

    static RelNode filtered(RelNode input, List<RexNode> conditions) {
        if (conditions.isEmpty()) {
            return input;
        }
        RexNode all = RexUtil.composeConjunction(input.getCluster().getRexBuilder(), conditions);
        return LogicalFilter.create(input, RexUtil.flatten(input.getCluster().getRexBuilder(), all));
    }

    /** The rows of a join that also meet the conditions of a WHERE. */
    public static Relation translate(Join join, List<RexNode> where, Planning planning) {
        if (join instanceof AsofJoin asOf) {
            return AsOfJoins.translate(asOf, planning);
        }
        List<RexNode> conditions = new ArrayList<>(RelOptUtil.conjunctions(join.getCondition()));
        conditions.addAll(where);
        JoinRelType type = join.getJoinType();
        if (type == JoinRelType.RIGHT || type == JoinRelType.FULL) {
            String problem = type == JoinRelType.RIGHT
                    ? "RIGHT JOIN is not supported. Swap the two tables, and use LEFT JOIN."
                    : "FULL JOIN is not supported. UNION ALL a LEFT JOIN with the rows of the opposite LEFT JOIN that found no partner.";
            throw refuse(join, conditions, planning, problem);
        }
        // A condition on one input goes before the join, which then keeps fewer rows.
        // That input may itself be a join that needs the condition.
        int width = join.getLeft().getRowType().getFieldCount();
        List<RexNode> ofLeft = new ArrayList<>();
        List<RexNode> ofRight = new ArrayList<>();
        List<RexNode> ofBoth = new ArrayList<>();
        for (RexNode condition : conditions) {
            ImmutableBitSet fields = RelOptUtil.InputFinder.bits(condition);
            if (type == JoinRelType.INNER && fields.length() <= width) {
                ofLeft.add(condition);
            } else if (fields.nextSetBit(0) >= width) {
                ofRight.add(RexUtil.shift(condition, -width));
            } else {
                ofBoth.add(condition);
            }
        }
        JoinSide left = new JoinSide(join.getLeft(), planning.of(filtered(join.getLeft(), ofLeft)), 0, planning);
        int scansOfLeft = planning.scans().size();
        JoinSide right =
                new JoinSide(join.getRight(), planning.of(filtered(join.getRight(), ofRight)), width, planning);
        KeyedStateRules.requireFinal(left.rows(), join, "A join", planning);
        KeyedStateRules.requireFinal(right.rows(), join, "A join", planning);
        JoinConditions sorted = new JoinConditions(left, right);
        for (RexNode condition : ofBoth) {
            if (!sorted.addBound(condition)) {
                sorted.add(condition);
            }
        }
        Supplier<SqlException> unbounded = () -> refuse(
                join,
                ofBoth,
                planning,
                "This join would keep every row, since its conditions do not bound the time between two rows on both sides."
                        + " Add a bound such as b.ts BETWEEN a.ts - INTERVAL '1' SECOND AND a.ts, or a.window_end = b.window_end for windows;"
                        + " or use ASOF JOIN for the newest row before. " + JoinSide.timeAdvice(left, right));
        Duration low = sorted.low().orElseThrow(unbounded);
        Duration high = sorted.high().orElseThrow(unbounded);
        if (low.compareTo(high) > 0) {
            throw refuse(
                    join,
                    ofBoth,
                    planning,
                    "No two rows can meet this join's conditions on time. Give BETWEEN its earlier bound first, and join only windows of one size.");
        }
        widen(right, scansOfLeft, Optional.of(low), high);
        return new JoinPlan(left, right, planning, sorted).interval(low, high, type == JoinRelType.LEFT);
    }

    /**
     * Has the right input, whose scans are those from an index on, read as far as a join reaches. Rows that are made from others, as a window's
     * are, need all that came before.
     */
    static void widen(JoinSide right, int firstScan, Optional<Duration> low, Duration high) {
        List<RangedScan> scans = right.planning().scans();
        boolean isRowForRow = readsOneTable(right.step(), right.rows());
        Set.copyOf(scans.subList(firstScan, scans.size()))
                .forEach(scan -> scan.widen(low.filter(any -> isRowForRow), high));
    }

    /** Whether each of a step's rows comes from one row of a registered table. */
    private static boolean readsOneTable(RelNode step, Relation rows) {
        if (step instanceof TableScan scan) {
            return rows.tables().contains(scan.getTable().getQualifiedName().get(0));
        }
        return (step instanceof Filter || (step instanceof Project project && !project.containsOver()))
                && readsOneTable(step.getInput(0), rows);
    }

    /** A query may have several joins, and their conditions tell them apart. */
    static SqlException refuse(Join join, List<RexNode> conditions, Planning planning, String problem) {
        for (RexNode condition : conditions) {
            if (condition instanceof RexCall call && call.getParserPosition().getLineNum() > 0) {
                return planning.refuse(call, problem);
            }
        }
        return planning.refuse(join, problem);
    }
}
