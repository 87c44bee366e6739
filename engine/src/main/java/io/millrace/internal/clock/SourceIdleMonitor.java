package io.millrace.internal.clock;

import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.entry.TimeEntry;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.sequencer.LaneIdleTracker;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.time.Nanos;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the quiet time of one source's live lanes, tick by tick. It journals which lanes are left out, and the quiet time once all are
 * idle, and warns of lanes that stall windows. The sequencer's lock guards it.
 */
final class SourceIdleMonitor {
    private final SourceRecord source;
    private final TimeRules rules;
    private final Sequencer sequencer;
    private final long stallNanos;
    private final Consumer<String> warnings;
    private final LaneIdleTracker withoutLane;
    private final TimeEntry notice = new TimeEntry();
    private boolean warnedOfAll;

    SourceIdleMonitor(
            Plan plan,
            Node node,
            TimeRules rules,
            Sequencer sequencer,
            TickSettings ticking,
            Consumer<String> warnings,
            long nowNanos) {
        this.source = sequencer.catalog().source(node.name());
        this.rules = rules;
        this.sequencer = sequencer;
        this.stallNanos = !rules.isIngest() && holdsWindowsBack(plan, node) ? ticking.stallNanos() : 0;
        this.warnings = warnings;
        this.withoutLane = new LaneIdleTracker(nowNanos);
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
        boolean hasGrown = false;
        for (int i = 0; i < source.lanes().size(); i++) {
            LaneRecord lane = source.lanes().get(i);
            if (!lane.isBounded() && !lane.isEnded()) {
                hasGrown |= tick(lane, nowNanos, mostNanos);
            }
        }
        LaneRecord latest = hasGrown ? leastQuiet() : null;
        if (latest == null) {
            return;
        }
        LaneIdleTracker idleTracker = idleTrackerOf(latest);
        if (rules.isIdleAfter(idleTracker.quietNanos())) {
            sequencer.appendUnlessFailed(notice.quiet(source.index(), latest.index(), idleTracker.quietNanos()));
        } else if (!rules.hasIdle() && idleTracker.mayBeLeftOut() && !warnedOfAll && isNewStall(idleTracker)) {
            // Lanes that may be left out stall nothing, until all are quiet.
            warnedOfAll = true;
            warnOfStall(latest);
        }
    }

    /** Returns whether the lane's quiet time has grown. */
    private boolean tick(LaneRecord lane, long nowNanos, long mostNanos) {
        LaneIdleTracker idleTracker = idleTrackerOf(lane);
        long beforeNanos = idleTracker.quietNanos();
        if (lane.isLeftOut() && idleTracker.isBusy()) {
            // A watermark that raises nothing.
            sequencer.appendUnlessFailed(notice.watermark(source.index(), lane.index(), Nanos.BEGINNING));
        }
        if (!idleTracker.gather(nowNanos, mostNanos) || idleTracker.quietNanos() == beforeNanos) {
            return false;
        }
        if ((rules.isIdleAfter(idleTracker.quietNanos()) || idleTracker.isDueToBeLeftOut())
                && source.lanes().size() > 1
                && !lane.isLeftOut()) {
            sequencer.appendUnlessFailed(notice.leaveOut(source.index(), lane.index()));
        }
        if (!rules.hasIdle() && !idleTracker.mayBeLeftOut() && isNewStall(idleTracker)) {
            warnOfStall(lane);
        }
        return true;
    }

    /** Of the lanes that have not ended, the one that has been quiet for the shortest time; null unless all are quiet. */
    private @Nullable LaneRecord leastQuiet() {
        LaneRecord least = null;
        for (int i = 0; i < source.lanes().size(); i++) {
            LaneRecord lane = source.lanes().get(i);
            if (lane.isEnded()) {
                continue;
            }
            if (lane.isBounded() || idleTrackerOf(lane).isWaiting()) {
                return null;
            }
            if (least == null
                    || idleTrackerOf(lane).quietNanos() < idleTrackerOf(least).quietNanos()) {
                least = lane;
            }
        }
        return least;
    }

    private LaneIdleTracker idleTrackerOf(LaneRecord lane) {
        return sequencer.idleTrackers().of(source.index(), lane.index());
    }

    private void warnOfStall(LaneRecord lane) {
        warnings.accept("The lane '" + lane.name() + "' of the source '" + source.name() + "' has been quiet for "
                + Nanos.formatSpan(stallNanos) + ", so its watermark has stalled and no window that waits for it"
                + " can close. To close windows while it is quiet, set idle (--idle).");
    }

    private boolean isNewStall(LaneIdleTracker idleTracker) {
        return stallNanos > 0 && idleTracker.quietNanos() >= stallNanos && idleTracker.takeWarning();
    }
}
