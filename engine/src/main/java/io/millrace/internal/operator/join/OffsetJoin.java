package io.millrace.internal.operator.join;

import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.RecentRows;
import io.millrace.internal.time.Nanos;
import java.util.Collections;

/**
 * The base class of as-of joins that look at another time than the left row's, or in another direction than back. A left row has a
 * <em>target</em> for each offset: its time plus that offset. It waits until the right watermark has passed them all, and then looks each up in
 * the one {@link RightHistory}.
 */
abstract class OffsetJoin extends TimeOrderJoin {
    final OrderBuffer lefts;
    final OrderBuffer rights;
    final RightValues values;
    final RightHistory history;

    final long[] offsets;
    final long leastOffset;
    final long greatestOffset;

    /** How far from a target a match can be. */
    final VersionExpiry tolerance;

    /** The least distance between a target and its match: 1 ns if the join is strict, or else 0. */
    final long gap;

    private final boolean needsRowsAtTarget;

    OffsetJoin(OperatorContext context, JoinOperation join, JoinRule.AsOf rule) {
        // Idle inputs are not carried on to the targets, since their next rows would be late.
        super(context, join, 0);
        offsets = rule.offsetsNanos().stream().mapToLong(Long::longValue).toArray();
        leastOffset = Collections.min(rule.offsetsNanos());
        greatestOffset = Collections.max(rule.offsetsNanos());
        tolerance = VersionExpiry.of(join);
        gap = rule.strict() ? 1 : 0;
        needsRowsAtTarget = !rule.strict() || rule.direction() != JoinRule.Direction.BACKWARD;
        lefts = new OrderBuffer(context, "waiting rows", left.key);
        rights = new OrderBuffer(context, "waiting right rows", right.key);
        values = new RightValues(context, join);
        history = new RightHistory(context, rights.extractor(), values.layout, rule, tolerance);
    }

    /** A time or watermark, moved by an offset. The ends of time stay where they are, and nothing else becomes the end. */
    static long shift(long time, long offset) {
        return time == Nanos.END || time == Nanos.BEGINNING ? time : Math.min(Nanos.plus(time, offset), Nanos.END - 1);
    }

    @Override
    final RecentRows intake(Side side) {
        return (side.equals(left) ? lefts : rights).intake();
    }

    /** The time of the latest left row that can look up its targets. */
    final long latestDue() {
        long complete = needsRowsAtTarget ? before(right.watermark()) : right.watermark();
        return Math.min(left.watermark(), shift(complete, -greatestOffset));
    }

    /** No left row before this time has yet to look up its targets. */
    final long earliestWaiting() {
        return Math.min(left.watermark(), shift(right.watermark(), -greatestOffset));
    }

    @Override
    boolean holdsLeftRows() {
        return left.greatest() > latestDue();
    }

    @Override
    void inspect(long key, long keyHash, StateInspector.Findings findings) {
        if (history.turnTo(key, keyHash)) {
            history.show(findings);
        }
    }
}
