package io.millrace.internal.sequencer;

import io.millrace.internal.checkpoint.Barrier;
import io.millrace.internal.dispatch.Dispatcher;
import io.millrace.internal.dispatch.FailureLatch;
import io.millrace.internal.dispatch.Uninterruptibly;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.stage.Signal;
import io.millrace.internal.stage.StateQuery;
import java.util.function.Consumer;

/**
 * Sends the stages the signals that are not input. Each takes its place after the last entry, under the sequencer's lock,
 * and none is journaled. Any thread but the engine's own may call it.
 */
public final class SignalSender {
    private final Sequencer sequencer;
    private final RingPublisher publisher;

    public SignalSender(Sequencer sequencer) {
        this.sequencer = sequencer;
        this.publisher = sequencer.publisher();
    }

    /** Waits until the sinks have flushed the results of all that has been published. */
    public void drain() {
        sendAndAwaitTimed(Signal.FLUSH, event -> {});
    }

    /** Waits until the stages have answered a query, which they see after all that has been published. */
    public void ask(StateQuery query) {
        sendAndAwaitTimed(Signal.QUERY, event -> event.carry(query));
    }

    /** Tells the sinks that they have had the results of the journal that the run found, and waits for them. */
    public void recovered() {
        sendAndAwait(Signal.RECOVERED, event -> {});
    }

    /** Has the entries to come begin a file whose head marks them as provisional, and tells the sinks. */
    public void beginProvisionalEnd(JournalWriter journal) {
        sendAndAwait(Signal.PROVISIONAL, event -> {
            sequencer.catalog().setProvisional(true);
            journal.endFile();
        });
    }

    /** Tells the sinks of a replay that the entries to come are those of a provisional end. */
    public void replayProvisionalEnd() {
        sendAndAwait(Signal.PROVISIONAL, event -> {});
    }

    /** Sends a barrier after the last entry, and waits until every stage has saved its part. */
    public void pass(Barrier barrier) {
        pass(barrier, Signal.BEFORE_BARRIER, () -> {});
        pass(barrier, Signal.BARRIER, () -> {
            barrier.place(sequencer.sequence(), sequencer.clockNanos(), sequencer.catalog());
            sequencer.defineIdsAgain();
        });
    }

    private void pass(Barrier barrier, Signal signal, Runnable beforeSending) {
        long position = sequencer.locked(() -> {
            RingEvent event = publisher.claimUnlessFailed();
            if (event == null) {
                throw new FailureLatch.Abandoned();
            }
            beforeSending.run();
            event.carry(barrier);
            return send(event, signal);
        });
        Dispatcher dispatch = publisher.dispatch();
        Uninterruptibly.await(() -> dispatch.sleepUntilPassed(position));
        publisher.failure().abandonIfSet();
        barrier.awaitStages(() -> {
            if (dispatch.capacity() == 0) {
                sequencer.runLocked(dispatch::resumeSlices);
            } else {
                dispatch.resumeSlices();
            }
            publisher.failure().abandonIfSet();
        });
    }

    /** Says that no entry will come for a while. */
    public void caughtUp() {
        sequencer.runLocked(publisher.dispatch()::caughtUp);
    }

    /** Has the threads end once they have run what there is. */
    public void stop() {
        sequencer.locked(() -> {
            RingEvent event = publisher.claimUnlessFailed();
            return event == null ? 0 : send(event, Signal.STOP);
        });
    }

    /** Stops the idle clock for the wait, since the caller may be the thread that feeds a lane. */
    private void sendAndAwaitTimed(Signal signal, Consumer<RingEvent> load) {
        IdleClock idleClock = sequencer.idleTrackers().clock();
        idleClock.enter();
        try {
            sendAndAwait(signal, load);
        } finally {
            idleClock.leave();
        }
    }

    private void sendAndAwait(Signal signal, Consumer<RingEvent> load) {
        publisher.awaitPassed(sequencer.locked(() -> {
            sequencer.checkOpen();
            RingEvent event = publisher.claim();
            load.accept(event);
            return send(event, signal);
        }));
    }

    private long send(RingEvent event, Signal signal) {
        event.stamp(signal, sequencer.sequence(), sequencer.clockNanos());
        event.carry(sequencer.parameters().values());
        long position = publisher.take();
        publisher.release(position);
        return position;
    }
}
