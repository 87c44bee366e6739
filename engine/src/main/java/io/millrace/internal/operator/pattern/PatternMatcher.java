package io.millrace.internal.operator.pattern;

import io.millrace.extension.RowCondition;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowView;
import io.millrace.row.Kind;

/**
 * Advances one key's partial matches by one row. They are in order of preference: by attempt, and within one by the step that took
 * the row at which they parted. Each is replaced by its successors in the order of their steps, which keeps it so.
 */
final class PatternMatcher {
    private final PartialLayout layout;
    private final Transitions transitions;
    private final boolean overlapping;
    private final RowCondition[] conditions;
    private final RowView row;
    private final MatchView earlier;
    private final MatchWriter matches;
    private final PartialList partials;
    /** A partial match of no rows. */
    private final long blank;

    private enum Outcome {
        PASSED_OVER,
        TAKEN,
        MATCHED
    }

    PatternMatcher(OperatorContext context, PatternOperation pattern, PartialList partials) {
        this.partials = partials;
        layout = pattern.partials;
        transitions = new Transitions(pattern.steps);
        overlapping = pattern.rules.overlapping();
        conditions =
                pattern.steps.stream().map(step -> step.condition().forWorker()).toArray(RowCondition[]::new);
        row = new RowView(context.node().input().layout());
        earlier = new MatchView(pattern);
        matches = new MatchWriter(context, pattern);
        blank = context.scratch(layout.bytes);
    }

    /** Emits the matches that a row completes, and makes the new list of partial matches from the old. */
    void offer(long address, long time, long origin) {
        for (int from = 0, until; from < partials.oldSize(); from = until) {
            until = endOfAttempt(from);
            if (offerToAttempt(from, until, address, time) && !overlapping) {
                partials.truncate(0);
                return;
            }
        }
        int before = partials.size();
        layout.begin(blank, origin, time, transitions.atStart());
        if (extend(blank, address, time) == Outcome.MATCHED) {
            partials.truncate(overlapping ? before : 0);
        }
    }

    /** The place in the old list after the last partial match of the attempt that begins here. */
    int endOfAttempt(int from) {
        long origin = layout.origin(partials.old(from));
        int until = from + 1;
        while (until < partials.oldSize() && layout.origin(partials.old(until)) == origin) {
            until++;
        }
        return until;
    }

    /** Returns whether the attempt has ended in a match. */
    private boolean offerToAttempt(int from, int until, long address, long time) {
        int before = partials.size();
        for (int i = from; i < until; i++) {
            long partial = partials.old(i);
            Outcome outcome = extend(partial, address, time);
            if (outcome == Outcome.MATCHED) {
                partials.truncate(before);
                return true;
            }
            long stillAwaited = layout.awaited(partial) & transitions.patientAfter(layout.lastStep(partial));
            if (outcome == Outcome.PASSED_OVER && stillAwaited != 0) {
                layout.await(partial, stillAwaited);
                partials.keep(i);
            }
        }
        return false;
    }

    private Outcome extend(long partial, long address, long time) {
        Outcome outcome = Outcome.PASSED_OVER;
        for (long steps = layout.awaited(partial); steps != 0; steps &= steps - 1) {
            int step = Long.numberOfTrailingZeros(steps);
            if (accepts(step, partial, address, time)) {
                long longer = partials.addCopy(partial);
                long awaited = transitions.after(step, layout.take(longer, step, address, time));
                if (awaited == 0) {
                    matches.emit(longer, time);
                    return Outcome.MATCHED;
                }
                layout.await(longer, awaited);
                outcome = Outcome.TAKEN;
            }
        }
        return outcome;
    }

    private boolean accepts(int step, long partial, long address, long time) {
        try {
            return conditions[step].test(row.wrap(address, time, Kind.RESULT), earlier.wrap(partial));
        } finally {
            row.release();
            earlier.release();
        }
    }
}
