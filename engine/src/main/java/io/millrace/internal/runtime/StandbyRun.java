package io.millrace.internal.runtime;

import static java.util.Objects.requireNonNull;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.Uninterruptibly;
import io.millrace.internal.entry.EntryCursor;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.read.FileListing;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.recovery.CheckpointWatch;
import io.millrace.internal.recovery.WarmState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run warm beside the active one, on a thread of its own, and makes it the active one once it has the directory's lock.
 * Whenever that run's state is lost it begins another, from the next checkpoint. One thread at a time calls it, unless a method says
 * otherwise.
 */
public final class StandbyRun implements AutoCloseable {
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LOCK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long MOST_BACKLOG_BYTES = 1L << 30;

    /** The backlog takes at most one part in this many of the memory budget, beside that budget. */
    private static final int BACKLOG_PARTS = 4;

    private final Plan plan;
    private final RunSettings settings;
    private final RunDirectory directory;
    private final CheckpointWatch checkpoints;
    private final Thread thread = new Thread(this::followUntilStopped, "millrace-standby");
    private @Nullable EngineRun run;
    private @Nullable DirectoryLock lock;
    private boolean isOver;
    private boolean hasLoaded;

    /** The newest checkpoint, unless it does not suit the job or has been loaded before. */
    private @Nullable Manifest untried;

    private volatile @Nullable WarmState state;
    private volatile String whyCold = "It has yet to load a checkpoint.";
    private volatile @Nullable MillraceException failure;
    private volatile boolean isStopped;

    /** How far the state is behind the journal's end. */
    public record Lag(long entries, long nanos) {}

    public StandbyRun(Plan plan, RunSettings settings, Path directory) {
        plan.parameters().requireNonePinned();
        settings.durability().checkFor(directory);
        this.plan = plan.copy();
        this.settings = settings;
        this.directory = new RunDirectory(directory);
        checkpoints =
                new CheckpointWatch(this.plan, this.directory, settings.state().onRocksDb());
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    private void followUntilStopped() {
        try {
            JournalRehearsal.runOnce();
            while (!isStopped) {
                try {
                    lookAndFollow();
                } catch (WarmState.Lost e) {
                    lose(e, "It begins again from a later checkpoint.");
                }
            }
        } catch (Throwable e) {
            failure = explain(e);
        }
    }

    private void lookAndFollow() throws WarmState.Lost {
        if (checkpoints.hasNews()) {
            look();
        }
        Manifest checkpoint = untried;
        if (checkpoint != null && state == null) {
            untried = null;
            load(checkpoint);
        }
        WarmState warm = state;
        if (warm == null) {
            LockSupport.parkNanos(LOOK_NANOS);
            return;
        }
        for (long since = System.nanoTime(); !isStopped && System.nanoTime() - since < LOOK_NANOS; ) {
            warm.follow();
        }
    }

    /** Returns the newest checkpoint, if it suits the job, and tells the state of it. */
    private @Nullable Manifest look() throws WarmState.Lost {
        Manifest newest = checkpoints.look().orElse(null);
        untried = newest;
        WarmState warm = state;
        if (newest == null) {
            discard(checkpoints.whyNone());
        } else if (warm != null) {
            warm.checkpointed(newest);
        }
        return newest;
    }

    private void load(Manifest checkpoint) throws WarmState.Lost {
        whyCold = "It is loading a checkpoint.";
        hasLoaded = true;
        run = EngineRun.standingBy(plan, settings);
        try {
            state = WarmState.load(
                    run, directory, checkpoint, Math.min(MOST_BACKLOG_BYTES, settings.memoryBytes() / BACKLOG_PARTS));
        } catch (WarmState.Lost e) {
            if (Files.exists(directory.manifest(checkpoint.id()))) {
                throw e;
            }
            discard("The checkpoint that it was loading has been replaced.");
        }
    }

    private void lose(WarmState.Lost lost, String next) {
        String why = String.valueOf(lost.getMessage());
        why += why.endsWith(".") ? "" : ".";
        discard(why);
        settings.dispatch()
                .warnings()
                .accept(Diagnostic.ofRun(
                        Diagnostic.Kind.STANDBY_COLD, "The standby has given up its state. {} {}", why, next));
    }

    private void discard(String why) {
        whyCold = why;
        EngineRun last = takeRun();
        if (last != null) {
            last.discard();
        }
    }

    /** Stops reading the journal, and leaves the run to the caller. */
    private @Nullable EngineRun takeRun() {
        WarmState warm = state;
        EngineRun last = run;
        state = null;
        run = null;
        if (warm != null) {
            warm.close();
        }
        return last;
    }

    /** Words a failure as a start would, and frees the run that it has ended. */
    private MillraceException explain(Throwable thrown) {
        FailureLatch latch = run != null
                ? run.failure()
                : new FailureLatch(settings.memoryBytes(), settings.state().onRocksDb());
        latch.record(thrown, 0);
        MillraceException explained = latch.peek().orElseThrow();
        discard("It has failed.");
        return explained;
    }

    /** What has stopped it from following, if anything has. Any thread may ask. */
    public Optional<MillraceException> failure() {
        return Optional.ofNullable(failure);
    }

    /** Why a takeover now would recover from the directory, if it would. Any thread may ask. */
    public Optional<Message> whyCold() {
        WarmState warm = state;
        if (warm == null) {
            return Optional.of(Message.text(whyCold));
        }
        return warm.hasAllResults()
                ? Optional.empty()
                : Optional.of(Message.of(
                        "The results since the active run's last checkpoint are more than it can keep. Checkpoint more often, or raise {}.",
                        Setting.MEMORY));
    }

    /** Zero while it has no state. Any thread may ask. */
    public Lag lag() {
        WarmState warm = state;
        JournalFile end = warm == null ? null : newestFile();
        if (warm == null || end == null || end.lastSequence() <= warm.sequence()) {
            return new Lag(0, 0);
        }
        long nanos = warm.sequence() == 0
                ? end.lastClockNanos() - end.firstClockNanos()
                : end.lastClockNanos() - warm.clockNanos();
        return new Lag(Math.max(0, end.lastSequence() - warm.sequence()), Math.max(0, nanos));
    }

    private @Nullable JournalFile newestFile() {
        try {
            FileListing listing = FileListing.of(directory.journal());
            return JournalSurvey.ends(listing, listing.newest()).newest().orElse(null);
        } catch (JournalException toldByTheFollower) {
            return null;
        }
    }

    /** Returns once it holds the directory's lock. */
    public DirectoryLock awaitLock() {
        if (isOver) {
            throw new IllegalStateException("The standby has taken over or been closed.");
        }
        while (true) {
            MillraceException failed = failure;
            if (failed != null) {
                throw failed;
            }
            if (lock == null) {
                lock = EntryCursor.translated(() -> DirectoryLock.tryAcquire(directory.path()))
                        .orElse(null);
            }
            if (lock != null) {
                return lock;
            }
            LockSupport.parkNanos(LOCK_NANOS);
            if (Thread.currentThread().isInterrupted()) {
                throw new MillraceException(
                        "The thread was interrupted while it stood by for " + directory.path() + ".");
            }
        }
    }

    /** Waits for the lock, and returns the run, which takes input and has the lock from then on. */
    public EngineRun takeOver() {
        DirectoryLock held = awaitLock();
        stopFollowing();
        WarmState.Takeover takeover = prepareTakeover(held);
        lock = null;
        whyCold = "It has taken over.";
        EngineRun warm = takeRun();
        return takeover == null
                ? EngineRun.start(plan, settings, directory, held)
                : requireNonNull(warm).takeOver(directory, held, takeover);
    }

    /** Null if the run is to recover cold. */
    private WarmState.@Nullable Takeover prepareTakeover(DirectoryLock held) {
        MillraceException failed = failure;
        if (failed == null) {
            try {
                if (hasLoaded && !JournalCursor.exists(directory.journal())) {
                    // The lock is then another file than the active run's, which may still be writing the outputs.
                    throw new MillraceException("The journal in " + directory.path()
                            + " has been moved or removed, so the standby does not take over. Start it again.");
                }
                Manifest newest = look();
                WarmState warm = state;
                return newest == null || warm == null
                        ? null
                        : warm.prepareTakeover(held, settings.durability(), newest);
            } catch (WarmState.Lost e) {
                lose(e, "It recovers from the directory.");
                return null;
            } catch (Throwable e) {
                failed = explain(e);
            }
        }
        close();
        throw failed;
    }

    private void stopFollowing() {
        isOver = true;
        isStopped = true;
        LockSupport.unpark(thread);
        Uninterruptibly.await(thread::join);
    }

    /** Frees what it has not handed to a run that took over. */
    @Override
    public void close() {
        stopFollowing();
        try (DirectoryLock held = lock) {
            lock = null;
            discard("It has been closed.");
        }
    }
}
