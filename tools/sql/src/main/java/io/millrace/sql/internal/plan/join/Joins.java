package io.millrace.sql.internal.plan.join;

import io.millrace.sql.internal.parse.QuerySize;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.RangedScan;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
    private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

    private Joins() {}

    /** The filter's rows, or nothing if it is not the WHERE of an inner join. */
    public static Optional<Relation> translate(Filter filter, Planning planning) {
        if (!isInnerJoin(filter.getInput())) {
            return Optional.empty();
        }
        if (filter.getInput() instanceof Project project) {
            RexNode condition = QuerySize.requireSmall(RelOptUtil.pushPastProject(filter.getCondition(), project));
            RelNode rows = filtered(project.getInput(), List.of(condition));
            return Optional.of(planning.of(project.copy(project.getTraitSet(), List.of(rows))));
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

    /** The projection's rows, or nothing if it does not read a join. That join may then keep only the fields that are read. */
    public static Optional<Relation> translate(Project project, Planning planning) {
        RelNode input = project.getInput();
        RelNode below = input instanceof Filter ? input.getInput(0) : input;
        if (!(below instanceof Join) || below instanceof AsofJoin) {
            return Optional.empty();
        }
        List<RexNode> where =
                input instanceof Filter filter ? RelOptUtil.conjunctions(filter.getCondition()) : List.of();
        Relation rows = rowsOf(below, where, RelOptUtil.InputFinder.bits(project.getProjects(), null), planning);
        return Optional.of(planning.select(rows, project.getProjects(), project));
    }

    /** The rows of a step that meet some conditions, of which only some fields are read. */
    private static Relation rowsOf(RelNode step, List<RexNode> where, ImmutableBitSet read, Planning planning) {
        if (!(step instanceof Join join) || step instanceof AsofJoin) {
            return planning.of(filtered(step, where));
        }
        if (join.getJoinType() == JoinRelType.INNER) {
            return translate(join, where, read, planning);
        }
        Relation rows = translate(join, List.of(), read.union(RelOptUtil.InputFinder.bits(where, null)), planning);
        return planning.filter(rows, planning.allOf(where));
    }

    /** The rows of a join that also meet the conditions of a WHERE. */
    public static Relation translate(Join join, List<RexNode> where, Planning planning) {
        return join instanceof AsofJoin asOf
                ? AsOfJoins.translate(asOf, planning)
                : translate(join, where, ImmutableBitSet.range(join.getRowType().getFieldCount()), planning);
    }

    private static Relation translate(Join join, List<RexNode> where, ImmutableBitSet read, Planning planning) {
        List<RexNode> conditions = new ArrayList<>(RelOptUtil.conjunctions(join.getCondition()));
        conditions.addAll(where);
        JoinKind kind = JoinKind.of(join);

        // A condition on one input goes before the join, which then keeps fewer rows.
        // That input may itself be a join that needs the condition.
        int width = join.getLeft().getRowType().getFieldCount();
        List<RexNode> ofLeft = new ArrayList<>();
        List<RexNode> ofRight = new ArrayList<>();
        List<RexNode> ofBoth = new ArrayList<>();
        for (RexNode condition : conditions) {
            ImmutableBitSet fields = RelOptUtil.InputFinder.bits(condition);
            if (!kind.keepsLeftAlone() && fields.length() <= width) {
                ofLeft.add(condition);
            } else if (!kind.keepsRightAlone() && fields.nextSetBit(0) >= width) {
                ofRight.add(RexUtil.shift(condition, -width));
            } else {
                ofBoth.add(condition);
            }
        }
        ImmutableBitSet readOfLeft =
                read.union(RelOptUtil.InputFinder.bits(ofBoth, null)).intersect(ImmutableBitSet.range(width));
        int firstScan = planning.scans().size();
        JoinSide left = new JoinSide(join.getLeft(), rowsOf(join.getLeft(), ofLeft, readOfLeft, planning), 0, planning);
        int scansOfLeft = planning.scans().size();
        JoinSide right =
                new JoinSide(join.getRight(), planning.of(filtered(join.getRight(), ofRight)), width, planning);
        Function<String, SqlException> refuse = problem -> refuse(join, ofBoth, planning, problem);

        JoinConditions sorted = JoinConditions.of(left, right, ofBoth);
        List<RangedScan> scans = planning.scans();
        widenPartners(
                kind,
                sorted,
                left,
                scans.subList(firstScan, scansOfLeft),
                right,
                scans.subList(scansOfLeft, scans.size()));
        if (sorted.isBounded()) {
            Duration low = sorted.low().orElseThrow();
            Duration high = sorted.high().orElseThrow();
            if (low.compareTo(high) > 0) {
                throw refuse.apply(
                        "No two rows can meet this join's conditions on time. Give BETWEEN its earlier bound first, and join only windows of one size.");
            }
            boolean areFinal =
                    !left.rows().flow().canUpdate() && !right.rows().flow().canUpdate();
            if (areFinal && (kind == JoinKind.INNER || kind == JoinKind.LEFT)) {
                return new JoinPlan(left, right, planning, sorted).interval(low, high, kind == JoinKind.LEFT);
            }
        }
        return PairPlan.add(left, right, kind, ofBoth, read, refuse);
    }

    /**
     * Has the partners of the rows in a range read too. The results keep to the range of the input whose time they
     * have. A full join has none, and a subquery with no condition on time is asked about the range alone.
     */
    private static void widenPartners(
            JoinKind kind,
            JoinConditions conditions,
            JoinSide left,
            List<RangedScan> leftScans,
            JoinSide right,
            List<RangedScan> rightScans) {
        if (kind == JoinKind.FULL || (!kind.givesPairs() && conditions.bounds.isEmpty())) {
            return;
        }
        boolean isBounded = conditions.isBounded();
        boolean isTableBeforeFeed = !left.rows().endless() && right.rows().endless();
        if (kind == JoinKind.RIGHT || (kind == JoinKind.INNER && !isBounded && isTableBeforeFeed)) {
            if (isBounded || (!rightScans.isEmpty() && readsOneTable(left.step(), left.rows()))) {
                widen(
                        left,
                        leftScans,
                        conditions.high().map(Duration::negated),
                        conditions.low().map(Duration::negated).orElse(FOREVER));
            }
        } else if (isBounded || (!leftScans.isEmpty() && readsOneTable(right.step(), right.rows()))) {
            widen(right, rightScans, conditions.low(), conditions.high().orElse(FOREVER));
        }
    }

    /**
     * Has the right input, whose scans are those from an index on, read as far as a join reaches. Rows that are made from others, as a window's
     * are, need all that came before.
     */
    static void widen(JoinSide right, int firstScan, Optional<Duration> low, Duration high) {
        List<RangedScan> scans = right.planning().scans();
        widen(right, scans.subList(firstScan, scans.size()), low, high);
    }

    private static void widen(JoinSide side, List<RangedScan> scans, Optional<Duration> low, Duration high) {
        boolean isRowForRow = readsOneTable(side.step(), side.rows());
        Set.copyOf(scans).forEach(scan -> scan.widen(low.filter(any -> isRowForRow), high));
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
