package io.millrace.internal.operator.pattern;

import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.OrderedOperator;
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
 */
final class PatternOperator extends OrderedOperator {
    /** What queries call a partial match. */
    private static final String PART = "partial match";

    private final OrderBuffer.Reader released = this::addInOrder;
    private final MatchRules rules;
    private final int steps;
    private final PartialLayout layout;
    private final MatchSummary summary;
    private final SlotTable keys;
    private final SlotTable timeouts;
    private final PartialList partials;
    private final PatternMatcher matcher;
    private final long shown;
    private final OperatorOutput timedOut;

    PatternOperator(OperatorContext context, PatternOperation pattern) {
        super(context, pattern.key());
        rules = pattern.rules;
        steps = pattern.steps.size();
        layout = pattern.partials;
        summary = pattern.summary;
        keys = context.table("partial matches", extractor, Long.BYTES, List.of(0));
        timeouts = context.table("timeouts", extractor, summary.layout.paddedBytes(), List.of());
        partials = new PartialList(keys.blobs(), context.stage().scratch(node, layout.bytes), layout.bytes);
        matcher = new PatternMatcher(context, pattern, partials);
        shown = context.scratch(summary.layout.paddedBytes());
        timedOut = context.side(PatternOperation.TIMEOUTS);
    }

    @Override
    protected void advance(long previousWatermark) {
        waiting.release(watermark, released);
        for (long slot; (slot = keys.pollDue(watermark)) != SlotTable.NONE; ) {
            partials.wrap(slot);
            expire(keys.key(slot), extractor.hashOf(keys.key(slot)), watermark);
            scheduleOrRemove(slot);
        }
        order.nextStep();
        for (long slot; (slot = timeouts.pollDue(watermark)) != SlotTable.NONE; ) {
            long deadline = timeouts.timerTime(slot);
            order.firing(deadline, timeouts.origin(slot));
            timedOut.emit(slot, deadline - 1, Kind.RESULT);
            timeouts.remove(slot);
        }
    }

    private void addInOrder(long row, long time) {
        long origin = order.origin();
        long key = waiting.extractor().key();
        long keyHash = waiting.extractor().hash();
        long slot = keys.find(key, keyHash, 0);
        partials.wrap(slot);
        expire(key, keyHash, time);
        matcher.offer(row, time, origin);
        checkCap();
        if (slot == SlotTable.NONE && partials.size() > 0) {
            slot = keys.create(key, keyHash, 0, origin);
        }
        if (slot != SlotTable.NONE) {
            partials.commit(slot);
            scheduleOrRemove(slot);
        }
    }

    private void checkCap() {
        if (partials.size() > rules.maxPartials()) {
            throw new IllegalStateException(
                    "The key would have " + partials.size() + " partial matches, and the cap is " + rules.maxPartials()
                            + ". Raise maxPartialMatches and resume, or make the conditions stricter.");
        }
    }

    private void scheduleOrRemove(long slot) {
        if (partials.oldSize() == 0) {
            keys.remove(slot);
        } else {
            keys.schedule(slot, deadline(partials.old(0)));
        }
    }

    /** Records a timeout for each attempt of the current key that no row from this time on can join. */
    private void expire(long key, long keyHash, long now) {
        int from = 0;
        while (from < partials.oldSize() && deadline(partials.old(from)) <= now) {
            int until = matcher.endOfAttempt(from);
            long partial = longest(from, until);
            long slot = timeouts.create(key, keyHash, layout.origin(partial), layout.origin(partial));
            summary.write(partial, slot);
            timeouts.schedule(slot, deadline(partial));
            from = until;
        }
        if (from > 0) {
            partials.dropOldest(from);
        }
    }

    /** The first of those with the most rows. */
    private long longest(int from, int until) {
        long best = 0;
        long most = 0;
        for (int i = from; i < until; i++) {
            long rows = 0;
            for (int step = 0; step < steps; step++) {
                rows += layout.rows(partials.old(i), step);
            }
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
