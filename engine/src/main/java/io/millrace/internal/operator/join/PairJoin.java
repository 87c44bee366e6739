package io.millrace.internal.operator.join;

import static io.millrace.internal.operator.join.HeldRows.TIMELESS;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The general join. Each row pairs, as it arrives, with the rows that are held of the other side, and is then held itself for as long as a
 * partner can come or it can change. A held row counts its partners, and so knows when it is alone.
 *
 * <p>A row that is replaced first loses its pairs. Its partners are found to be alone only once the {@linkplain Change change} is complete, so
 * one that pairs with both versions is never shown with nulls.
 */
final class PairJoin extends JoinOperator {

    private final JoinRule.Gives gives;
    private final boolean isBounded;
    private final boolean isEager;
    private final boolean retracts;

    /** Whether a row's results depend on no watermark, and change no row of its own side, once any table is complete. */
    private final boolean isPlain;

    private final PairResults results;
    private final @Nullable PairCondition condition;
    private final PairSide lefts;
    private final PairSide rights;
    private final @Nullable WaitingRows waiting;

    /** Numbers the rows that are no changes. Unlike origins, these numbers are the same after a restore. */
    private long lastPlace;

    /** Whether the current batch may have a row with no time, whose partners depend on the watermark just before it. */
    private boolean followsEachWatermark;

    PairJoin(OperatorContext context, PairOperation operation) {
        super(context, operation.join(), operation.rule().highNanos());
        JoinRule.Pairs rule = operation.rule();
        gives = rule.gives();
        isBounded = rule.isBounded();
        isEager = operation.isEager();
        retracts = operation.retracts();
        isPlain = gives.pairs()
                && rule.timing() != JoinRule.Timing.INTERVAL
                && !operation.readsUpdates()
                && context.stage().tier() == null;
        results = context.defer(new PairResults(context, operation));
        condition = rule.condition() == null ? null : new PairCondition(context, operation.join(), rule.condition());
        lefts = new PairSide(context, left, true, operation, results, condition);
        rights = new PairSide(context, right, false, operation, results, condition);
        lefts.face(rights);
        waiting = operation.waitsForTable() ? new WaitingRows(context, left.key) : null;
    }

    @Override
    long[] save() {
        return LongStream.concat(Arrays.stream(super.save()), LongStream.of(lastPlace))
                .toArray();
    }

    @Override
    void restore(long[] saved) {
        super.restore(saved);
        lastPlace = saved[saved.length - 1];
    }

    private PairSide rowsOf(Side side) {
        return side.equals(left) ? lefts : rights;
    }

    @Override
    boolean isLate(Side side, long time) {
        return isBounded && !rowsOf(side).isLasting && time < rowsOf(side).earliestToCome();
    }

    @Override
    boolean isDue(Side side, long time) {
        return false;
    }

    @Override
    boolean carriesIdleInputs() {
        return isBounded && !isEager;
    }

    @Override
    boolean holdsLeftRows() {
        return !carriesIdleInputs() && (right.watermark() != Nanos.END || gives.rightAlone());
    }

    @Override
    void prepare(Side side, Batch batch) {
        int[] rows = batch.selection();
        followsEachWatermark =
                isPlain && isBounded && batch.timeline().greatestTime(rows[0], rows[batch.count() - 1] + 1) >= TIMELESS;
        lefts.held.prepare(side.extractor());
        rights.held.prepare(side.extractor());
        if (waiting != null && right.watermark() == Nanos.END && left.watermark() != Nanos.END && !rights.counts()) {
            rights.sorted().freeze();
        }
    }

    @Override
    int mostRunRows(Side side) {
        return releasesInOnePhase() && !followsEachWatermark ? Batch.MAX_ROWS : 0;
    }

    @Override
    boolean releasesInOnePhase() {
        return isPlain && !lefts.isWaiting();
    }

    @Override
    boolean runsTakeRowsAtWatermark() {
        return true;
    }

    /** Results must not overtake a watermark that is passed on. None is while the other side holds it back. */
    @Override
    long runLimit(Side side) {
        long heldAt = side.equals(left) ? lefts.earliestPartnerOf(right.watermark()) : left.watermark();
        return staysQuietUpTo(heldAt) ? Nanos.END : Nanos.IDLE + 1;
    }

    @Override
    void addRun(Side side, Batch batch, int from, int to) {
        if (!retracts && rowsOf(side).pairsFreely()) {
            rowsOf(side).putFinal(batch, from, to);
            return;
        }
        for (int next = from, end; next < to; next = end) {
            end = to;
            if (condition != null && condition.takesBatches()) {
                end = rowsOf(side).offerPairs(condition, batch, next, to);
                condition.testOffered();
            }
            super.addRun(side, batch, next, end);
        }
    }

    @Override
    void complete() {
        results.complete();
        lefts.held.complete();
        rights.held.complete();
    }

    @Override
    void add(Side side, Batch batch, int row, long time) {
        PairSide rows = rowsOf(side);
        results.turnTo(batch, row);
        if (condition != null) {
            condition.turnTo(batch, row);
        }
        if (rows.updates) {
            rows.change(batch, row, rows.isLasting ? TIMELESS : time);
        } else if (waiting != null && rows.isWaiting()) {
            waiting.add(left.extractor(), batch, row, time);
        } else {
            rows.put(batch, row, time, retracts ? ++lastPlace : 0);
        }
    }

    @Override
    void release() {
        order.nextStep();
        while (waiting != null && !lefts.isWaiting() && waiting.next()) {
            lefts.pair(waiting.extractor(), waiting.row(), waiting.time(), 0);
            context.settle();
        }
        lefts.free();
        rights.free();
    }

    /** A result has its left row's time, or else its right row's. */
    @Override
    long outputWatermark() {
        long ofLeft = lefts.earliestResult();
        boolean mayLackLeftTime = gives.rightAlone() || (lefts.updates && isBounded && gives.pairs());
        return mayLackLeftTime ? Math.min(ofLeft, rights.earliestResult()) : ofLeft;
    }

    @Override
    void inspect(long key, long keyHash, StateInspector.Findings findings) {
        context.rearrange(lefts.held::spill);
        context.rearrange(rights.held::spill);
        lefts.held.show(left.extractor(), "left", findings);
        rights.held.show(left.extractor(), "right", findings);
    }
}
