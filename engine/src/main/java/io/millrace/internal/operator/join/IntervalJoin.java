package io.millrace.internal.operator.join;

import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.join.IntervalRows.Partner;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.RecentRows;
import io.millrace.internal.time.Nanos;

/**
 * Inner and left outer interval joins. Each side's watermark releases its rows, which pair with those held of the other
 * side, and are then held until the other's watermark shows that no partner can come.
 */
final class IntervalJoin extends TimeOrderJoin {
    private static final OrderBuffer.Reader IGNORED = (row, time) -> {};

    private final IntervalResults results;
    private final Half lefts;
    private final Half rights;

    /** What {@link KeyIds#oneFormFrom} was when the recent rows of both sides were taken. */
    private long oneFormFrom;

    /** Whether the recent rows go by their keys' hashes. */
    private boolean isHashed;

    /** Over RocksDB there are no recent rows. */
    private final boolean caches;

    IntervalJoin(OperatorContext context, JoinOperation join, JoinRule.Pairs interval) {
        super(context, join, interval.highNanos());
        results = context.defer(new IntervalResults(context, join, interval));
        caches = context.stage().tier() == null;
        long low = interval.lowNanos();
        long high = interval.highNanos();
        Partner heldRight = (held, heldTime, row, time) -> results.offer(row, held, time);
        Partner heldLeft = (held, heldTime, row, time) -> results.offer(held, row, heldTime);
        lefts = new Half(
                "left", left, low, high, heldRight, interval.gives().leftAlone() ? results::emitAlone : IGNORED);
        rights = new Half("right", right, -high, -low, heldLeft, IGNORED);
    }

    @Override
    RecentRows intake(Side side) {
        return (side.equals(left) ? lefts : rights).waiting.intake();
    }

    @Override
    void release() {
        lefts.release();
        rights.release();
        lefts.free();
        rights.free();
    }

    @Override
    void catchUp() {
        results.complete();
    }

    @Override
    long outputWatermark() {
        return Math.min(left.watermark(), lefts.earliestWanted());
    }

    @Override
    void inspect(long key, long keyHash, StateInspector.Findings findings) {
        context.rearrange(this::spill);
        lefts.held.show(key, keyHash, "left", findings);
        rights.held.show(key, keyHash, "right", findings);
    }

    private void spill() {
        lefts.recent.spill();
        rights.recent.spill();
    }

    /** Goes by hashes from a released row whose id would not find all recent rows of its key, and by ids again once there are no such rows. */
    private void chooseTags(int id, long origin) {
        long current = context.keyIds().oneFormFrom();
        boolean lacksId = id == KeyIds.NONE || origin < current;
        boolean restarts = isHashed
                ? !lacksId && lefts.recent.isEmpty() && rights.recent.isEmpty()
                : lacksId || oneFormFrom != current;
        if (restarts) {
            isHashed = lacksId;
            oneFormFrom = current;
            lefts.recent.restart(isHashed);
            rights.recent.restart(isHashed);
        }
    }

    /** One side's rows, whose partners lie from {@code fromNanos} to {@code toNanos} after them. */
    private final class Half {
        final OrderBuffer waiting;
        final IntervalRows held;
        final RecentIntervalRows recent;

        private final OrderBuffer.Reader released = this::pairAndHold;
        private final Side side;
        private final long fromNanos;
        private final long toNanos;
        private final Partner partner;
        private final OrderBuffer.Reader unpaired;

        Half(String name, Side side, long fromNanos, long toNanos, Partner partner, OrderBuffer.Reader unpaired) {
            this.side = side;
            this.fromNanos = fromNanos;
            this.toNanos = toNanos;
            this.partner = partner;
            this.unpaired = unpaired;
            waiting = new OrderBuffer(context, "waiting " + name + " rows", side.key);
            held = new IntervalRows(context, name, waiting.extractor());
            recent = new RecentIntervalRows(context, waiting.extractor(), held);
        }

        private Half other() {
            return side.equals(left) ? rights : lefts;
        }

        /** The time of the earliest row that one still to be released on the other side can pair with. */
        long earliestWanted() {
            long watermark = other().side.watermark();
            return watermark == Nanos.END || watermark == Nanos.BEGINNING
                    ? watermark
                    : Math.min(Nanos.plus(watermark, -toNanos), Nanos.END - 1);
        }

        void release() {
            if (side.watermark() != Nanos.BEGINNING) {
                order.nextStep();
                waiting.release(side.watermark(), released);
            }
        }

        private void pairAndHold(long row, long time) {
            long origin = order.origin();
            int id = waiting.keyId();
            if (caches) {
                chooseTags(id, origin);
                recent.makeRoom();
            }
            KeyExtractor extractor = waiting.extractor();
            extractor.turnToStored(row, id);
            long from = Nanos.plus(time, fromNanos);
            long to = Nanos.plus(time, toNanos);
            // Mostly the tables are empty, and the key is then never built or hashed.
            boolean paired = (!caches || !other().held.isEmpty())
                    && other().held.pair(extractor.key(), extractor.hash(), from, to, row, time, partner);
            if (caches) {
                int tag = isHashed ? (int) extractor.hash() : id;
                paired |= other().recent.pair(tag, extractor, from, to, row, time, partner);
                recent.add(tag, row, time, origin, paired);
            } else {
                held.add(row, time, origin, paired);
            }
        }

        void free() {
            long earliest = earliestWanted();
            if (earliest != Nanos.BEGINNING) {
                order.nextStep();
                held.free(before(earliest), unpaired);
                recent.free(before(earliest), unpaired);
            }
        }
    }
}
