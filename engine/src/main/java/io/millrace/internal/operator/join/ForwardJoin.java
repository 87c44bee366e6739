package io.millrace.internal.operator.join;

import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.time.Nanos;

/**
 * An as-of join that looks forward, or to the nearest row. A left row whose key has no right row after its targets yet waits among the
 * {@link UnmatchedRows}, and holds back the watermark of the results. That depends on all keys, so one thread runs this join.
 *
 * <p>With a tolerance, later results wait behind it. Without, they overtake it, since its right row may never come.
 */
final class ForwardJoin extends OffsetJoin {
    private final boolean nearest;
    private final boolean overtakes;
    private final Candidates candidates;
    private final UnmatchedRows unmatched;
    /** Room for the candidates of one row. */
    private final long found;

    private final OrderBuffer.Reader takesLeft = this::takeLeft;
    private final OrderBuffer.Reader takesRight = this::takeRight;

    ForwardJoin(OperatorContext context, JoinOperation join, JoinRule.AsOf rule) {
        super(context, join, rule);
        nearest = rule.direction() == JoinRule.Direction.NEAREST;
        overtakes = join.waitsWithoutLimit();
        candidates = new Candidates(context, join.left().node().layout(), values, offsets.length);
        unmatched = new UnmatchedRows(context, lefts.extractor(), candidates);
        found = context.stage().buffer(candidates.bytes());
    }

    @Override
    void release() {
        if (right.watermark() == Nanos.BEGINNING) {
            return;
        }
        order.nextStep();
        rights.release(right.watermark(), takesRight);
        unmatched.expire(before(right.watermark()));
        long holdingBack = unmatched.earliest();
        unmatched.emitMatched(overtakes ? Nanos.END : before(holdingBack));
        if (latestDue() != Nanos.BEGINNING) {
            lefts.release(latestDue(), takesLeft);
        }
        history.settle(shift(earliestWaiting(), leastOffset));
    }

    private void takeRight(long row, long time) {
        KeyExtractor key = rights.extractor();
        long kept = values.of(row);
        unmatched.offer(key.key(), key.hash(), kept, time);
        history.add(key.key(), key.hash(), kept, time, rights.origin());
    }

    private void takeLeft(long row, long time) {
        boolean hasTurn = overtakes || unmatched.earliest() == Nanos.END;
        KeyExtractor key = lefts.extractor();
        boolean hasRights = history.turnTo(key.key(), key.hash());
        candidates.begin(found, row);
        for (int offset = 0; offset < offsets.length; offset++) {
            candidates.setDeadline(found, offset, lookUp(offset, shift(time, offsets[offset]), hasRights));
        }
        if (candidates.deadline(found) > before(right.watermark())) {
            unmatched.add(key.key(), key.hash(), found, time, lefts.origin());
        } else if (hasTurn) {
            candidates.emit(found, time, lefts.origin());
        } else {
            unmatched.addMatched(key.key(), found, time, lefts.origin());
        }
    }

    /** Sets the best right row so far for a target, and returns its deadline. */
    private long lookUp(int offset, long target, boolean hasRights) {
        long deadline = tolerance.lastTime(target);
        long before = hasRights && nearest ? history.before(target) : RightHistory.NONE;
        if (before != RightHistory.NONE) {
            candidates.setRow(found, offset, RightHistory.row(before));
            deadline = Math.min(deadline, lastCloser(target, RightHistory.time(before)));
        }
        long after = hasRights ? history.after(target) : RightHistory.NONE;
        if (after == RightHistory.NONE) {
            return deadline;
        }
        if (RightHistory.time(after) <= deadline) {
            candidates.setRow(found, offset, RightHistory.row(after));
        }
        return Candidates.FINAL;
    }

    /** The latest time that is closer to a target than an earlier time is. */
    private static long lastCloser(long target, long earlier) {
        long distance = target - earlier;
        // A distance of over 292 years wraps.
        return distance < 0 ? Nanos.END : Nanos.plus(target, distance - 1);
    }

    @Override
    boolean releasesInOnePhase() {
        return !overtakes;
    }

    @Override
    void catchUp() {}

    @Override
    boolean holdsLeftRows() {
        return super.holdsLeftRows() || unmatched.earliest() != Nanos.END;
    }

    @Override
    long outputWatermark() {
        return Math.min(earliestWaiting(), unmatched.earliest());
    }
}
