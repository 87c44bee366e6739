package io.millrace.internal.dispatch;

import com.lmax.disruptor.RingBuffer;
import io.millrace.internal.journal.write.PretouchLimit;
import io.millrace.internal.operator.Slicer;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.stage.RingEvent;
import io.millrace.internal.stage.Signal;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Reads every event of the ring. Only its own thread steps it. */
final class Worker extends Agent {
    private static final long NAP_NANOS = 500_000;

    /** Keeps the loads that stand in for prefetches. Nothing reads it. */
    long touched;

    private final Consumer<RingEvent> body;
    private final Runnable caughtUp;
    private final LongConsumer passed;
    private final Slicer[] slicers;

    private boolean mayNap;
    private boolean isInBulk;
    private boolean resting;
    private long bytesSinceChore;
    private volatile BooleanSupplier chore = () -> false;

    /** {@code passed} is given each ring position that it has finished with. The stages are those that run on its thread. */
    Worker(
            RingBuffer<RingEvent> ring,
            Consumer<RingEvent> body,
            Runnable caughtUp,
            LongConsumer passed,
            List<Stage> stages) {
        super(ring);
        this.body = body;
        this.caughtUp = caughtUp;
        this.passed = passed;
        slicers = stages.stream().map(Stage::slicer).toArray(Slicer[]::new);
    }

    @Override
    boolean step() {
        if (ring.getCursor() < next) {
            boolean mayHaveWork = rest();
            for (Slicer slicer : slicers) {
                mayHaveWork |= slicer.whileIdle();
            }
            if (isInBulk && !mayHaveWork) {
                isInBulk = false;
                LockSupport.parkNanos(NAP_NANOS);
                return true;
            }
            return mayHaveWork;
        }
        resting = false;
        RingEvent event = ring.get(next);
        sequence = event.sequence();
        done = event.signal() == Signal.STOP;
        isInBulk = mayNap && event.isBulk();
        bytesSinceChore += event.entry().bytes();
        event.parameters().enter();
        body.accept(event);
        passed.accept(next++);
        for (Slicer slicer : slicers) {
            slicer.afterEvent();
        }
        return true;
    }

    /** Uses time in which there is no event, and says whether there may be more to do. */
    private boolean rest() {
        if (!resting) {
            resting = true;
            caughtUp.run();
            touched = ring.get(next).touch();
        }
        // A chore reads what the writer writes. To ask at every turn would take those cache lines from the writer for
        // every entry.
        if (bytesSinceChore >= PretouchLimit.STEP_BYTES && !chore.getAsBoolean()) {
            bytesSinceChore = 0;
        }
        return bytesSinceChore >= PretouchLimit.STEP_BYTES;
    }

    /**
     * Has it sleep a moment, unannounced, whenever it has caught up with {@linkplain RingEvent#markBulk bulk input}. Otherwise it would spin, or be woken for
     * each entry, on a core that the parsers need. Call it before the thread starts.
     */
    Worker napping(boolean naps) {
        mayNap = naps;
        return this;
    }

    /** As {@link Dispatcher#asJournalGrows}. Any thread may call it. */
    void asJournalGrows(BooleanSupplier newChore) {
        chore = newChore;
    }
}
