package io.millrace.internal.runtime;

import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.entry.TimeEntry;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the quiet time of one source's live lanes, tick by tick. It journals which lanes are left out, and the quiet time once all are
 * idle, and warns of lanes that stall windows. The sequencer's lock guards it.
 */
final class SourceWatch {
    private final SourceRecord source;
    private final TimeRules rules;
    private final Sequencer sequencer;
    private final long stallNanos;
    private final Consumer<String> warnings;
    private final Silence withoutLane;
    private final TimeEntry notice = new TimeEntry();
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
        Silence silence = silenceOf(latest);
        if (rules.isIdleAfter(silence.quietNanos())) {
            sequencer.appendUnlessFailed(notice.quiet(source.index(), latest.index(), silence.quietNanos()));
        } else if (!rules.hasIdle() && silence.mayBeLeftOut() && !warnedOfAll && isNewStall(silence)) {
            // Lanes that may be left out stall nothing, until all are quiet.
            warnedOfAll = true;
            warnOfStall(latest);
        }
    }

    /** Returns whether the lane's quiet time has grown. */
    private boolean tick(LaneRecord lane, long nowNanos, long mostNanos) {
        Silence silence = silenceOf(lane);
        long beforeNanos = silence.quietNanos();
        if (lane.isLeftOut() && silence.isBusy()) {
            // A watermark that raises nothing.
            sequencer.appendUnlessFailed(notice.watermark(source.index(), lane.index(), Nanos.BEGINNING));
        }
        if (!silence.gather(nowNanos, mostNanos) || silence.quietNanos() == beforeNanos) {
            return false;
        }
        if ((rules.isIdleAfter(silence.quietNanos()) || silence.isDueToBeLeftOut())
                && source.lanes().size() > 1
                && !lane.isLeftOut()) {
            sequencer.appendUnlessFailed(notice.leaveOut(source.index(), lane.index()));
        }
        if (!rules.hasIdle() && !silence.mayBeLeftOut() && isNewStall(silence)) {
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
            if (lane.isBounded() || silenceOf(lane).isWaiting()) {
                return null;
            }
            if (least == null || silenceOf(lane).quietNanos() < silenceOf(least).quietNanos()) {
                least = lane;
            }
        }
        return least;
    }

    private Silence silenceOf(LaneRecord lane) {
        return sequencer.silences().of(source.index(), lane.index());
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
