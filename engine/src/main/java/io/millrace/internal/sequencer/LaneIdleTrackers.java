package io.millrace.internal.sequencer;

import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryType;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.entry.SourceRecord;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The {@link LaneIdleTracker} of every lane, by the journal's numbers. It changes under the sequencer's lock, and any thread may look a tracker up. */
public final class LaneIdleTrackers {
    private final IdleClock clock;
    private final List<List<LaneIdleTracker>> bySource = new CopyOnWriteArrayList<>();

    LaneIdleTrackers(IdleClock clock) {
        this.clock = clock;
    }

    public IdleClock clock() {
        return clock;
    }

    /**
     * Comes after recovery and before any new entry, and returns the time from which lanes grow quiet. They start at no
     * quiet time, whatever they had in an earlier run.
     */
    public long begin(JournalCatalog catalog, long readingNanos) {
        long nowNanos = clock.at(readingNanos);
        for (SourceRecord source : catalog.sources()) {
            List<LaneIdleTracker> lanes = new CopyOnWriteArrayList<>();
            source.lanes().forEach(lane -> lanes.add(new LaneIdleTracker(nowNanos)));
            bySource.add(lanes);
        }
        return nowNanos;
    }

    /** Takes note of an entry that has just been journaled, at a reading of the engine's clock. */
    void note(Entry entry, long readingNanos, long entryClockNanos) {
        if (entry.type() == EntryType.OPEN_LANE) {
            bySource.get(entry.source()).add(new LaneIdleTracker(clock.at(readingNanos)));
        } else if (entry.type().hasLane() && of(entry.source(), entry.lane()).isEndedBy(entry, entryClockNanos)) {
            of(entry.source(), entry.lane()).reset(clock.at(readingNanos), entry.wakesLane());
        }
    }

    /** Of a source's lanes that have not ended, the one that has been quiet for the shortest time; null unless all are quiet. */
    public @Nullable LaneRecord leastQuiet(SourceRecord source) {
        LaneRecord least = null;
        for (int i = 0; i < source.lanes().size(); i++) {
            LaneRecord lane = source.lanes().get(i);
            if (lane.isEnded()) {
                continue;
            }
            if (lane.isBounded() || of(source, lane).isWaiting()) {
                return null;
            }
            if (least == null
                    || of(source, lane).quietNanos() < of(source, least).quietNanos()) {
                least = lane;
            }
        }
        return least;
    }

    public LaneIdleTracker of(SourceRecord source, LaneRecord lane) {
        return of(source.index(), lane.index());
    }

    private LaneIdleTracker of(int source, int lane) {
        return bySource.get(source).get(lane);
    }
}
