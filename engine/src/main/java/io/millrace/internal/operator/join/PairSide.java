package io.millrace.internal.operator.join;

import static io.millrace.internal.operator.join.HeldRows.TIMELESS;
import static io.millrace.internal.operator.join.PairColumns.ARRIVING;
import static io.millrace.internal.operator.join.PairColumns.NONE;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** One side of a {@link PairJoin}: it pairs, holds and frees that side's rows, whose partners lie from {@code fromNanos} to {@code toNanos} after them. */
final class PairSide {
    final HeldRows held;
    final boolean isLeft;
    final boolean updates;
    final boolean isLasting;

    private final OperatorContext context;
    private final ResultOrder order;
    private final JoinRule.Gives gives;
    private final boolean isBounded;
    private final boolean isEager;
    private final PairResults results;
    private final @Nullable PairCondition condition;

    /** Whether its rows wait for the end of the other input. */
    private final boolean waits;

    private final JoinOperator.Side side;
    private final long fromNanos;
    private final long toNanos;
    private final long horizonNanos;
    private final boolean givesAlone;

    /** Whether a row with partners is given once, in place of its pairs. */
    private final boolean givesOnce;

    private final long copy;

    private PairSide other = this;

    /** It can be used once it {@linkplain #face faces} the other side. */
    PairSide(
            OperatorContext context,
            JoinOperator.Side side,
            boolean isLeft,
            PairOperation operation,
            PairResults results,
            @Nullable PairCondition condition) {
        this.context = context;
        this.side = side;
        this.isLeft = isLeft;
        this.results = results;
        this.condition = condition;
        order = context.order();
        JoinRule.Pairs rule = operation.rule();
        gives = rule.gives();
        isBounded = rule.isBounded();
        isEager = operation.isEager();
        waits = isLeft && operation.waitsForTable();
        fromNanos = isLeft ? rule.lowNanos() : -rule.highNanos();
        toNanos = isLeft ? rule.highNanos() : -rule.lowNanos();
        givesAlone = isLeft ? gives.leftAlone() : gives.rightAlone();
        KeyedInput input = isLeft ? operation.join().left() : operation.join().right();
        givesOnce = isLeft && !gives.pairs();
        updates = PairOperation.updatesOf(input).any();
        isLasting = operation.isLasting(input);
        horizonNanos = operation.horizonOf(input);
        String name = isLeft ? "left" : "right";
        boolean isChained = rule.timing() == JoinRule.Timing.ALL && !updates && gives.pairs();
        held = isChained ? chained(name) : new SortedRows(context, name, side.extractor(), this::freed);

        copy = context.scratch(input.node().layout().paddedBytes());
    }

    private HeldRows chained(String name) {
        ChainedRows stored =
                new ChainedRows(context, name, side.extractor(), side::greatest, toNanos / 2 - fromNanos / 2);
        return context.stage().tier() == null ? new LoggedRows(context, side.extractor(), stored) : stored;
    }

    /** The rows of a side that updates, gives its rows once, or is a table. */
    SortedRows sorted() {
        return (SortedRows) held;
    }

    void face(PairSide opposite) {
        other = opposite;
        opposite.other = this;
    }

    /** Whether its rows wait for the rest of a table. */
    boolean isWaiting() {
        return waits && other.side.watermark() != Nanos.END;
    }

    /** Whether {@link #putFinal} suits its rows, if the join retracts nothing. */
    boolean pairsFreely() {
        return condition == null && !other.counts();
    }

    /** Whether a row gives results by itself, so that it must know if it has partners. */
    boolean counts() {
        return givesAlone || givesOnce;
    }

    private long watermark() {
        return isWaiting() ? Nanos.BEGINNING : side.watermark();
    }

    /** The earliest time at which a row can still be added or changed. */
    long earliestToCome() {
        long watermark = watermark();
        return watermark == Nanos.END
                ? watermark
                : horizonNanos == Long.MAX_VALUE ? Nanos.BEGINNING : Nanos.minus(watermark, horizonNanos);
    }

    /** The earliest time of a row that can pair with one of the other side from a time on. */
    long earliestPartnerOf(long time) {
        if (time == Nanos.END || time == Nanos.BEGINNING) {
            return time;
        }
        return isBounded ? Math.min(Nanos.plus(time, -toNanos), TIMELESS) : Nanos.BEGINNING;
    }

    /** Results of rows before this time are given or retracted only where an input changes behind its watermark. */
    long earliestResult() {
        return Math.min(watermark(), earliestPartnerOf(other.watermark()));
    }

    private long earliestHeld() {
        return Math.min(earliestPartnerOf(other.earliestToCome()), updates ? earliestToCome() : Nanos.END);
    }

    void change(Batch batch, int row, long time) {
        Change change = Change.of(batch, row);
        long place = Change.placeOf(batch, row);
        if (change == Change.PUT) {
            put(batch, row, time, place);
        } else if (change == Change.HIDE) {
            hide(batch, row, time, place);
        } else if (other.counts()) {
            HeldRows others = other.held;
            for (boolean more = firstNear(side.extractor(), time); more; more = others.next()) {
                if (HeldRows.partners(others.entry()) == 0) {
                    other.recount(0);
                }
            }
        }
    }

    void put(Batch batch, int row, long time, long place) {
        long arrival = order.origin();
        long partners = pair(side.extractor(), ARRIVING, time, place);
        if (isHeld(time, partners)) {
            held.add(side.extractor(), batch, row, time, place, arrival, partners);
        }
    }

    /** As {@link #put} for a range of the key extractor's rows, where all partners pair and no result is taken back. */
    void putFinal(Batch batch, int from, int to) {
        KeyExtractor key = side.extractor();
        int[] rows = key.rows();
        long[] times = batch.timeline().times();
        HeldRows others = other.held;
        long earliest = earliestHeld();
        for (int i = from; i < to; i++) {
            int row = rows[i];
            long time = times[row];
            side.beginRow(batch, row);
            results.turnTo(batch, row);
            long partners = 0;
            for (boolean more = firstNear(key, time); more; more = others.next()) {
                long entry = others.entry();
                long partner = HeldRows.row(entry);
                results.emitFinal(isLeft ? ARRIVING : partner, isLeft ? partner : ARRIVING, timeOfPair(time, entry));
                partners++;
            }
            if (time >= earliest) {
                held.add(key, batch, row, time, 0, order.origin(), partners);
            } else if (partners == 0 && givesAlone) {
                emitSingle(ARRIVING, time, 0, false, true);
            }
        }
    }

    private boolean isHeld(long time, long partners) {
        return !isDone(partners) && (updates || time >= earliestHeld());
    }

    /** Whether a row has given all that it ever will. */
    private boolean isDone(long partners) {
        return givesOnce && partners > 0 && !updates && !other.updates;
    }

    /** Whether a row gives a result with no partner's columns: nulls, or that it has a partner. */
    private boolean isShown(boolean isPaired, boolean asAlone) {
        return isPaired ? givesOnce : givesAlone && asAlone;
    }

    /** Gives the results of a new row, and returns how many partners it has. */
    long pair(KeyExtractor key, long row, long time, long place) {
        long partners = visitPartners(key, row, time, place, true);
        if (isShown(partners > 0, isEager || !isHeld(time, partners))) {
            emitSingle(row, time, place, partners > 0, true);
        }
        return partners;
    }

    private void hide(Batch batch, int row, long time, long place) {
        held.codec.store(batch, row, copy);
        if (!sorted().find(side.extractor(), time, place, copy)) {
            side.setAside(batch, row);
            return;
        }
        boolean isPaired = HeldRows.isPaired(held.entry());
        if (isShown(isPaired, true)) {
            emitSingle(ARRIVING, time, place, isPaired, false);
        }
        sorted().remove();
        if (!givesOnce) {
            visitPartners(side.extractor(), ARRIVING, time, place, false);
        }
    }

    /** Adds a row's pairs or takes them back, and returns how many they are. It may stop at the first if the rest make no difference. */
    private long visitPartners(KeyExtractor key, long row, long time, long place, boolean adds) {

        long partners = 0;
        for (boolean more = firstNear(key, time); more; ) {
            long entry = other.held.entry();
            long leftRow = isLeft ? row : HeldRows.row(entry);
            long rightRow = isLeft ? HeldRows.row(entry) : row;
            long pairTime = timeOfPair(time, entry);
            boolean isPair = condition == null || condition.holds(leftRow, rightRow, pairTime);
            if (isPair) {
                partners++;
                if (givesOnce && !other.updates) {
                    break;
                }
                if (other.counts()) {
                    other.count(adds);
                }
                if (gives.pairs()) {
                    long pairPlace = isLeft
                            ? PairResults.placeOf(place, HeldRows.place(entry))
                            : PairResults.placeOf(HeldRows.place(entry), place);
                    results.emit(leftRow, rightRow, pairTime, pairPlace, adds);
                }
            }
            more = (isPair && other.isDone(1)) ? other.sorted().removeAndNext() : other.held.next();
        }
        return partners;
    }

    /** Offers the pairs of a range of the key extractor's rows until no more fit, and returns the index after the last row that it came to. */
    int offerPairs(PairCondition test, Batch batch, int from, int to) {
        KeyExtractor key = side.extractor();
        HeldRows others = other.held;
        for (int i = from; i < to; i++) {
            int row = key.rows()[i];
            long time = batch.timeline().times()[row];
            key.turnTo(row);
            test.turnTo(batch, row);
            for (boolean more = firstNear(key, time); more; more = others.next()) {
                long entry = others.entry();
                long partner = HeldRows.row(entry);
                if (!test.offer(isLeft ? ARRIVING : partner, isLeft ? partner : ARRIVING, timeOfPair(time, entry))) {
                    return i + 1;
                }
            }
        }
        return to;
    }

    private long timeOfPair(long time, long partner) {
        long leftTime = isLeft ? time : HeldRows.time(partner);
        long rightTime = isLeft ? HeldRows.time(partner) : time;
        return leftTime == TIMELESS && isBounded ? rightTime : leftTime;
    }

    /** Moves to the first of the other side's rows that are within the bounds of a time, and returns whether there is one. */
    private boolean firstNear(KeyExtractor key, long time) {
        if (isBounded && time != TIMELESS) {
            return other.held.first(key, Math.min(Nanos.plus(time, fromNanos), TIMELESS), Nanos.plus(time, toNanos));
        }
        // Expired rows may linger, for a time that depends on when they were spilled, so they are passed over.
        return other.held.first(key, isBounded ? other.earliestHeld() : Nanos.BEGINNING, Nanos.END);
    }

    /** Notes that the row under the cursor has gained or lost a partner. A loss shows once its change is complete. */
    private void count(boolean gains) {
        long entry = held.entry();
        if (gains) {
            recount(HeldRows.partners(entry) + 1);
        } else {
            HeldRows.setStatus(held.change(), HeldRows.partners(entry) - 1, HeldRows.isPaired(entry));
        }
    }

    /** Sets how many partners the row under the cursor has, and brings its results up to date. */
    private void recount(long partners) {
        long entry = held.entry();
        boolean wasPaired = HeldRows.isPaired(entry);
        boolean isPaired = partners > 0;
        if (wasPaired != isPaired) {
            if (isShown(wasPaired, isEager)) {
                emitSingle(HeldRows.row(entry), HeldRows.time(entry), HeldRows.place(entry), wasPaired, false);
            }
            if (isShown(isPaired, isEager)) {
                emitSingle(HeldRows.row(entry), HeldRows.time(entry), HeldRows.place(entry), isPaired, true);
            }
        }
        HeldRows.setStatus(held.change(), partners, isPaired);
    }

    private void emitSingle(long row, long time, long place, boolean isPaired, boolean adds) {
        if (isLeft) {
            results.emit(row, isPaired ? row : NONE, time, PairResults.placeOf(place, 0), adds);
        } else {
            results.emit(NONE, row, time, PairResults.placeOf(0, place), adds);
        }
    }

    /** Frees the rows that can neither pair nor change, and gives those that have waited to be found alone. */
    void free() {
        order.nextStep();
        long earliest = earliestHeld();
        if (earliest != Nanos.BEGINNING) {
            held.free(JoinOperator.before(earliest));
        }
    }

    private void freed(long entry) {
        if (givesAlone && !isEager && !HeldRows.isPaired(entry)) {
            emitSingle(HeldRows.row(entry), HeldRows.time(entry), HeldRows.place(entry), false, true);
        }
    }
}
