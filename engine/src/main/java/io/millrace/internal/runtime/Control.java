package io.millrace.internal.runtime;

import io.millrace.internal.checkpoint.Barrier;
import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.stage.Signal;
import io.millrace.internal.stage.StateQuery;
import java.util.function.Consumer;

/**
 * Sends the stages the signals that are not input. Each takes its place after the last entry, under the sequencer's lock,
 * and none is journaled. Any thread but the engine's own may call it.
 */
public final class Control {
    private final Sequencer sequencer;
    private final Inlet inlet;
    private final JournalCatalog catalog;
    private final Failure failure;

    Control(Sequencer sequencer, Inlet inlet, JournalCatalog catalog, Failure failure) {
        this.sequencer = sequencer;
        this.inlet = inlet;
        this.catalog = catalog;
        this.failure = failure;
    }

    /** Waits until the sinks have flushed the results of all that has been published. */
    public void drain() {
        sendAndAwaitTimed(Signal.FLUSH, event -> {});
    }

    /** Waits until the stages have answered a question, which they meet after all that has been published. */
    public void ask(StateQuery question) {
        sendAndAwaitTimed(Signal.QUERY, event -> event.carry(question));
    }

    /** Tells the sinks that they have had the results of the journal that the run found, and waits for them. */
    void recovered() {
        sendAndAwait(Signal.RECOVERED, event -> {});
    }

    /** Has the entries to come begin a file whose head marks them as provisional, and tells the sinks. */
    void beginProvisionalEnd(JournalWriter journal) {
        sendAndAwait(Signal.PROVISIONAL, event -> {
            catalog.setProvisional(true);
            journal.endFile();
        });
    }

    /** Sends a barrier after the last entry, and waits until every stage has saved its part. */
    void pass(Barrier barrier) {
        long position = sequencer.locked(() -> {
            RingEvent event = inlet.claimUnlessFailed();
            if (event == null) {
                throw new Failure.Abandoned();
            }
            barrier.place(sequencer.sequence(), sequencer.clockNanos(), catalog);
            sequencer.defineIdsAgain();
            event.carry(barrier);
            return send(event, Signal.BARRIER);
        });
        Uninterruptibly.await(() -> inlet.dispatch().sleepUntilPassed(position));
        failure.abandonIfSet();
    }

    /** Says that no entry will come for a while. */
    void caughtUp() {
        sequencer.locked(() -> {
            inlet.dispatch().caughtUp();
            return inlet;
        });
    }

    /** Has the threads end once they have run what there is. */
    void stop() {
        sequencer.locked(() -> {
            RingEvent event = inlet.claimUnlessFailed();
            return event == null ? 0 : send(event, Signal.STOP);
        });
    }

    /** No lane grows quiet while its writer may be waiting here. */
    private void sendAndAwaitTimed(Signal signal, Consumer<RingEvent> load) {
        QuietClock quietClock = sequencer.silences().clock();
        quietClock.enter();
        try {
            sendAndAwait(signal, load);
        } finally {
            quietClock.leave();
        }
    }

    private void sendAndAwait(Signal signal, Consumer<RingEvent> load) {
        inlet.awaitPassed(sequencer.locked(() -> {
            sequencer.checkOpen();
            RingEvent event = inlet.claim();
            load.accept(event);
            return send(event, signal);
        }));
    }

    private long send(RingEvent event, Signal signal) {
        event.stamp(signal, sequencer.sequence(), sequencer.clockNanos());
        long position = inlet.take();
        inlet.release(position);
        return position;
    }
}
