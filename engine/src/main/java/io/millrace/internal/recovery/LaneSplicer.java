package io.millrace.internal.recovery;

import io.millrace.internal.entry.ControlEntry;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import io.millrace.internal.sequencer.Sequencer;
import java.util.List;

/**
 * Carries the lanes of one source from each journal to the next. Each journal's lanes get new numbers, after those before. A source
 * ends with its last lane, so that lane is kept open until a later journal has opened one.
 */
final class LaneSplicer {
    private final Sequencer sequencer;
    private final SourceRecord source;

    /** The number here of the current journal's lane 0. */
    private int firstLane;

    /** Whether the source has ended, going by the journals so far. */
    private boolean isEndHeld;

    LaneSplicer(Sequencer sequencer, SourceRecord source) {
        this.sequencer = sequencer;
        this.source = source;
    }

    int source() {
        return source.index();
    }

    /** The number here of a lane of the current journal. */
    int lane(int journaled) {
        return firstLane + journaled;
    }

    /** Turns to another journal, which has some lanes already if it is pruned or begins at a savepoint. */
    void beginJournal(List<LaneRecord> lanes, long clockNanos) {
        firstLane = source.lanes().size();
        lanes.forEach(lane -> open(lane, clockNanos));
        for (LaneRecord lane : lanes) {
            if (lane.isEnded()) {
                end(lane.index(), clockNanos);
            } else if (lane.isLeftOut()) {
                sequencer.replay(new ControlEntry().leaveOut(source.index(), lane(lane.index())), clockNanos);
            }
        }
    }

    void open(LaneRecord lane, long clockNanos) {
        sequencer.replay(
                ControlEntry.openLane(source.index(), lane(lane.index()), lane.name(), lane.isBounded()), clockNanos);
        isEndHeld = false;
        if (lane.index() == 0) {
            endBelow(firstLane, clockNanos);
        }
    }

    void end(int journaled, long clockNanos) {
        int ending = lane(journaled);
        isEndHeld = source.lanes().stream().allMatch(lane -> lane.isEnded() || lane.index() == ending);
        if (!isEndHeld) {
            sequencer.replay(ControlEntry.endLane(source.index(), ending), clockNanos);
        }
    }

    /** Ends the source if a journal has, once it is known that no later one goes on with it. */
    void releaseEnd(long clockNanos) {
        if (isEndHeld) {
            isEndHeld = false;
            endBelow(source.lanes().size(), clockNanos);
        }
    }

    boolean isEndHeld() {
        return isEndHeld;
    }

    /** Puts one new lane with this watermark in the place of all others. */
    void moveOnTo(long watermark, long clockNanos) {
        int lane = source.lanes().size();
        sequencer.replay(ControlEntry.openLane(source.index(), lane, "warm-up", /* bounded= */ true), clockNanos);
        sequencer.replay(new ControlEntry().watermark(source.index(), lane, watermark), clockNanos);
        endBelow(lane, clockNanos);
    }

    private void endBelow(int lanes, long clockNanos) {
        for (LaneRecord lane : source.lanes().subList(0, lanes).toArray(LaneRecord[]::new)) {
            if (!lane.isEnded()) {
                sequencer.replay(ControlEntry.endLane(source.index(), lane.index()), clockNanos);
            }
        }
    }
}
