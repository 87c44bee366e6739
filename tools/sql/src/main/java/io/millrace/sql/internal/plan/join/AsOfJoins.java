package io.millrace.sql.internal.plan.join;

import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans a chain of ASOF JOINs. Neighbours that differ only in their offsets become one operator, with one copy of the right rows. */
final class AsOfJoins {
    private final Planning planning;
    private final JoinSide left;
    private final JoinSide right;

    /** One join of the chain, which reads the fields of {@link #left} and of its own use of {@link #right}. */
    private record Link(AsofJoin join, JoinConditions on, AsOfMatch match) {}

    private AsOfJoins(JoinSide left, JoinSide right, Planning planning) {
        this.left = left;
        this.right = right;
        this.planning = planning;
    }

    static Relation translate(AsofJoin last, Planning planning) {
        Deque<AsofJoin> chain = new ArrayDeque<>();
        for (RelNode step = last; step instanceof AsofJoin join; step = join.getLeft()) {
            chain.addFirst(join);
        }
        Relation rows = planning.of(chain.element().getLeft());
        while (!chain.isEmpty()) {
            AsofJoin first = chain.element();
            JoinSide left = new JoinSide(first.getLeft(), rows, 0, planning);
            int scansOfLeft = planning.scans().size();
            JoinSide right = new JoinSide(first.getRight(), planning.of(rightOf(first)), left.width(), planning);
            if (AsOfMatch.isSnapshot(first.getMatchCondition()) && right.isPlainTable()) {
                rows = lookUp(chain.remove(), left, right);
                continue;
            }
            KeyedStateRules.requireFinal(left.rows(), first, "An as-of join", planning);
            KeyedStateRules.requireFinal(right.rows(), first, "An as-of join", planning);
            AsOfJoins joins = new AsOfJoins(left, right, planning);
            List<Link> links = joins.takeShared(chain);
            rows = joins.add(links);
            Optional<Duration> ttl = planning.settings().all().stateTtl();
            List<AsOfMatch> matches = links.stream()
                    .map(Link::match)
                    .sorted(Comparator.comparing(AsOfMatch::offset))
                    .toList();
            Joins.widen(
                    right,
                    scansOfLeft,
                    matches.get(0).low(),
                    matches.get(matches.size() - 1).high(ttl));
        }
        return rows;
    }

    /** A table with no time is the same at all times. */
    private static Relation lookUp(AsofJoin join, JoinSide left, JoinSide right) {
        List<RexNode> on = RelOptUtil.conjunctions(join.getCondition()).stream()
                .filter(condition -> !readsOnlyRight(join, condition))
                .toList();
        return PairPlan.add(
                left,
                right,
                JoinKind.of(join),
                on,
                ImmutableBitSet.range(left.width() + right.width()),
                problem -> Joins.refuse(join, on, left.planning(), problem));
    }

    private static int leftWidth(AsofJoin join) {
        return join.getLeft().getRowType().getFieldCount();
    }

    private static boolean readsOnlyRight(AsofJoin join, RexNode condition) {
        return RelOptUtil.InputFinder.bits(condition).nextSetBit(0) >= leftWidth(join);
    }

    /** The right input, with the conditions on it alone. */
    private static RelNode rightOf(AsofJoin join) {
        List<RexNode> own = RelOptUtil.conjunctions(join.getCondition()).stream()
                .filter(condition -> readsOnlyRight(join, condition))
                .map(condition -> RexUtil.shift(condition, -leftWidth(join)))
                .toList();
        return Joins.filtered(join.getRight(), own);
    }

    /** Takes the first join of a chain, and the next for as long as they can share its operator. */
    private List<Link> takeShared(Deque<AsofJoin> chain) {
        Link first = link(chain.remove());
        List<Link> links = new ArrayList<>(List.of(first));
        while (!chain.isEmpty() && hasSameInputs(first.join, chain.element())) {
            Link next = link(chain.element());
            if (!Set.copyOf(next.on.keys).equals(Set.copyOf(first.on.keys))
                    || !links.stream().allMatch(link -> link.match.differsOnlyInOffset(next.match))) {
                break;
            }
            links.add(next);
            chain.remove();
        }
        return links;
    }

    private boolean hasSameInputs(AsofJoin first, AsofJoin later) {
        if (AsOfMatch.isSnapshot(first.getMatchCondition()) || AsOfMatch.isSnapshot(later.getMatchCondition())) {
            return false;
        }

        ImmutableBitSet fields = RelOptUtil.InputFinder.bits(List.of(later.getCondition()), later.getMatchCondition());
        return rightOf(first).deepEquals(rightOf(later))
                && !fields.intersects(ImmutableBitSet.range(left.width(), leftWidth(later)));
    }

    private Link link(AsofJoin join) {
        List<RexNode> conditions = RelOptUtil.conjunctions(join.getCondition());
        Function<String, SqlException> refuse = problem -> Joins.refuse(join, conditions, planning, problem);
        JoinSide own = new JoinSide(join.getRight(), right.rows(), leftWidth(join), planning);
        JoinConditions on = new JoinConditions(left, own);
        for (RexNode condition : conditions) {
            if (!readsOnlyRight(join, condition)
                    && !(condition.isA(SqlKind.ORDER_COMPARISON) && on.addBound(condition))) {
                on.add(condition);
            }
        }
        AsOfMatch match = AsOfMatch.of(join.getMatchCondition(), on, left, own, refuse);
        if (!on.rest.isEmpty()) {
            throw refuse.apply(
                    "The ON of this join takes equalities with a value from each input, of types that one type holds exactly;"
                            + " a bound on time; and conditions on the right input alone. CAST values to one type, and put other conditions in WHERE.");
        }
        return new Link(join, on, match);
    }

    private Relation add(List<Link> links) {
        Link first = links.get(0);
        // A right input need have no time for a join to its latest row, so a field is added to show that there was one.
        boolean isMarked = AsOfMatch.isSnapshot(first.join.getMatchCondition());
        JoinPlan plan = new JoinPlan(left, isMarked ? marked() : right, planning, first.on);
        Relation joined = plan.add(
                AsOfMatch.join(links.stream().map(Link::match).toList()),
                first.match.tolerance().isEmpty());
        for (Link link : links) {
            if (link.join.getJoinType() == JoinRelType.ASOF) {
                int present = isMarked
                        ? joined.columns().size() - 1
                        : RelOptUtil.InputFinder.bits(link.join.getMatchCondition())
                                .nextSetBit(leftWidth(link.join));
                joined = planning.filter(joined, plan.isNotNull(joined, present));
            }
        }
        List<RexNode> fields = planning.fields(joined);
        return isMarked ? planning.select(joined, fields.subList(0, fields.size() - 1), first.join) : joined;
    }

    private JoinSide marked() {
        ExtendedRows wide = new ExtendedRows(planning, right.rows());
        wide.add(planning.always(), "matched");
        return new JoinSide(right.step(), wide.copied(Map.of()), right.firstField(), planning);
    }
}
