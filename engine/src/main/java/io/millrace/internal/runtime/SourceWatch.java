package io.millrace.internal.runtime;

import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.entry.TimeNotice;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.util.function.Consumer;

/**
 * Gathers the quiet time of one source's live lanes, tick by tick. It journals that of the idle ones and which are left out, and warns of those
 * that stall windows. The sequencer's lock guards it.
 */
final class SourceWatch {
    private final SourceRecord source;
    private final TimeRules rules;
    private final Sequencer sequencer;
    private final long stallNanos;
    private final Consumer<String> warnings;
    private final Silence withoutLane;
    private final TimeNotice notice = new TimeNotice();
    private boolean warnedOfAll;

    SourceWatch(Run run, Node node, TimeRules rules, long nowNanos) {
        this.source = run.catalog().source(node.name());
        this.rules = rules;
        this.sequencer = run.sequencer();
        this.stallNanos = !rules.isIngest() && holdsWindowsBack(run.plan(), node)
                ? run.settings().ticking().stallNanos()
                : 0;
        this.warnings = run.settings().warnings();
        this.withoutLane = new Silence(nowNanos);
    }

    private static boolean holdsWindowsBack(Plan plan, Node node) {
        return plan.edgesFrom(node, Plan.Output.ROWS).stream()
                .map(Plan.Edge::to)
                .anyMatch(next -> next.operation() instanceof Operation.Keyed keyed
                        ? keyed.waitsForWatermark() || (keyed.handsOnStalls() && holdsWindowsBack(plan, next))
                        : holdsWindowsBack(plan, next));
    }

    boolean isNeeded() {
        return rules.hasIdle() || stallNanos > 0;
    }

    /** Adds to each lane's quiet time at most {@code mostNanos}. It journals only a quiet time that has grown. */
    void tick(long nowNanos, long mostNanos) {
        if (source.lanes().isEmpty() && withoutLane.gather(nowNanos, mostNanos) && isNewStall(withoutLane)) {
            warnings.accept("The source '" + source.name() + "' has had no lane for " + Nanos.formatSpan(stallNanos)
                    + ", so its watermark has stalled and no window that waits for it can close. Open a lane, and end it"
                    + " if it will have no rows"
                    + (rules.hasIdle() ? "." : " or let it be quiet with idle (--idle)."));
        }
        LaneRecord firstOpen = null;
        boolean allStalled = !rules.hasIdle() && stallNanos > 0;
        for (int i = 0; i < source.lanes().size(); i++) {
            LaneRecord lane = source.lanes().get(i);
            if (lane.isEnded()) {
                continue;
            }
            Silence silence = sequencer.silences().of(source.index(), i);
            if (!lane.isBounded()) {
                tick(lane, silence, nowNanos, mostNanos);
            }
            firstOpen = firstOpen == null ? lane : firstOpen;
            allStalled &= silence.mayBeLeftOut() && silence.quietNanos() >= stallNanos;
        }
        // Lanes that are left out stall nothing, until no other is active.
        if (firstOpen != null && allStalled && !warnedOfAll) {
            warnedOfAll = true;
            warnOfStall(firstOpen);
        }
    }

    private void tick(LaneRecord lane, Silence silence, long nowNanos, long mostNanos) {
        long beforeNanos = silence.quietNanos();
        if (!silence.gather(nowNanos, mostNanos) || silence.quietNanos() == beforeNanos) {
            return;
        }
        boolean isIdle = rules.isIdleAfter(silence.quietNanos());
        if ((isIdle || silence.isDueToBeLeftOut()) && source.lanes().size() > 1 && silence.takeLeavingOut()) {
            sequencer.appendUnlessFailed(notice.leaveOut(source.index(), lane.index()));
        }
        if (isIdle) {
            sequencer.appendUnlessFailed(notice.quiet(source.index(), lane.index(), silence.quietNanos()));
        } else if (!rules.hasIdle() && !silence.mayBeLeftOut() && isNewStall(silence)) {
            warnOfStall(lane);
        }
    }

    private void warnOfStall(LaneRecord lane) {
        warnings.accept("The lane '" + lane.name() + "' of the source '" + source.name() + "' has been quiet for "
                + Nanos.formatSpan(stallNanos) + ", so its watermark has stalled and no window that waits for it"
                + " can close. To close windows while it is quiet, set idle (--idle).");
    }

    private boolean isNewStall(Silence silence) {
        return stallNanos > 0 && silence.quietNanos() >= stallNanos && silence.takeWarning();
    }
}
