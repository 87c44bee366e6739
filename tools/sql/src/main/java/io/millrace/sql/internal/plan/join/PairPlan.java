package io.millrace.sql.internal.plan.join;

import io.millrace.Join;
import io.millrace.KeyedResults;
import io.millrace.extension.RowFilter;
import io.millrace.internal.parameter.ParameterReader;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Adds the operator of any join but an as-of join and a plain interval. The engine's left input, whose time the results have, need not be the
 * query's: a right join is a left one turned round, and a feed goes before a table.
 */
final class PairPlan {
    private final Planning planning;
    private final JoinKind kind;
    private final JoinConditions conditions;
    private final Function<String, SqlException> refuse;
    private final Input left;
    private final Input right;

    /** One of the engine's inputs, as the values that it is cut down to. */
    private final class Input {
        final JoinSide side;
        final List<RexNode> values = new ArrayList<>();
        final List<Integer> key = new ArrayList<>();
        final Map<Integer, ColumnType> wider = new HashMap<>();
        RexNode condition = planning.always();

        /** How many of the values are fields of the join. The rest are for the key. */
        final int fieldCount;

        /** Takes those of some fields of the join that are its own. */
        Input(JoinSide side, ImmutableBitSet fields) {
            this.side = side;
            IntStream.range(0, side.width())
                    .filter(field -> fields.get(side.firstField() + field))
                    .forEach(field -> values.add(planning.field(side.rows(), field)));
            fieldCount = values.size();
        }

        /** Where its values have one of the join's fields, or -1. */
        int placeOf(int field) {
            int own = field - side.firstField();
            return IntStream.range(0, fieldCount)
                    .filter(i -> values.get(i) instanceof RexInputRef value && value.getIndex() == own)
                    .findFirst()
                    .orElse(-1);
        }

        void addKey(RexNode value, @Nullable ColumnType type, boolean mayShare) {
            int place = mayShare && type == null && value instanceof RexInputRef field
                    ? placeOf(side.firstField() + field.getIndex())
                    : -1;
            if (place < 0 || key.contains(place)) {
                place = values.size();
                values.add(value);
            }
            key.add(place);
            if (type != null) {
                wider.put(place, type);
            }
        }

        Relation rows() {
            return planning.project(
                    planning.filter(side.rows(), condition),
                    values,
                    values.stream().map(side.rows()::nameFor).toList(),
                    wider);
        }
    }

    private PairPlan(
            JoinSide first,
            JoinSide second,
            JoinKind kind,
            List<RexNode> on,
            ImmutableBitSet read,
            Function<String, SqlException> refuse) {
        this.kind = kind;
        this.refuse = refuse;
        planning = first.planning();
        conditions = JoinConditions.of(first, second, on);
        // The engine applies one bound only together with a time to live, and not to rows that can change at any time.
        boolean appliesOneBound = Stream.of(first, second)
                .allMatch(side -> side.rows().endless() && !side.rows().flow().canUpdate());
        if (!conditions.isBounded() && !appliesOneBound) {
            conditions.rest.addAll(conditions.bounds);
        }
        ImmutableBitSet kept = RelOptUtil.InputFinder.bits(conditions.rest, null)
                .union(kind.givesPairs() ? read : read.intersect(ImmutableBitSet.range(first.width())));
        left = new Input(first, kept.union(timesOf(first)));
        right = new Input(second, kept);
    }

    /**
     * The rows of a join.
     *
     * @param read the fields that are read of them. The others hold anything.
     */
    static Relation add(
            JoinSide left,
            JoinSide right,
            JoinKind kind,
            List<RexNode> on,
            ImmutableBitSet read,
            Function<String, SqlException> refuse) {
        boolean rightLeads = left.rows().endless() == right.rows().endless()
                ? left.isPlainTable() && !right.isPlainTable()
                : right.rows().endless();
        PairPlan plan = kind == JoinKind.RIGHT || (kind == JoinKind.INNER && rightLeads)
                ? new PairPlan(right, left, kind == JoinKind.RIGHT ? JoinKind.LEFT : kind, on, read, refuse)
                : new PairPlan(left, right, kind, on, read, refuse);
        return plan.add();
    }

    private static ImmutableBitSet timesOf(JoinSide side) {
        Relation rows = side.rows();
        List<Integer> bounds = Stream.of(rows.windowStart(), rows.windowEnd())
                .filter(field -> field >= 0)
                .toList();
        return ImmutableBitSet.of(rows.timeFields())
                .union(ImmutableBitSet.of(bounds))
                .shift(side.firstField());
    }

    private Relation add() {
        Join join = timing();

        addKeys();
        Relation lefts = left.rows();
        Relation rights = right.rows();
        JoinedColumns columns = JoinedColumns.of(lefts, lefts.columns().size(), rights, right.fieldCount);
        RexNode rest = planning.allOf(conditions.rest).accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return new RexInputRef(placeOf(field.getIndex()), field.getType());
            }
        });
        // A filter after the join tests many pairs at a time.
        boolean testsAfter = kind == JoinKind.INNER || rest.isAlwaysTrue();
        Join tested = join;
        if (!testsAfter) {
            RowFilter condition = planning.expressions(columns.fields()).filter(rest);
            if (lefts.flow().canUpdate() || rights.flow().canUpdate()) {
                ParameterReader.refuseForRepeatedRows(condition);
            }
            tested = join.where(condition);
        }
        KeyedResults results = lefts.keyBy(left.key)
                .named(planning.operatorName("join"))
                .join(rights.keyBy(right.key), giving(tested.prefix(columns.prefix()), columns.prefix() + "exists"));
        results.fingerprint(
                planning.expressions(columns.fields()).fingerprints().of(testsAfter ? List.of() : List.of(rest)));
        planning.late(lefts, results.late());
        planning.late(rights, results.side("late_right"));

        Relation joined = lefts.combining(
                List.of(lefts, rights), results, results.schema().columns());
        joined = inOrderOfQuery(testsAfter ? planning.filter(joined, rest) : joined);
        boolean areGlobal = lefts.grouping().isGlobal()
                && (rights.grouping().isGlobal() || (!rights.endless() && kind != JoinKind.FULL));
        // Where left rows that update last beyond a time to live, a pair has its right row's time.
        boolean lacksLeftTime = kind == JoinKind.FULL
                || (lefts.flow().canUpdate() && lefts.endless() && rights.endless() && !conditions.isBounded());
        return lacksLeftTime
                ? joined.withTimes(Set.of(), -1, -1).groupedBy(new Grouping(List.of(), null, areGlobal))
                : joined.groupedBy(new Grouping(List.of(), lefts.grouping().window(), areGlobal));
    }

    /** Where the engine's results have one of the join's fields, or -1. */
    private int placeOf(int field) {
        int ofRight = right.placeOf(field);
        return ofRight >= 0 ? left.values.size() + ofRight : left.placeOf(field);
    }

    private Relation inOrderOfQuery(Relation joined) {
        List<RexNode> fields = new ArrayList<>();
        int width = left.side.width() + (kind.givesPairs() ? right.side.width() : 0);
        int unread = IntStream.range(0, joined.columns().size())
                .filter(field -> !joined.isWindowBound(field))
                .findFirst()
                .orElse(0);
        for (int field = 0; field < width; field++) {
            fields.add(planning.field(joined, placeOf(field) < 0 ? unread : placeOf(field)));
        }
        if (kind == JoinKind.EXISTS) {
            fields.add(planning.field(joined, left.values.size()));
        }
        return planning.select(joined, fields, List.of());
    }

    /** The right's key is a copy, since the engine leaves it out of results. So is the left's where a right row alone would fill it. */
    private void addKeys() {
        boolean isFull = kind == JoinKind.FULL;
        List<RexNode> present = new ArrayList<>();
        for (JoinConditions.Key key : conditions.keys) {
            ColumnType ofRight = right.side.typeOf(key.right());
            boolean isNarrow = isFull
                    && key.common() == null
                    && left.side.typeOf(key.left()).precision() < ofRight.precision();
            left.addKey(key.left(), isNarrow ? ofRight : key.common(), !isFull);
            right.addKey(key.right(), key.common(), false);
            if (!key.matchesNull()) {
                present.add(planning.rexBuilder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, key.right()));
            }
        }
        if (conditions.keys.isEmpty() || (isFull && !present.isEmpty())) {
            // A right row with a null in its key gets a key that no left row has.
            left.addKey(planning.always(), null, false);
            right.addKey(planning.allOf(present), null, false);
        } else {
            right.condition = planning.allOf(present);
        }
    }

    private Join timing() {
        if (conditions.isBounded()) {
            return Join.interval(
                    conditions.low().orElseThrow(), conditions.high().orElseThrow());
        }
        Optional<Duration> ttl = planning.settings().stateTtl();
        Relation lefts = left.side.rows();
        Relation rights = right.side.rows();
        if (!rights.endless() && !(lefts.endless() && kind == JoinKind.FULL)) {
            return Join.lookup();
        }
        // The rows of a table are bounded by its end, and those of a GROUP BY by its keys.
        if (!lefts.endless()
                || !rights.endless()
                || (lefts.grouping().isGlobal() && rights.grouping().isGlobal())) {
            return Join.all();
        }
        Duration reach = ttl.orElseThrow(this::unbounded).minusNanos(1);
        Duration low =
                conditions.low().filter(Predicate.not(Duration::isNegative)).orElse(Duration.ZERO);
        Duration high = conditions.high().filter(Duration::isNegative).orElse(Duration.ZERO);
        return Join.all()
                .within(
                        conditions.low().orElse(high.minus(reach)),
                        conditions.high().orElse(low.plus(reach)));
    }

    private SqlException unbounded() {
        JoinSide first = left.side.firstField() == 0 ? left.side : right.side;
        return refuse.apply("This " + (kind.givesPairs() ? "join" : "subquery")
                + " would keep every row of an endless input, since its conditions do not bound the time between two rows on both sides."
                + " Set state_ttl to the longest time between them, or add a bound such as b.ts BETWEEN a.ts - INTERVAL '1' SECOND AND a.ts,"
                + " or a.window_end = b.window_end for windows; or use ASOF JOIN for the newest row before."
                + planning.adviceOnBounds() + " "
                + JoinSide.timeAdvice(first, first.equals(left.side) ? right.side : left.side));
    }

    private Join giving(Join join, String flag) {
        return switch (kind) {
            case INNER -> join;
            case LEFT -> join.leftOuter();
            case RIGHT -> join.rightOuter();
            case FULL -> join.fullOuter();
            case SEMI -> join.semi();
            case EXISTS -> join.exists(flag);
        };
    }
}
