package io.millrace.internal.operator.pattern;

import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.OrderedOperator;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;

/**
 * The operator of a pattern, which offers each row, in time order, to its key's partial matches. A key that has any has one slot,
 * which holds their list and a timer for the oldest attempt's deadline.
 *
 * <p>An attempt is found to be out of time by that timer, or by a row of its key. Either way its timeout is recorded, and
 * a watermark's timeouts leave in a step of their own after its matches, by deadline and then by their first rows' arrival.
 *
 * <p>A deadline may also release matches that waited for its attempt. Then timers and rows take turns by time and origin, so that
 * the order of results does not depend on where watermarks fall.
 */
final class PatternOperator extends OrderedOperator {
    /** What queries call a partial match. */
    private static final String PART = "partial match";

    private final OrderBuffer.Reader released = this::addInOrder;
    private final MatchRules rules;
    private final int maxPartials;
    private final boolean holdsMatches;
    private final PartialLayout layout;
    private final MatchSummary summary;
    private final SlotTable keys;
    private final SlotHints hints;
    private final SlotTable timeouts;
    private final PartialList partials;
    private final PatternMatcher matcher;
    private final long shown;
    private final OperatorOutput timedOut;

    PatternOperator(OperatorContext context, PatternOperation pattern) {
        super(context, pattern.key());
        rules = pattern.rules;
        maxPartials = pattern.maxPartials;
        holdsMatches = pattern.holdsMatches();
        context.delayWatermarks(holdsMatches ? rules.withinNanos() : 0);
        layout = pattern.partials;
        summary = pattern.summary;
        keys = context.table("partial matches", extractor, Long.BYTES, List.of(0));
        hints = context.hints(keys);
        timeouts = context.table("timeouts", extractor, summary.layout.paddedBytes(), List.of());
        partials = new PartialList(keys.blobs(), context.stage().scratch(node, layout.bytes), layout.bytes);
        matcher = new PatternMatcher(context, pattern, partials, keys.blobs());
        shown = context.scratch(summary.layout.paddedBytes());
        timedOut = context.side(PatternOperation.TIMEOUTS);
    }

    /** Only timeouts leave in an order that depends on where watermarks fall. */
    @Override
    protected boolean maySkipWatermarks() {
        return !timedOut.isRead();
    }

    @Override
    protected void advance(long previousWatermark) {
        waiting.release(watermark, released);
        fireDeadlines(watermark, Long.MAX_VALUE);
        order.nextStep();
        for (long slot; (slot = timeouts.pollDue(watermark)) != SlotTable.NONE; ) {
            long deadline = timeouts.timerTime(slot);
            order.firing(deadline, timeouts.origin(slot));
            timedOut.emit(slot, deadline - 1, Kind.RESULT);
            timeouts.remove(slot);
        }
    }

    /** Fires the timers that come before a time and an origin. */
    private void fireDeadlines(long time, long origin) {
        for (long slot; (slot = keys.pollDue(time)) != SlotTable.NONE; ) {
            long deadline = keys.timerTime(slot);
            if (deadline == time && keys.origin(slot) > origin) {
                keys.schedule(slot, deadline);
                return;
            }
            order.firing(deadline, keys.origin(slot));
            partials.wrap(slot);
            endAttempts(slot, holdsMatches ? deadline : time);
            if (partials.oldSize() == 0) {
                keys.remove(slot);
            } else {
                keys.schedule(slot, deadline(partials.old(0)));
            }
            context.settle();
        }
    }

    private void addInOrder(long row, long time) {
        long origin = order.origin();
        if (holdsMatches) {
            fireDeadlines(time, origin);
            order.firing(time, origin);
        }
        long slot = hints.find(waiting.extractor(), 0);
        partials.wrap(slot);
        endAttempts(slot, time);
        matcher.offer(row, time, origin);
        checkCap();
        boolean isNew = slot == SlotTable.NONE;
        if (isNew && partials.size() == 0) {
            return;
        }
        slot = isNew ? hints.create(waiting.extractor(), 0, origin) : slot;
        partials.commit(slot);
        endAttempts(slot, time);
        if (partials.oldSize() == 0) {
            keys.remove(slot);
        } else if (isNew) {
            keys.schedule(slot, deadline(partials.old(0)));
        } else {
            keys.postpone(slot, deadline(partials.old(0)));
        }
    }

    private void checkCap() {
        if (partials.size() > maxPartials) {
            throw new IllegalStateException(
                    "The key would have " + partials.size() + " partial matches, and the cap is " + maxPartials
                            + ". Make the conditions stricter or the time limit shorter. Raise maxPartialMatches to resume a Java job as it is.");
        }
    }

    /** Ends the current key's oldest attempts while they have a match to give, or no row from this time on can join them. */
    private void endAttempts(long slot, long now) {
        int from = 0;
        while (from < partials.oldSize()) {
            if (layout.isComplete(partials.old(from))) {
                from = matcher.give(from);
            } else if (deadline(partials.old(from)) <= now) {
                int until = matcher.endOfAttempt(from);
                if (timedOut.isRead()) {
                    recordTimeout(keys.key(slot), longest(from, until));
                }
                from = until;
            } else {
                break;
            }
        }
        if (from > 0) {
            partials.dropOldest(from);
        }
    }

    private void recordTimeout(long key, long partial) {
        long slot = timeouts.create(key, extractor.hashOf(key), layout.origin(partial), layout.origin(partial));
        summary.write(partial, slot);
        timeouts.schedule(slot, deadline(partial));
    }

    /** The first of those with the most rows. */
    private long longest(int from, int until) {
        long best = 0;
        long most = 0;
        for (int i = from; i < until; i++) {
            long rows = layout.rows(partials.old(i));
            if (rows > most) {
                most = rows;
                best = partials.old(i);
            }
        }
        return best;
    }

    private long deadline(long partial) {
        return Nanos.plus(layout.start(partial), rules.withinNanos());
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        partials.wrap(keys.peek(key, keyHash, 0));
        for (int i = 0; i < partials.oldSize(); i++) {
            summary.write(partials.old(i), shown);
            findings.add(PART, summary.layout, shown);
        }
    }
}
