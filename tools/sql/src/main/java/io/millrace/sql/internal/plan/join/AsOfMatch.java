package io.millrace.sql.internal.plan.join;

import io.millrace.Join;
import io.millrace.sql.internal.parse.AsOfSyntax;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Which right row an ASOF JOIN takes for a left row.
 *
 * @param offset how long after the left row's time it looks
 * @param tolerance how far from there the row may be, if the join's ON says
 */
record AsOfMatch(Direction direction, boolean strict, Duration offset, Optional<Duration> tolerance) {
    /** Longer than any two times are apart. */
    private static final Duration FOR_EVER = Duration.ofDays(600 * 365);

    enum Direction {
        BACKWARD,
        FORWARD,
        NEAREST,
        /** By arrival. */
        LATEST
    }

    /** Reads a match condition, and the bounds on time in a join's ON. */
    static AsOfMatch of(
            RexNode condition,
            JoinConditions on,
            JoinSide left,
            JoinSide right,
            Function<String, SqlException> refuse) {
        RexNode asOf = RexUtil.isCallTo(condition, AsOfSyntax.SYSTEM_TIME)
                ? ((RexCall) condition).getOperands().get(0)
                : null;
        if (RexUtil.isCallTo(condition, AsOfSyntax.LATEST)
                || (asOf instanceof RexInputRef field
                        && left.rows().clockFields().contains(field.getIndex()))) {
            if (on.low().isPresent() || on.high().isPresent()) {
                throw refuse.apply(
                        "A join to the latest row goes by arrival, and takes no bound on time in ON. Test that in WHERE, or use ASOF JOIN.");
            }
            return new AsOfMatch(Direction.LATEST, false, Duration.ZERO, Optional.empty());
        }
        if (asOf != null) {
            Optional<Duration> offset = left.own(asOf)
                    .flatMap(left::afterEventTime)
                    .filter(any -> !right.rows().timeFields().isEmpty());
            return within(
                    Direction.BACKWARD,
                    false,
                    offset.orElseThrow(() -> refuse.apply(
                            "FOR SYSTEM_TIME AS OF takes the left input's event time where the right input has one too, or PROCTIME() for the last row to arrive. "
                                    + JoinSide.timeAdvice(left, right))),
                    on,
                    refuse);
        }
        JoinConditions match = new JoinConditions(left, right);
        if (RexUtil.isCallTo(condition, AsOfSyntax.NEAREST)) {
            List<RexNode> times = ((RexCall) condition).getOperands();
            if (match.addBound(left.planning().rexBuilder().makeCall(SqlStdOperatorTable.EQUALS, times))) {
                return within(Direction.NEAREST, false, match.low().orElseThrow(), on, refuse);
            }
        } else if (condition.isA(SqlKind.ORDER_COMPARISON) && match.addBound(condition)) {
            // A bound that is a nanosecond short of a round time is a strict one, however it was written.
            boolean looksBack = match.high().isPresent();
            Duration bound = match.high().or(match::low).orElseThrow();
            Duration round = bound.plusNanos(looksBack ? 1 : -1);
            boolean strict = round.truncatedTo(ChronoUnit.MICROS).equals(round);
            return within(
                    looksBack ? Direction.BACKWARD : Direction.FORWARD, strict, strict ? round : bound, on, refuse);
        }
        throw refuse.apply(
                "MATCH_CONDITION must compare the event times of the two inputs, with >=, >, <=, < or NEAREST(a.ts, b.ts)."
                        + " Either may have a constant INTERVAL of days or less added. "
                        + JoinSide.timeAdvice(left, right));
    }

    /** Whether a match condition stands for FOR SYSTEM_TIME. */
    static boolean isSnapshot(RexNode condition) {
        return RexUtil.isCallTo(condition, AsOfSyntax.LATEST) || RexUtil.isCallTo(condition, AsOfSyntax.SYSTEM_TIME);
    }

    private static AsOfMatch within(
            Direction direction,
            boolean strict,
            Duration offset,
            JoinConditions on,
            Function<String, SqlException> refuse) {
        Optional<Duration> back = on.low().map(offset::minus);
        Optional<Duration> ahead = on.high().map(high -> high.minus(offset));
        Optional<Duration> tolerance = direction == Direction.FORWARD ? ahead : back;
        // A bound on the other side, as BETWEEN has, must rule out nothing more.
        Duration closest = Duration.ofNanos(strict ? -1 : 0);
        boolean isTolerance = direction == Direction.NEAREST
                ? back.equals(ahead)
                : (direction == Direction.FORWARD ? back : ahead)
                                .orElse(closest)
                                .compareTo(closest)
                        >= 0;
        if (!isTolerance || tolerance.filter(Duration::isNegative).isPresent()) {
            throw refuse.apply(
                    "A bound on time in the ON of an ASOF JOIN says how far it looks from the time in MATCH_CONDITION, as in"
                            + " b.ts >= a.ts - INTERVAL '1' SECOND. For NEAREST, use BETWEEN with the same span on both sides.");
        }
        return new AsOfMatch(direction, strict, offset, tolerance);
    }

    /** Whether one operator can find both matches. */
    boolean differsOnlyInOffset(AsOfMatch other) {
        return !offset.equals(other.offset)
                && equals(new AsOfMatch(other.direction, other.strict, offset, other.tolerance));
    }

    /** The engine's join for some matches that differ only in their offsets. */
    static Join join(List<AsOfMatch> matches) {
        AsOfMatch first = matches.get(0);
        if (first.direction == Direction.LATEST) {
            return Join.latest();
        }
        Join at = matches.size() == 1
                ? Join.asOf().offset(first.offset)
                : Join.asOf().offsets(matches.stream().map(AsOfMatch::offset).toArray(Duration[]::new));
        Join looking = switch (first.direction) {
            case FORWARD -> first.strict ? at.strictlyAfter() : at.after();
            case NEAREST -> at.nearest();
            default -> first.strict ? at.strictlyBefore() : at;
        };
        return first.tolerance.map(looking::tolerance).orElse(looking);
    }

    /** The least that a match can be after its left row, if there is a limit. */
    Optional<Duration> low() {
        return direction == Direction.FORWARD ? Optional.of(offset) : tolerance.map(offset::minus);
    }

    /** The most, given the query's time to live. */
    Duration high(Optional<Duration> ttl) {
        return switch (direction) {
            case BACKWARD -> offset.minusNanos(strict ? 1 : 0);
            case FORWARD, NEAREST -> tolerance.or(() -> ttl).map(offset::plus).orElse(FOR_EVER);
            case LATEST -> FOR_EVER;
        };
    }
}
