package io.millrace.internal.dispatch;

import io.millrace.internal.stage.RingEvent;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The way from the sequencer to the stages. Unless a method says otherwise, its caller holds the sequencer's lock. The defaults are for one without threads, which never waits. */
public interface Dispatcher extends AutoCloseable {
    /** The event to fill next, or null if there is no room. Nothing is taken until {@link #take}. */
    @Nullable
    RingEvent tryClaim();

    /** Takes the event that was claimed, and returns its position. The stages do not see it yet. */
    long take();

    /** Lets the stages see the events up to a position. One thread at a time calls it, in order. */
    void release(long position);

    /** Says that no more input is waiting, so that there is time to flush the sinks or prepare for the next entry. */
    void caughtUp();

    /**
     * Has the stages go on with their work for a checkpoint, even if no entry comes. Threads are woken, which needs no lock. Without them
     * it does one slice itself.
     */
    void resumeSlices();

    /**
     * Gives a worker, if there is one, a chore for when it has no work and the journal has grown by some pages. The chore says whether it
     * did anything, and is then run again.
     */
    default void asJournalGrows(BooleanSupplier chore) {}

    /** How many events the ring holds, or 0 if {@link #release} runs the stages itself, and so needs the sequencer's lock. */
    default int capacity() {
        return 0;
    }

    /** How many events have been released and not passed. Any thread may ask. */
    default int filled() {
        return 0;
    }

    /** Whether the calling thread is one of its own. Any thread may ask. */
    default boolean ownsCurrentThread() {
        return false;
    }

    /** Waits until {@link #tryClaim} would succeed, or the engine has failed. */
    default void awaitRoom() throws InterruptedException {}

    /** Waits until the sinks have had all results of a position, or the engine has failed. It needs no lock. */
    default void awaitPassed(long position) throws InterruptedException {}

    /** Like {@link #awaitPassed}, but it soon sleeps, whatever the engine's wait strategy. */
    default void sleepUntilPassed(long position) throws InterruptedException {}

    /** Waits for its threads, which have been sent the signal to stop or have a failure, and frees its memory. */
    @Override
    void close();
}
