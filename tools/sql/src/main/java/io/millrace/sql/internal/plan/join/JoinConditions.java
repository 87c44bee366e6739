package io.millrace.sql.internal.plan.join;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.type.SqlTypes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** A join's conditions, sorted into bounds on the right row's time less the left's, keys, and the rest. */
final class JoinConditions {

    final List<Key> keys = new ArrayList<>();
    final List<RexNode> rest = new ArrayList<>();

    /** The conditions that {@link #low} and {@link #high} come from. */
    final List<RexNode> bounds = new ArrayList<>();

    private final List<Duration> lows = new ArrayList<>();
    private final List<Duration> highs = new ArrayList<>();
    private final JoinSide left;
    private final JoinSide right;

    /**
     * Two values, each in the fields of its own input.
     *
     * @param common the type that both must be brought to, if the engine cannot compare them as they are
     */
    record Key(RexNode left, RexNode right, @Nullable ColumnType common, boolean matchesNull) {}

    /** A condition that reads {@code left kind right}, each in the fields of its own input. */
    private record Comparison(RexNode left, SqlKind kind, RexNode right) {}

    JoinConditions(JoinSide left, JoinSide right) {
        this.left = left;
        this.right = right;
    }

    static JoinConditions of(JoinSide left, JoinSide right, List<RexNode> conditions) {
        JoinConditions sorted = new JoinConditions(left, right);
        for (RexNode condition : conditions) {
            if (!sorted.addBound(condition)) {
                sorted.add(condition);
            }
        }
        return sorted;
    }

    /** Whether the time between two rows is limited in both directions. */
    boolean isBounded() {
        return !lows.isEmpty() && !highs.isEmpty();
    }

    Optional<Duration> low() {
        return lows.stream().max(Comparator.naturalOrder());
    }

    Optional<Duration> high() {
        return highs.stream().min(Comparator.naturalOrder());
    }

    /** Takes a condition that compares the two event times, and returns whether it was one. */
    boolean addBound(RexNode condition) {
        Optional<Comparison> comparison = comparison(condition);
        Duration bound = comparison.flatMap(this::bound).orElse(null);
        if (bound == null) {
            return false;
        }
        bounds.add(condition);
        switch (comparison.orElseThrow().kind()) {
            case GREATER_THAN_OR_EQUAL -> highs.add(bound);
            case GREATER_THAN -> highs.add(bound.minusNanos(1));
            case LESS_THAN_OR_EQUAL -> lows.add(bound);
            case LESS_THAN -> lows.add(bound.plusNanos(1));
            default -> {
                lows.add(bound);
                highs.add(bound);
            }
        }
        return true;
    }

    private Optional<Duration> bound(Comparison times) {
        return left.afterEventTime(times.left())
                .flatMap(lead -> right.afterEventTime(times.right()).map(lead::minus));
    }

    /** Takes any other condition: as a key where it can be one. */
    void add(RexNode condition) {
        comparison(condition).flatMap(this::key).ifPresentOrElse(keys::add, () -> rest.add(condition));
    }

    private Optional<Comparison> comparison(RexNode condition) {
        boolean compares = condition.isA(SqlKind.ORDER_COMPARISON)
                || condition.isA(SqlKind.EQUALS)
                || condition.isA(SqlKind.IS_NOT_DISTINCT_FROM);
        if (!compares || !(condition instanceof RexCall call)) {
            return Optional.empty();
        }
        RexNode one = call.getOperands().get(0);
        RexNode other = call.getOperands().get(1);
        return comparison(one, call.getKind(), other)
                .or(() -> comparison(other, call.getKind().reverse(), one));
    }

    private Optional<Comparison> comparison(RexNode ofLeft, SqlKind kind, RexNode ofRight) {
        return left.own(ofLeft).flatMap(one -> right.own(ofRight).map(other -> new Comparison(one, kind, other)));
    }

    private Optional<Key> key(Comparison equality) {
        boolean matchesNull = equality.kind() == SqlKind.IS_NOT_DISTINCT_FROM;
        if (!matchesNull && equality.kind() != SqlKind.EQUALS) {
            return Optional.empty();
        }
        ColumnType one = left.typeOf(equality.left());
        ColumnType other = right.typeOf(equality.right());
        if (one.equals(other) || (one.family() == ColumnType.Family.TEXT && other.family() == ColumnType.Family.TEXT)) {
            return Optional.of(new Key(equality.left(), equality.right(), null, matchesNull));
        }
        return holdingBoth(one, other).map(type -> new Key(equality.left(), equality.right(), type, matchesNull));
    }

    /** The decimal that holds every value of two exact types, if there is one. */
    private static Optional<ColumnType> holdingBoth(ColumnType one, ColumnType other) {
        if (!SqlTypes.isExact(one) || !SqlTypes.isExact(other)) {
            return Optional.empty();
        }
        int wholeDigits = Math.max(SqlTypes.wholeDigits(one), SqlTypes.wholeDigits(other));
        return SqlTypes.common(one, other).filter(type -> SqlTypes.wholeDigits(type) >= wholeDigits);
    }
}
