package io.millrace.internal.recovery;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.checkpoint.LiveJournal;
import io.millrace.internal.checkpoint.ProvisionalEnd;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.dispatch.IdleMode;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.read.JournalCursor;
import java.util.Optional;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.jspecify.annotations.Nullable;

/** Moves a replay's cursor: to the end of what the journal has, or on into the present until the journaled run has finished. */
final class ReplayFeed {
    private final Launcher run;
    private final JournalCursor cursor;
    private final Replay.Range range;
    private final JournalCatalog catalog;
    private final IdleMode idleMode;
    private final @Nullable LiveJournal live;
    private boolean isAtTornTail;

    /** The first entry of a provisional end, once that is known. */
    private long provisionalSequence = Long.MAX_VALUE;

    /** @param catalog the journal's own, which the caller keeps up to date with the entries */
    ReplayFeed(
            Launcher run,
            RunDirectory directory,
            JournalCursor cursor,
            JournalCatalog catalog,
            Replay.Range range,
            IdleMode idleMode) {
        this.run = run;
        this.cursor = cursor;
        this.catalog = catalog;
        this.range = range;
        this.idleMode = idleMode;
        live = range.follows() ? new LiveJournal(directory, cursor, range.end() != Replay.End.LEFT_OUT) : null;
        if (live == null) {
            ProvisionalEnd.in(directory).ifPresent(end -> provisionalSequence = end.firstSequence());
        }
    }

    /** Returns false if no entry is to come. */
    boolean next() {
        return live == null ? cursor.next() : !catalog.isFinished() && (live.next() || await(live));
    }

    /** Whether the current entry is the first of a provisional end. */
    boolean beginsProvisionalEnd() {
        if (live != null && live.isInProvisionalEnd()) {
            provisionalSequence = Math.min(provisionalSequence, cursor.sequence());
        }
        return cursor.sequence() == provisionalSequence;
    }

    private boolean await(LiveJournal journal) {
        run.sequencer().publisher().dispatch().caughtUp();
        do {
            if (range.isStopped()) {
                return false;
            }
            run.failure().check();
            ReplayPace.checkInterrupt();
            warnOfTornTail(journal.tornTail());
            if (idleMode == IdleMode.SLEEP) {
                journal.pause();
            } else {
                YieldingIdleStrategy.INSTANCE.idle();
            }
        } while (!journal.next());
        return true;
    }

    private void warnOfTornTail(Optional<Damage> damage) {
        if (damage.isPresent() && !isAtTornTail) {
            String text =
                    "The journal's end is torn: {}. The replay waits for the run's next start, which sets that aside.";
            run.warn(Diagnostic.ofRun(Diagnostic.Kind.DAMAGE, text, damage.get().describe()));
        }
        isAtTornTail = damage.isPresent();
    }
}
