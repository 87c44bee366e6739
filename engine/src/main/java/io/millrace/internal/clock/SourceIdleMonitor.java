package io.millrace.internal.clock;

import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.sequencer.LaneIdleTracker;
import io.millrace.internal.sequencer.LaneIdleTrackers;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.time.Nanos;

/**
 * Adds up the quiet time of one source's live lanes, tick by tick. It journals which lanes are left out, and the quiet time once all are idle.
 * The sequencer's lock guards it.
 */
final class SourceIdleMonitor {
    private final SourceRecord source;
    private final TimeRules rules;
    private final Sequencer sequencer;
    private final LaneIdleTrackers trackers;
    private final ControlEntry entry = new ControlEntry();

    SourceIdleMonitor(SourceRecord source, TimeRules rules, Sequencer sequencer) {
        this.source = source;
        this.rules = rules;
        this.sequencer = sequencer;
        this.trackers = sequencer.idleTrackers();
    }

    /** Adds at most {@code mostNanos} to each lane's quiet time. It journals only a quiet time that has grown. */
    void tick(long nowNanos, long mostNanos) {
        boolean hasGrown = false;
        for (int i = 0; i < source.lanes().size(); i++) {
            LaneRecord lane = source.lanes().get(i);
            if (!lane.isBounded() && !lane.isEnded()) {
                hasGrown |= tick(lane, nowNanos, mostNanos);
            }
        }
        LaneRecord latest = hasGrown ? trackers.leastQuiet(source) : null;
        if (latest != null) {
            long quietNanos = trackers.of(source, latest).quietNanos();
            if (rules.isIdleAfter(quietNanos)) {
                sequencer.appendUnlessFailed(entry.quiet(source.index(), latest.index(), quietNanos));
            }
        }
    }

    /** Returns whether the lane's quiet time has grown. */
    private boolean tick(LaneRecord lane, long nowNanos, long mostNanos) {
        LaneIdleTracker tracker = trackers.of(source, lane);
        long beforeNanos = tracker.quietNanos();
        if (lane.isLeftOut() && tracker.isBusy()) {
            // A watermark that raises nothing takes the lane back in.
            sequencer.appendUnlessFailed(entry.watermark(source.index(), lane.index(), Nanos.BEGINNING));
        }
        if (!tracker.gather(nowNanos, mostNanos) || tracker.quietNanos() == beforeNanos) {
            return false;
        }
        if ((rules.isIdleAfter(tracker.quietNanos()) || tracker.isDueToBeLeftOut())
                && source.lanes().size() > 1
                && !lane.isLeftOut()) {
            sequencer.appendUnlessFailed(entry.leaveOut(source.index(), lane.index()));
        }
        return true;
    }
}
