package io.millrace.internal.recovery;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.LiveJournal;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.ProvisionalEnd;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.dispatch.Stages;
import io.millrace.internal.dispatch.StartPoint;
import io.millrace.internal.entry.Widening;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFollower;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.operator.sink.Backlog;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A standby's copy of the active run's state: a checkpoint, and the journal's entries after it as they come. It only reads the
 * directory until {@link #prepareTakeover}. One thread at a time uses it, unless a method says otherwise.
 */
public final class WarmState implements AutoCloseable {
    /** How many entries are run between two looks at the time. */
    private static final int ENTRIES_AT_ONCE = 16;

    /** A restore takes about this long, and so is the quicker way to a checkpoint that is further ahead. */
    private static final long RESTORE_NANOS = 1_000_000_000;

    private static final long RESTORE_NANOS_PER_BYTE = 2;

    private final Launcher run;
    private final RunDirectory directory;
    private final JournalCursor cursor;
    private final JournalFollower follower;
    private final Manifest loaded;
    private final Stages stages;
    private final Backlog backlog;
    private volatile long sequence;
    private volatile long clockNanos;

    /** Says that the state cannot be had or trusted, though that of a later checkpoint may. */
    public static final class Lost extends Exception {
        private static final long serialVersionUID = 1;

        Lost(String why) {
            super(why);
        }

        Lost(RuntimeException cause) {
            super(cause.getMessage(), cause);
        }
    }

    /** What {@link Recovery} goes on with: stages at the journal's end, whose sinks are to open at the newest checkpoint. */
    public record Takeover(Stages stages, Manifest newest, JournalWriter writer) {}

    private WarmState(Launcher run, RunDirectory directory, JournalCursor cursor, Manifest loaded, long backlogBytes) {
        this.run = run;
        this.directory = directory;
        this.cursor = cursor;
        this.loaded = loaded;
        follower = LiveJournal.follower(directory, cursor);
        sequence = loaded.sequence();
        clockNanos = loaded.clockNanos();
        stages = run.stagesAt(StartPoint.of(loaded));
        backlog = new Backlog(stages.contexts().get(0), stages.sinks(), loaded.sequence(), backlogBytes);
        run.startThreads(stages);
    }

    /** Restores a checkpoint of the run's job, and starts the run's threads with its sinks closed. */
    public static WarmState load(Launcher run, RunDirectory directory, Manifest checkpoint, long backlogBytes)
            throws Lost {
        JournalCursor cursor = null;
        try {
            cursor = Widening.open(directory.journal(), run.plan().sourceSchemas());
            if (!cursor.journalId().equals(checkpoint.journalId())) {
                throw new Lost("The newest checkpoint is of another journal.");
            }
            cursor.seek(checkpoint.sequence() + 1);
            WarmState state = new WarmState(run, directory, cursor, checkpoint, backlogBytes);
            cursor = null;
            return state;
        } catch (JournalException | SnapshotException e) {
            throw new Lost(e);
        } finally {
            if (cursor != null) {
                cursor.close();
            }
        }
    }

    /** Runs some of the entries that have come, or waits a moment if there are none. */
    public void follow() throws Lost {
        int entries = 0;
        while (entries < ENTRIES_AT_ONCE && runNext(false)) {
            entries++;
        }
        if (entries == 0) {
            run.failure().check();
            follower.pause();
        }
    }

    private boolean runNext(boolean hasLock) throws Lost {
        try {
            if (!(hasLock ? follower.nextNow() : follower.next())) {
                return false;
            }
        } catch (JournalException | MillraceException e) {
            throw new Lost(e);
        }
        run.sequencer().replay(cursor);
        sequence = cursor.sequence();
        clockNanos = cursor.clockNanos();
        return true;
    }

    /** Takes note of the active run's newest checkpoint, whose results the sinks have for good. */
    public void checkpointed(Manifest newest) throws Lost {
        if (!newest.journalId().equals(loaded.journalId()) || newest.sequence() < loaded.sequence()) {
            throw new Lost("The directory has been replaced or taken back.");
        }
        if (!newest.encodedJob().equals(loaded.encodedJob())) {
            throw new Lost("The active run has stored its job anew.");
        }
        backlog.releaseUpTo(newest.sequence());
    }

    /** Whether it has kept all results since that checkpoint. Any thread may ask. */
    public boolean hasAllResults() {
        return backlog.isWhole();
    }

    /** The last entry that it has taken from the journal. Any thread may ask. */
    public long sequence() {
        return sequence;
    }

    /** That entry's clock. Any thread may ask. */
    public long clockNanos() {
        return clockNanos;
    }

    /**
     * Runs the rest of the journal and opens it for writing. No sink is touched, so a cold recovery may follow if this throws.
     *
     * @param newest the checkpoint that was last {@linkplain #checkpointed noted}, since the lock was taken
     */
    public Takeover prepareTakeover(DirectoryLock lock, DurabilitySettings durability, Manifest newest) throws Lost {
        ProvisionalEnd.takeBack(directory, lock, durability.disk());
        if (!directory.checkpointIds().stream().findFirst().equals(Optional.of(newest.id()))) {
            throw new Lost("The newest checkpoint is damaged.");
        }
        catchUp(newest);
        run.signals().drain();
        if (!backlog.isWhole()) {
            throw new Lost("The results since the last checkpoint are more than it can keep.");
        }
        if (sequence < newest.sequence() || !backlog.rewindTo(newest.counts())) {
            throw new Lost("It has not given the results that the active run gave, as if their code differs.");
        }
        return new Takeover(stages, newest, openJournal(lock, durability));
    }

    private void catchUp(Manifest newest) throws Lost {
        long stateBytes = newest.files().stream().mapToLong(SnapshotFile::bytes).sum();
        long deadline = System.nanoTime() + RESTORE_NANOS + RESTORE_NANOS_PER_BYTE * stateBytes;
        while (runNext(true)) {
            if (sequence < newest.sequence() && System.nanoTime() - deadline > 0) {
                throw new Lost("It is far behind the newest checkpoint.");
            }
        }
    }

    private JournalWriter openJournal(DirectoryLock lock, DurabilitySettings durability) throws Lost {
        Supplier<byte[]> preamble = () -> run.sequencer().catalog().encode();
        JournalWriter writer;
        try {
            writer = JournalWriter.openAfterReading(
                    lock, directory.journal(), durability.journal(), durability.disk(), preamble);
        } catch (JournalException e) {
            throw new Lost(e);
        }
        if (!writer.journalId().equals(loaded.journalId())
                || writer.lastSequence() != sequence
                || writer.lastClockNanos() != clockNanos) {
            writer.close();
            throw new Lost("The journal does not end with the entry that it has read last.");
        }
        return writer;
    }

    /** Stops reading the journal. The run has all else, and frees it. */
    @Override
    public void close() {
        cursor.close();
    }
}
