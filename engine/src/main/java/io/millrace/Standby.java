package io.millrace;

import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.internal.runtime.StandbyRun;
import java.time.Duration;
import java.util.Optional;

/**
 * An engine in waiting. It follows the journal of the run that has its directory, with the same state and no sink open, and takes over
 * when that run's lock falls free.
 *
 * <pre>{@code
 * try (Standby standby = Engine.builder(pipeline).directory(dir).standBy();
 *         Engine engine = standby.takeOver()) {
 *     feed(engine);    // Only now, and from the lanes' positions, as after any restart.
 * }
 * }</pre>
 *
 * <p>Sinks see what they would see after a restart: they open at the newest checkpoint, and are given the results since then. A
 * standby that cannot be sure of its state warns, and recovers as {@link EngineBuilder#start} does.
 *
 * <p>Any thread may call {@link #status} and {@link #failure}. One thread at a time calls the rest.
 */
public final class Standby implements AutoCloseable {
    private final StandbyRun run;
    private final int batchRows;

    /**
     * How ready a standby is.
     *
     * @param whyCold why a takeover now would have to restore a checkpoint, if it would
     * @param entriesBehind how many of the journal's entries it has yet to run; 0 while it has no state
     * @param timeBehind the journal's time from the last entry that it has run to the newest
     */
    public record Status(Optional<Message> whyCold, long entriesBehind, Duration timeBehind) {
        /** Whether it would take over with the state that it has. */
        public boolean isWarm() {
            return whyCold.isEmpty();
        }
    }

    Standby(StandbyRun run, int batchRows) {
        this.run = run;
        this.batchRows = batchRows;
        run.start();
    }

    /**
     * Waits until the directory's lock falls free, and holds it. {@link #takeOver} does so by itself: call this first to keep the wait,
     * which an interrupt may end, apart from the writing that follows.
     *
     * @throws MillraceException if the standby {@linkplain #failure fails}, or the thread is interrupted
     */
    public void awaitLock() {
        run.awaitLock();
    }

    /**
     * Waits for the lock, runs the rest of the journal, and opens the sinks. If no run has the directory, there is no wait.
     *
     * @return the running engine, which the caller must close. It is {@linkplain Engine#isFinished finished} if the last run was.
     * @throws IllegalStateException if it has taken over or been closed
     * @throws MillraceException as {@link #awaitLock} and {@link EngineBuilder#start} do
     */
    public Engine takeOver() {
        return new Engine(run.takeOver(), batchRows);
    }

    /** How ready it is now. */
    public Status status() {
        StandbyRun.Lag lag = run.lag();
        return new Status(run.whyCold(), lag.entries(), Duration.ofNanos(lag.nanos()));
    }

    /** What has ended it, if anything has: an operator's error, a full budget, or a directory that now holds another job. */
    public Optional<MillraceException> failure() {
        return run.failure();
    }

    /** Stops following, and frees its memory and any lock. An engine that it has given goes on. */
    @Override
    public void close() {
        run.close();
    }
}
