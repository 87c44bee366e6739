package io.millrace.internal.operator.pattern;

import io.millrace.extension.RowCondition;
import io.millrace.internal.batch.Dividing;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.transform.ZeroDivisionCounter;
import io.millrace.internal.row.RowView;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.row.Kind;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Advances one key's partial matches by one row. They are in order of preference: by attempt, and within one by the step that took
 * the row at which they parted. Each is replaced by its successors in the {@linkplain Transitions#preferred order of their steps}, which keeps it so.
 *
 * <p>With a {@link SkipRule}, a match stays in the list in place of its attempt, until the attempts before it have ended.
 */
final class PatternMatcher {
    /** In place of an index in the old list, for the partial match that is not there. */
    private static final int NEW = -1;

    private final PartialLayout layout;
    private final Transitions transitions;
    private final boolean overlapping;
    private final @Nullable SkipRule skip;
    private final RowCondition[] conditions;
    private final Runnable countZeroDivisions;
    private final MatchAggregates aggregates;
    private final RowView row;
    private final MatchView earlier;
    private final MatchWriter matches;
    private final PartialList partials;
    /** A partial match of no rows. */
    private final long blank;

    // The row on offer.
    private long address;
    private long time;
    private long origin;

    private enum Outcome {
        PASSED_OVER,
        TAKEN,
        MATCHED
    }

    PatternMatcher(OperatorContext context, PatternOperation pattern, PartialList partials, Blobs blobs) {
        this.partials = partials;
        layout = pattern.partials;
        transitions = new Transitions(pattern.steps);
        overlapping = pattern.rules.overlapping();
        conditions =
                pattern.steps.stream().map(step -> step.condition().forWorker()).toArray(RowCondition[]::new);
        row = new RowView(context.node().input().layout());

        skip = pattern.rules.skip();
        aggregates = new MatchAggregates(context, pattern, blobs);
        earlier = new MatchView(context, pattern, aggregates);
        matches = new MatchWriter(context, pattern, earlier);
        blank = context.scratch(layout.bytes);
        Dividing all = new AllDividing(Stream.concat(Arrays.stream(conditions), Stream.ofNullable(matches.mapper())));
        countZeroDivisions = ZeroDivisionCounter.counting(context.stage(), context.node(), all);
    }

    /** Makes the new list of partial matches from the old. Unless there is a skip rule, it emits the matches that the row completes. */
    void offer(long rowAddress, long rowTime, long rowOrigin) {
        address = rowAddress;
        time = rowTime;
        origin = rowOrigin;
        aggregates.offer(address, time);
        for (int from = 0, until; from < partials.oldSize(); from = until) {
            until = endOfAttempt(from);
            if (offerToAttempt(from, until) && endsAllAttempts()) {
                partials.truncate(0);
                return;
            }
        }
        layout.begin(blank, origin, time, transitions.atStart());
        if (skip != null) {
            layout.setTarget(blank, time, origin);
        }
        if (extend(blank, NEW, partials.size()) == Outcome.MATCHED && endsAllAttempts()) {
            partials.truncate(0);
        }
    }

    private boolean endsAllAttempts() {
        return skip == null && !overlapping;
    }

    /** Emits the match at a place in the old list, and returns the place of the first attempt that outlives it. */
    int give(int index) {
        long match = partials.old(index);
        matches.emit(match, layout.time(layout.lastRow(match)));
        countZeroDivisions.run();
        int next = index + 1;
        while (next < partials.oldSize() && layout.isSkipped(partials.old(next), match)) {
            next++;
        }
        return next;
    }

    /** The place in the old list after the last partial match of the attempt that begins here. */
    int endOfAttempt(int from) {
        long attempt = layout.origin(partials.old(from));
        int until = from + 1;
        while (until < partials.oldSize() && layout.origin(partials.old(until)) == attempt) {
            until++;
        }
        return until;
    }

    /** Returns whether the attempt has ended in a match. */
    private boolean offerToAttempt(int from, int until) {
        int before = partials.size();
        for (int i = from; i < until; i++) {
            long partial = partials.old(i);
            if (layout.isComplete(partial)) {
                partials.keep(i);
                return false;
            }
            Outcome outcome = extend(partial, i, before);
            if (outcome == Outcome.MATCHED) {
                return true;
            }
            if (outcome == Outcome.PASSED_OVER) {
                long stillAwaited = layout.awaited(partial) & transitions.patientAfter(layout.lastStep(partial));
                if (stillAwaited != 0) {
                    layout.await(partials.keep(i), stillAwaited);
                }
            }
        }
        return false;
    }

    /** Adds the successors of the partial match at an index of the old list, whose attempt begins at a place in the new list. */
    private Outcome extend(long partial, int index, int attempt) {
        Outcome outcome = Outcome.PASSED_OVER;
        int last = layout.lastStep(partial);
        if (transitions.isFull(last, layout.rows(partial, last)) && accepts(last, partial)) {
            // A greedy step leaves the row to no other, even when it has no room for it.
            return outcome;
        }
        for (long steps = layout.awaited(partial); steps != 0; ) {
            int step = transitions.preferred(steps);
            steps &= ~(1L << step);
            if (!accepts(step, partial)) {
                continue;
            }
            long awaited = transitions.after(step, layout.rows(partial, step) + 1);
            if (awaited == 0) {
                partials.truncate(attempt);
            }
            steps &= awaited == 0 ? 0 : transitions.isGreedy(step) ? (1L << step) - 1 : -1;
            // The last successor needs no copy, since nothing reads the partial match after it.
            long longer = steps == 0 && index != NEW ? partials.keep(index) : partials.addCopy(partial);
            take(longer, step, awaited);
            if (awaited == 0 && skip == null) {
                matches.emit(longer, time);
                countZeroDivisions.run();
                partials.truncate(attempt);
            }
            outcome = awaited == 0 ? Outcome.MATCHED : Outcome.TAKEN;
        }
        return outcome;
    }

    private void take(long longer, int step, long awaited) {
        long rows = layout.take(longer, step, address, time);
        aggregates.take(longer, step);
        layout.await(longer, awaited);
        if (skip != null && skip.movesTo(step, rows)) {
            layout.setTarget(longer, time, skip.target() == SkipRule.Target.PAST_LAST_ROW ? origin + 1 : origin);
        }
    }

    private boolean accepts(int step, long partial) {
        try {
            return conditions[step].test(row.wrap(address, time, Kind.RESULT), earlier.wrap(partial, step));
        } finally {
            row.release();
            earlier.release();
            countZeroDivisions.run();
        }
    }
}
