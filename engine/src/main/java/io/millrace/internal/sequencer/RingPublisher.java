package io.millrace.internal.sequencer;

import io.millrace.error.MillraceException;
import io.millrace.internal.dispatch.Dispatcher;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.Uninterruptibly;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.stage.RingEvent;
import org.jspecify.annotations.Nullable;

/**
 * Publishes events to the stages. It waits for room in the ring, and with sync it holds each event back until it is on the disk. Its caller holds
 * the sequencer's lock, unless a method says otherwise.
 */
public final class RingPublisher {
    private final Dispatcher dispatch;
    private final FailureLatch failure;
    private final Uninterruptibly.Wait room;
    private final BackpressureTimer backpressure = new BackpressureTimer();
    private @Nullable GroupCommit groupCommit;

    public RingPublisher(Dispatcher dispatch, FailureLatch failure) {
        this.dispatch = dispatch;
        this.failure = failure;
        this.room = dispatch::awaitRoom;
    }

    public Dispatcher dispatch() {
        return dispatch;
    }

    FailureLatch failure() {
        return failure;
    }

    /** Any thread may read it. */
    public BackpressureTimer backpressure() {
        return backpressure;
    }

    /** From now on no stage sees an event before this journal has been forced. */
    void forceFirst(JournalWriter journal) {
        groupCommit = new GroupCommit(journal, dispatch);
    }

    /** Whether {@link #release} waits for the disk and needs no lock, so that writers can share one wait. */
    boolean releasesInGroups() {
        return groupCommit != null && dispatch.capacity() > 0;
    }

    boolean hasRoom() {
        return dispatch.tryClaim() != null;
    }

    /** The event to fill next. It throws if the engine fails, or if the thread is interrupted while it waits. */
    RingEvent claim() {
        failure.check();
        RingEvent event = dispatch.tryClaim();
        if (event != null) {
            return event;
        }
        backpressure.begin();
        try {
            return claimForReplay();
        } finally {
            backpressure.end();
        }
    }

    /** Like {@link #claim}, but no writer is held back by the wait. */
    RingEvent claimForReplay() {
        failure.check();
        RingEvent event;
        while ((event = dispatch.tryClaim()) == null) {
            await(room);
        }
        return event;
    }

    /** For the engine's own use: it waits through an interrupt, and reports no failure. */
    @Nullable
    RingEvent claimUnlessFailed() {
        RingEvent event = dispatch.tryClaim();
        if (event == null) {
            backpressure.begin();
            Uninterruptibly.await(room);
            event = dispatch.tryClaim();
            backpressure.end();
        }
        return failure.isSet() ? null : event;
    }

    /** Takes the event that was claimed, and returns its position. */
    long take() {
        long position = dispatch.take();
        if (groupCommit != null) {
            groupCommit.stage(position);
        }
        return position;
    }

    /** Lets the stages see the events up to a position. */
    void release(long position) {
        if (groupCommit == null) {
            dispatch.release(position);
            return;
        }
        try {
            groupCommit.commit(position);
        } catch (Throwable e) {
            failure.record(e, 0);
        }
    }

    /** Waits, without the lock, until the sinks have had all results of a position. It throws as {@link #claim} does. */
    void awaitPassed(long position) {
        await(() -> dispatch.awaitPassed(position));
    }

    private void await(Uninterruptibly.Wait wait) {
        try {
            wait.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            failure.check();
            throw new MillraceException("The thread was interrupted while it waited for the engine.");
        }
        failure.check();
    }
}
