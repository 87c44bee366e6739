package io.millrace.internal.runtime;

import io.millrace.internal.entry.Catalog;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.EntryType;
import io.millrace.internal.entry.SourceRecord;
import java.util.ArrayList;
import java.util.List;

/** The {@link Silence} of every lane, by the journal's numbers. The sequencer's lock guards it. */
final class Silences {
    private final QuietClock clock;
    private final List<List<Silence>> bySource = new ArrayList<>();

    Silences(QuietClock clock) {
        this.clock = clock;
    }

    QuietClock clock() {
        return clock;
    }

    /**
     * Comes after recovery and before any new entry, and returns the time from which lanes grow quiet. They start at no
     * quiet time, whatever they had in an earlier run.
     */
    long begin(Catalog catalog, long readingNanos) {
        long nowNanos = clock.at(readingNanos);
        for (SourceRecord source : catalog.sources()) {
            List<Silence> lanes = new ArrayList<>();
            source.lanes().forEach(lane -> lanes.add(new Silence(nowNanos)));
            bySource.add(lanes);
        }
        return nowNanos;
    }

    /** Takes note of an entry that has just been journaled, at a reading of the engine's clock. */
    void note(Entry entry, long readingNanos) {
        EntryType type = entry.type();
        if (endsQuiet(entry)) {
            of(entry.source(), entry.lane()).reset(clock.at(readingNanos));
        } else if (type == EntryType.OPEN_LANE) {
            bySource.get(entry.source()).add(new Silence(clock.at(readingNanos)));
        }
    }

    /** Unreadable input tells nothing of a lane's time, so a sender of nothing else must not hold the others back. */
    private boolean endsQuiet(Entry entry) {
        return entry.rowCount() > 0
                || entry.type() == EntryType.WATERMARK
                || entry.type() == EntryType.RESET_LANE
                || (entry.hasRejects() && !of(entry.source(), entry.lane()).mayBeLeftOut());
    }

    Silence of(int source, int lane) {
        return bySource.get(source).get(lane);
    }
}
