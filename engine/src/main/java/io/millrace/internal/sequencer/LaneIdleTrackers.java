package io.millrace.internal.sequencer;

import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryType;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.entry.SourceRecord;
import java.util.ArrayList;
import java.util.List;

/** The {@link LaneIdleTracker} of every lane, by the journal's numbers. The sequencer's lock guards it. */
public final class LaneIdleTrackers {
    private final IdleClock clock;
    private final List<List<LaneIdleTracker>> bySource = new ArrayList<>();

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
            List<LaneIdleTracker> lanes = new ArrayList<>();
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
            of(entry.source(), entry.lane()).reset(clock.at(readingNanos));
        }
    }

    public LaneIdleTracker of(int source, int lane) {
        return bySource.get(source).get(lane);
    }
}
